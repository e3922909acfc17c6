import { flatten, plainKey, type UiNode } from '@terminator-kit/accessibility';
import { brandOf } from '@terminator-kit/browser';
import { AutomationError, hasCode, type Progress } from '@terminator-kit/core';
import {
  accessibleOwners,
  type Desktop,
  type Element,
  locate,
  type Objection,
  pressKeys,
  targetOf,
  typeText,
} from '@terminator-kit/desktop';

const STEP_MS = 10_000;
/** A page may have no title to wait for. */
const TITLE_MS = 2000;
const NOT_LOADED: Objection = { code: 'Timeout', reason: 'has not loaded' };

/** A Firefox with a window on this desktop, whoever started it. */
export async function firefoxOnDesktop(desktop: Desktop, progress: Progress): Promise<number | undefined> {
  const shown = desktop.driver.windows.list().map(({ pid }) => pid);
  const owners = await accessibleOwners(desktop, progress);
  return owners.find(({ pid, processName }) => brandOf(processName) === 'firefox' && shown.includes(pid))
    ?.pid;
}

/** Opens a URL in a new tab as a person does, for a browser that scripts cannot reach. Gives its window. */
export async function visitByAddressBar(
  desktop: Desktop,
  pid: number,
  url: string,
  timeoutMs: number,
  progress: Progress,
): Promise<Element> {
  const find = (
    selector: string,
    ms: number,
    check?: (found: Element) => Objection | undefined,
  ): Promise<Element> => locate(desktop, { selectors: [selector], pid, timeoutMs: ms }, { check }, progress);
  const newTab = { character: 't', modifiers: [desktop.driver.shortcutModifier ?? 'Ctrl'] };
  await pressKeys(desktop, targetOf(await find('role:Window', STEP_MS), STEP_MS), [newTab], {}, progress);
  const window = await find('role:Window', STEP_MS, ({ node }) =>
    addressBarOf(node) ? undefined : { code: 'Timeout', reason: 'did not open a new tab' },
  );
  const bar = targetOf(window.app.element(addressBarOf(window.node) ?? window.node), STEP_MS);
  // Firefox may complete an address long after it was read back, but never one with a space, which it then drops.
  const { app } = await typeText(desktop, bar, ` ${url}`, {}, progress);
  const before = new Set(app?.nodes.map(({ ref }) => ref));
  await pressKeys(desktop, bar, [plainKey('Enter')], {}, progress);
  let loadedAt: number | undefined;
  const page = await find('role:Document && visible:true', timeoutMs, ({ node, window }) => {
    if (before.has(node.ref) || node.loading) return NOT_LOADED;
    // A tab is blank for a moment as it changes its process, and the window's title follows its page's.
    loadedAt ??= performance.now();
    const isTitled = node.name !== '' && window.node.name.includes(node.name);
    return isTitled || performance.now() - loadedAt >= TITLE_MS ? undefined : NOT_LOADED;
  }).catch((error: unknown) => {
    if (!hasCode(error, 'Timeout', 'ElementNotFound') || progress.signal.aborted) throw error;
    throw new AutomationError('Timeout', `${url} was entered, but no page had loaded after ${timeoutMs} ms`, {
      hint: 'If it is a download, the browser has it.',
      data: { delivered: true },
    });
  });
  return page.app.element(page.window.node);
}

/** The field that has the focus among the browser's own controls. */
function addressBarOf(window: UiNode): UiNode | undefined {
  const toolBars = flatten(window).filter(({ role }) => role === 'ToolBar');
  return toolBars.flatMap(flatten).find(({ focused, editable }) => focused && editable);
}
