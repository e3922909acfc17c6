import { closeTab } from '@terminator-kit/browser';
import { AutomationError, isRecord } from '@terminator-kit/core';
import { locate } from '@terminator-kit/desktop';
import {
  type BrowserScriptArguments,
  chooseBrowser,
  evaluateInBrowser,
  listDom,
  reportedFailure,
  resultText,
} from '@terminator-kit/desktop-tools';
import type { Desktop } from '../api.ts';
import type { Context, Served } from './context.ts';
import { applicationOf } from './finding.ts';
import type { RemoteElement } from './remote.ts';
import { shotArguments } from './results.ts';
import { indexToBounds } from './trees.ts';

const SCRIPT_MS = 10_000;
const WINDOW_MS = 3000;

/** Code or a file gives a string. A function gives its value. */
export async function runBrowserScript(
  context: Context,
  script: unknown,
  args: BrowserScriptArguments,
  element?: RemoteElement,
): Promise<string> {
  const source = sourceOf(script);
  if (source.script_file) context.refuseInSandbox('A script file');
  const call = { ...context.call, within: element?.remembered };
  const { value } = await evaluateInBrowser(
    { script_timeout_ms: 120_000, ...args, ...source, env: source.env ?? args.env },
    call,
  );
  const failure = reportedFailure(value);
  if (failure) throw new AutomationError('ScriptFailed', failure);
  return isRecord(script) && '$function' in script ? (value as string) : resultText(value);
}

function sourceOf(script: unknown): BrowserScriptArguments {
  if (typeof script === 'string')
    return /^[^\n;(){}=]+\.[jt]s$/.test(script) ? { script_file: script } : { script };
  const { $function: code, file, env } = isRecord(script) ? script : {};
  if (typeof code === 'string') return { script: `(${code})(env)` };
  if (typeof file === 'string') return { script_file: file, env: isRecord(env) ? env : undefined };
  throw new AutomationError(
    'InvalidArgument',
    'A browser script is code, a function, a path, or { file, env }',
  );
}

const navigateBrowser: Served<Desktop>['navigateBrowser'] = async (context, url, process, ...shots) => {
  if (/^\s*(file:|view-source:|\/)/i.test(url)) context.refuseInSandbox('A file');
  const args = { url, process, ...shotArguments(...shots) };
  const { element, warnings } = await context.tool<{
    element: { process_id: number } | null;
    warnings?: string[];
  }>('navigate_browser', args);
  if (element) return applicationOf(context, { pid: element.process_id });
  throw new AutomationError('WindowNotFound', warnings?.join('\n') ?? 'The browser has no window');
};

export const browserMethods = {
  navigateBrowser,
  openUrl: navigateBrowser,
  setZoom: async (context, percentage) => void (await context.tool('set_zoom', { percentage })),
  executeBrowserScript: (context, script, process, timeoutMs = SCRIPT_MS) =>
    runBrowserScript(context, script, { process, script_timeout_ms: timeoutMs }),

  async closeTab(context, { tabId, url, title } = {}) {
    const { browser } = await chooseBrowser(await context.desktop(), {}, context.call);
    const limit = { timeoutMs: SCRIPT_MS, what: 'Closing the tab' };
    const tab = await context.progress.within(limit, (progress) =>
      closeTab(browser, { tabId: tabId?.toString(), url, title }, progress),
    );
    return tab ? { closed: true, tab } : null;
  },

  async captureBrowserDom(context, maxElements = 200, formatOutput = true) {
    const desktop = await context.desktop();
    const { browser } = await chooseBrowser(desktop, {}, context.call);
    const window = await locate(
      desktop,
      { selectors: [], pid: browser.pid, timeoutMs: WINDOW_MS },
      {},
      context.progress,
    );
    const { elements, url, title, text } = await listDom(desktop, window, Number(maxElements), context.call);
    const formatted = formatOutput ? text : undefined;
    return {
      elements,
      formatted,
      indexToBounds: indexToBounds(context, 'dom'),
      elementCount: elements.length,
      pageUrl: url,
      pageTitle: title,
    };
  },
} satisfies Partial<Served<Desktop>>;
