import type { RunRecord } from '@terminator-kit/workflow';
import { pathToFileURL } from 'node:url';
import type { Runtime } from '../runtime.ts';
import { Caller, camelCased, elementInfo, type Reply } from './calls.ts';
import { createLocator } from './locator.ts';
import type { DesktopSession, OpenDesktopOptions } from './session.ts';
import type { ApplicationInfo, PageInfo, TreeQuery } from './types.ts';

/** Connects to the desktop, or starts a private one. */
export async function openDesktop({ signal, ...options }: OpenDesktopOptions = {}): Promise<DesktopSession> {
  const { createRuntime } = await import('../runtime.ts');
  const runtime = createRuntime({ notify: (text) => void process.stderr.write(`${text}\n`), ...options });
  const caller = new Caller(runtime);
  // A script that has nothing left to do is done, whether or not it said so.
  const closeUnasked = (): void => void close().catch(() => undefined);
  const close = (): Promise<void> => {
    process.off('beforeExit', closeUnasked);
    return caller.close();
  };
  try {
    await caller.run(signal, ({ progress }) => runtime.desktop(progress));
  } catch (error) {
    await close();
    throw error;
  }
  process.once('beforeExit', closeUnasked);
  return { ...createOperations(runtime, caller), close, [Symbol.asyncDispose]: close };
}

function createOperations(
  runtime: Runtime,
  caller: Caller,
): Omit<DesktopSession, 'close' | typeof Symbol.asyncDispose> {
  const tree = async <T>(format: string, { from, maxDepth, ...query }: TreeQuery = {}): Promise<T> => {
    const args = { tree_output_format: format, tree_from_selector: from, tree_max_depth: maxDepth };
    return (await caller.reply<{ uiTree: T }>('get_window_tree', args, query)).uiTree;
  };
  return {
    locator: (selector) => createLocator(caller, selector),
    openApplication: async (name, options) =>
      elementInfo((await caller.reply('open_application', { app_name: name }, options)).application),
    async applications(options) {
      const { applications } = await caller.reply<{ applications: Reply[] }>('get_applications', {}, options);
      return applications.map((application) => camelCased<ApplicationInfo>(application));
    },
    tree: (query) => tree('compact_yaml', query),
    treeNodes: (query) => tree('verbose_json', query),

    press: (key, options) => caller.act('press_key_global', { key }, options),
    clickAt: ({ x, y }, options) => caller.act('click_element', { x, y }, options),
    clickIndex: (index, options) => caller.act('click_element', { index }, options),
    drag: (from, to, options) =>
      caller.act('mouse_drag', { start_x: from.x, start_y: from.y, end_x: to.x, end_y: to.y }, options),
    readClipboard: async (options) =>
      (await caller.reply<{ text: string }>('get_clipboard', {}, options)).text,
    writeClipboard: async (text, options) => void (await caller.reply('set_clipboard', { text }, options)),

    screenshot: (options) => caller.image({ entire_monitor: true }, options),
    screenText: async (options) => (await caller.reply<{ text: string }>('capture_screen', {}, options)).text,
    stopHighlighting: async (options) => void (await caller.reply('stop_highlighting', {}, options)),

    async navigate(address, options) {
      const {
        url,
        title,
        httpStatus,
        warnings = [],
      } = await caller.reply<PageInfo>('navigate_browser', { url: address }, options);
      return { url, title, httpStatus, warnings };
    },
    async evaluate(script, { signal, env, selector, timeoutMs, scriptTimeoutMs = 120_000 } = {}) {
      const { evaluateInBrowser } = await import('@terminator-kit/desktop-tools');
      const code = typeof script === 'string' ? script : `(${String(script)})(env)`;
      const args = {
        script: code,
        env: env as Reply | undefined,
        selector,
        timeout_ms: timeoutMs,
        script_timeout_ms: scriptTimeoutMs,
      };
      const { value } = await caller.run(signal, (call) =>
        evaluateInBrowser(args, { ...call, desktop: runtime.desktop }),
      );
      return value as never;
    },
    setZoom: (percentage, options) => caller.act('set_zoom', { percentage }, options),

    run: (command, options) => caller.reply('run_command', { run: command }, options),
    async runSequence(sequence, { signal, onEvent, inputs, startFromStep, endAtStep, overrideInputs } = {}) {
      const document =
        typeof sequence === 'string' || sequence instanceof URL ? { url: urlOf(sequence) } : sequence;
      const args = {
        ...document,
        ...(inputs && { inputs: { ...(document.inputs as Reply | undefined), ...inputs } }),
        ...(startFromStep && { start_from_step: startFromStep }),
        ...(overrideInputs && { override_inputs: true }),
        ...(endAtStep && { end_at_step: endAtStep }),
      };
      const { data } = await caller.run(
        signal,
        (call) => runtime.registry.call('execute_sequence', args, { ...call, emit: onEvent ?? call.emit }),
        true,
      );
      return data as unknown as RunRecord;
    },
    call: async (tool, args = {}, options) => (await caller.result(tool, args, options)).data as never,
  };
}

function urlOf(place: string | URL): string {
  return typeof place === 'string' && !/^(https?|file):/i.test(place)
    ? pathToFileURL(place).href
    : String(place);
}
