import { flatten, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError, headOf, type Progress } from '@terminator-kit/core';
import { matchAll, parseSelector, requiredDetails } from '@terminator-kit/selector';
import type { Desktop } from '../desktop.ts';
import { describe } from '../find/reading.ts';
import { type AppView, focusedIn } from '../find/views.ts';
import { readWithValues } from './settle.ts';

const POLL_MS = 100;
const QUOTED_CHARS = 200;

/** Not a browser's bubbles, such as its offer to keep a password, which come when they please and take no input. */
export function openDialogs({ windows, nodes }: AppView): UiNode[] {
  const isBubble = ({ modal, focused }: UiNode): boolean =>
    !modal && !focused && nodes.some(({ page }) => page);
  const holdsInput = (node: UiNode): boolean => node.modal === true || focusedIn(node) !== undefined;
  return windows.flatMap(({ node, native }) => {
    if (!node.visible || native?.popup) return [];
    if (node.dialog) return isBubble(node) ? [] : [node];
    return flatten(node).filter((inner) => inner.innerDialog && inner.visible && holdsInput(inner));
  });
}

/** Throws if the application shows a dialog that no `expected` selector matches, and that outlasts `patienceMs`. */
export async function requireOnlyDialogs(
  desktop: Desktop,
  reading: AppView,
  { expected, patienceMs }: { expected: readonly string[]; patienceMs: number },
  progress: Progress,
): Promise<void> {
  const selectors = expected.map(parseSelector);
  const details = [...new Set(selectors.flatMap(requiredDetails))];
  const until = performance.now() + patienceMs;
  for (let app = reading; ; app = await readWithValues(desktop, app, progress)) {
    const dialogs = openDialogs(app);
    await describe(desktop, dialogs.flatMap(flatten), details, progress);
    const stranger = dialogs.find((node) => !selectors.some((one) => matchAll(one, [node]).includes(node)));
    if (!stranger) return;
    if (performance.now() >= until) throw unexpected(stranger);
    await desktop.nextChange(POLL_MS, progress, app.owner.pid);
  }
}

function unexpected(dialog: UiNode): AutomationError {
  const says = flatten(dialog)
    .flatMap(({ role, name, visible }) => (role === 'Text' && visible && name) || [])
    .join(' ');
  const title = dialog.name ? `the dialog ${JSON.stringify(dialog.name)}` : 'a dialog with no title';
  return new AutomationError(
    'VerificationFailed',
    `${dialog.owner.processName} shows ${title}, which is not expected here${says && `: ${headOf(says, QUOTED_CHARS)}`}`,
    { hint: 'It was left open. Add a step that answers it, or a selector for it to expected_dialogs.' },
  );
}
