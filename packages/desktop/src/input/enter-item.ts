import { plainKey } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import type { Found } from '../find/target.ts';
import { isInPopup } from '../find/viewport.ts';
import { closingOfPress } from '../observe/exits.ts';
import type { Expectation } from '../observe/outcome.ts';
import { expectationOfPress } from '../observe/press-effects.ts';
import type { Acted, ActionOptions } from './action.ts';
import { withHands } from './hands.ts';
import { perform } from './perform.ts';
import { transact } from './transaction.ts';

const HIGHLIGHTED: Expectation = { unmet: ({ node }) => (node.selected ? undefined : 'was not highlighted') };

/** Not in a context menu: under sway, GTK 3 reports no focus anywhere once an item of one has been highlighted. */
export function isChosenByEnter(item: Found): boolean {
  const inMenuBar = item.app.ancestorsOf(item.node).some(({ role }) => role === 'MenuBar');
  const { actionMayBlock = false, visible, children } = item.node;
  return actionMayBlock && visible && children.length === 0 && inMenuBar && isInPopup(item);
}

/** Chooses an item of an open menu that the pointer cannot reach. Enter is pressed only once it is seen highlighted. */
export async function chooseByEnter(
  desktop: Desktop,
  item: Found,
  options: ActionOptions,
  progress: Progress,
  expect = expectationOfPress(item.node),
): Promise<Acted> {
  const quiet = { ...options, settle: false, mustChange: false };
  const { after } = await perform(
    desktop,
    item,
    { kind: 'select', selected: true },
    quiet,
    progress,
    HIGHLIGHTED,
  );
  const send = (sending: Progress): Promise<void> =>
    withHands(desktop, (hands) => hands.sendKeys([plainKey('Enter')], sending));
  const action = { send, expect, closing: closingOfPress(item) };
  const outcome = await transact(desktop, { ...item, ...after }, action, options, progress);
  return { ...outcome, element: item, method: 'keyboard' };
}
