import { asksForHeadless } from '@terminator-kit/accessibility';
import {
  AutomationError,
  headOf,
  packageRoot,
  packageVersion,
  Progress,
  replaceFile,
  systemCode,
  toAutomationError,
  type ToolResult,
} from '@terminator-kit/core';
import { type Desktop, encodeJpeg, monitorOf } from '@terminator-kit/desktop';
import { printInspection } from '@terminator-kit/inspector';
import { createRuntime, type Runtime } from '@terminator-kit/sdk';
import { type Caller, DEFAULT_SESSION, type Exchange, type Service } from '@terminator-kit/session';
import { serveWatch } from '@terminator-kit/watch';
import { Narrator } from '@terminator-kit/workflow';
import { resolve } from 'node:path';
import { buildIn } from './build.ts';
import { Calls, leaveFolder } from './calls.ts';
import { closeWindows, closeWindowsOrRefuse, windowsThatStay } from './close-windows.ts';
import type { SentResult } from './join.ts';
import { keepFile } from './kept-files.ts';
import { Output } from './output.ts';
import { type Line, parseLine } from './parse.ts';
import { describeReply } from './replies.ts';
import type { Display, SessionRequest, SessionStatus, VerbRequest } from './requests.ts';
import { LONGEST_TREE } from './table.ts';

/** Opens the desktop first, so that an environment which cannot work leaves no daemon that would keep it. */
export async function openService(name: string, display: Display | undefined): Promise<Service> {
  const notices: string[] = [];
  const notify = (text: string): void => void notices.push(text.replace('this run', 'the session'));
  const runtime = createRuntime({ display, env: { ...process.env }, notify });
  leaveFolder();
  const desktop = await Progress.run({}, (progress) => runtime.desktop(progress));
  // An upgrade takes away what has not been loaded by then.
  await encodeJpeg({ width: 1, height: 1, data: new Uint8Array(4) });
  const flag = flagFor(name);
  notices.push(
    desktop.driver.private
      ? `\`terminator watch${flag}\` shows it, and \`terminator close${flag}\` ends it.`
      : `Started the session "${name}" on your desktop. \`terminator close${flag}\` ends it.`,
  );
  return new DesktopService(name, runtime, desktop, notices);
}

const flagFor = (name: string): string => (name === DEFAULT_SESSION ? '' : ` --session ${name}`);

class DesktopService implements Service {
  readonly #name: string;
  readonly #runtime: Runtime;
  readonly #desktop: Desktop;
  /** What the next caller should be told. */
  readonly #notices: string[];
  readonly #calls: Calls;
  readonly #root = packageRoot();
  readonly #build = buildIn(this.#root);
  readonly #version = packageVersion();

  constructor(name: string, runtime: Runtime, desktop: Desktop, notices: string[]) {
    this.#name = name;
    this.#runtime = runtime;
    this.#desktop = desktop;
    this.#notices = notices;
    this.#calls = new Calls(runtime, desktop.driver.private);
  }

  yieldsTo(caller: Caller): boolean {
    // A new daemon's first caller is always served, or two versions could replace each other for ever.
    return this.#notices.length === 0 && !this.#calls.holdsWork && buildIn(caller.root) !== this.#build;
  }

  status(): SessionStatus {
    const { driver } = this.#desktop;
    const windows = driver.windows.list().flatMap(({ popup, title }) => (popup || !title ? [] : [title]));
    const display = driver.launcher.environment().DISPLAY;
    return { hidden: driver.private, display, version: this.#version, windows };
  }

  async mayEnd(): Promise<boolean> {
    if (!this.#desktop.driver.private) return true;
    // A display that has been lost holds nothing.
    if ((await windowsThatStay(this.#desktop).catch(() => [])).length === 0) return true;
    if (!this.#notices.includes(KEPT)) this.#notices.push(KEPT);
    return false;
  }

  async close(): Promise<void> {
    if (this.#desktop.driver.private) await closeWindows(this.#desktop);
    await this.#calls.close().finally(() => this.#runtime.close());
  }

  async handle(request: SessionRequest, exchange: Exchange): Promise<unknown> {
    if (request.kind === 'close-windows') {
      if (this.#desktop.driver.private) await closeWindowsOrRefuse(this.#desktop, flagFor(this.#name));
      return true;
    }
    const output = new Output(exchange.remark, request.kind === 'verb' ? request.words : []);
    if (this.#notices.length > 0) output.warn(this.#notices.splice(0).join(' '));
    if (buildIn(exchange.caller.root) !== this.#build)
      output.warn(
        `warning: this session goes on with the version that started it (${this.#version}). ${RENEW}`,
      );
    if (request.kind === 'verb') return this.#runVerb(request, exchange, output);
    this.#checkDisplay(request.display, exchange.caller);
    return this.#runJoined(request, exchange, output).catch((error: unknown) => {
      throw explained(error);
    });
  }

  async #runJoined(
    request: Extract<SessionRequest, { kind: 'tool' | 'inspect' }>,
    exchange: Exchange,
    output: Output,
  ): Promise<SentResult | true> {
    if (request.kind === 'inspect') {
      const { app, options } = request;
      const inspect = (): Promise<void> =>
        printInspection(this.#desktop, app, options, output, exchange.progress);
      this.#calls.holdsWork ||= options.open === true;
      await (options.open || options.html ? this.#calls.asCaller(exchange.caller, inspect) : inspect());
      return true;
    }
    if (request.kind !== 'tool')
      throw new AutomationError('UnsupportedOperation', `This is too new. ${RENEW}`);
    const { data, images = [] } = await this.#calls.call(request.tool, request, exchange, (event) =>
      exchange.remark({ event }),
    );
    return {
      data,
      images: images.map(({ mimeType, data }) => ({
        mimeType,
        base64: Buffer.from(data).toString('base64'),
      })),
    };
  }

  /** Gives the exit code. */
  async #runVerb(request: VerbRequest, exchange: Exchange, output: Output): Promise<number> {
    const line = await parseLine(request, this.#runtime.registry, exchange.caller.cwd, output);
    if (typeof line === 'number') return line;
    try {
      if (!line.call) return await this.#watch(line, exchange, output);
      // Saving touches no display.
      if (line.verb !== 'save') this.#checkDisplay(line.display, exchange.caller);
      const narrator = new Narrator((text) => output.warn(text));
      const title = line.verb === 'call' ? line.call.tool : line.verb;
      const result = await this.#calls.call(title, line.call, exchange, (event) => narrator.onEvent(event));
      return this.#print(result, line, exchange.caller, output);
    } catch (error) {
      output.fail(explained(error));
      return 1;
    }
  }

  #print({ data, images = [] }: ToolResult, { call, own }: Line, { cwd }: Caller, output: Output): number {
    const { text, listing, warnings, failed } = describeReply(call?.tool ?? '', data);
    const paths = images.map(({ mimeType, data: bytes }) => {
      if (own.output === undefined)
        return keepFile(this.#name, mimeType === 'image/png' ? 'png' : 'jpg', bytes);
      replaceFile(resolve(cwd, own.output), bytes);
      return resolve(cwd, own.output);
    });
    const room = output.json ? Infinity : Number(call?.args.max_chars ?? LONGEST_TREE);
    const head = listing.length > room ? headOf(listing, room).replace(/\n[^\n]*$/, '') : listing;
    const lines = call?.tool === 'get_window_tree' ? [head, text] : [...paths, text, head];
    const reply = typeof data === 'string' ? { text: data } : data;
    output.result(
      { ...reply, ...(paths.length > 0 && { image_paths: paths }) },
      lines.filter(Boolean).join('\n'),
    );
    if (head !== listing)
      output.warn(`The tree goes on. All of it is in ${keepFile(this.#name, 'txt', `${listing}\n`)}`);
    if (!output.json) for (const warning of warnings) output.warn(`warning: ${warning}`);
    return failed ? 1 : 0;
  }

  async #watch({ own }: Line, { progress, standBy }: Exchange, output: Output): Promise<number> {
    const desktop = this.#desktop;
    if (!desktop.driver.private)
      throw new AutomationError(
        'UnsupportedOperation',
        'This session is on your own desktop, which is not served',
      );
    standBy();
    await serveWatch(
      {
        title: `terminator: ${this.#name}`,
        port: Number(own.port ?? 0),
        log: this.#calls.log,
        capture: (limited) => desktop.driver.screen.capture(monitorOf(desktop), limited),
        onListening(url) {
          output.result({ status: 'success', url }, url);
          output.warn('Open that in a browser. Ctrl+C stops serving it; the session goes on.');
        },
      },
      progress,
    );
    output.warn('The session has ended.');
    return 0;
  }

  /** Input meant for a hidden display must never reach a person's desktop, nor the other way round. */
  #checkDisplay(asked: Display | undefined, { env }: Caller): void {
    const wanted = asked ?? (asksForHeadless(env) ? 'private' : undefined);
    const { private: hidden } = this.#desktop.driver;
    if (wanted === undefined || (wanted === 'private') === hidden) return;
    const where = hidden ? 'a hidden display, not your desktop' : 'your desktop, not a hidden display';
    throw new AutomationError('Conflict', `The session "${this.#name}" is on ${where}`, {
      hint: 'Choose another with --session, or end it with `terminator close`.',
    });
  }
}

const KEPT =
  'The session was idle, so its windows were asked to close. It goes on for one that may hold unsaved work.';
const RENEW = 'To use the installed one, `terminator save` your work and `terminator close`.';

function explained(error: unknown): unknown {
  const { cause, message } = toAutomationError(error);
  if (systemCode(cause) !== 'ERR_MODULE_NOT_FOUND' || !message.includes('chunks')) return error;
  return new AutomationError('MissingDependency', 'An upgrade has removed code that this needs', {
    hint: RENEW,
  });
}
