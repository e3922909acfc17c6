import type { ElementAction, UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { locate } from '../find/locate.ts';
import { DISABLED, HIDDEN, type Objection, usability } from '../find/objections.ts';
import type { Found, Target } from '../find/target.ts';
import { type Element, isInPage, label } from '../find/views.ts';
import { closingOfPress } from '../observe/exits.ts';
import type { Expectation } from '../observe/outcome.ts';
import type { Acted, ActionOptions } from './action.ts';
import { bringIntoView } from './into-view.ts';
import { JUST_PRESSED, paceRepeat } from './pacing.ts';
import { inputOf } from './state.ts';
import { disabledNow } from './strays.ts';
import { transact } from './transaction.ts';
import { bringForward } from './windows.ts';

/** Waits until the target can be worked through the accessibility API, which needs no pointer or focus. */
export function locateForApi(desktop: Desktop, target: Target, progress: Progress): Promise<Found> {
  return locate(
    desktop,
    target,
    { forInput: true, check: (element, checking) => apiObjection(desktop, element, checking) },
    progress,
  );
}

async function apiObjection(
  desktop: Desktop,
  element: Element,
  progress: Progress,
): Promise<Objection | undefined> {
  const { node, window } = element;
  if (!node.enabled && node.enabledOnlyInFront && window.native?.active === false)
    return bringForward(desktop, window, {}, progress);
  const objection = usability(element);
  if (objection) return objection;
  if (await paceRepeat(desktop, node, progress)) return JUST_PRESSED;
  // An item works in a closed menu, a control in a minimized window, and a cell that is scrolled away.
  const scrolledAway = node.cell && element.app.ancestorsOf(node).some((one) => one.table && one.visible);
  // Pages often hide a check box behind a drawing of one.
  const restyled = node.toggled !== undefined && isInPage(element);
  if (node.visible || node.role === 'MenuItem' || window.native?.minimized || scrolledAway || restyled)
    return node.enabled ? undefined : DISABLED;
  return { ...HIDDEN, prepared: await bringIntoView(desktop, element, progress) };
}

/**
 * Performs one primitive action on an element, or `on` a part of it, and judges the effect on the element.
 * Throws `UnsupportedOperation`, with nothing sent, where there is no such action.
 */
export async function perform(
  desktop: Desktop,
  element: Found,
  { on, ...action }: ElementAction & { on?: UiNode },
  options: ActionOptions,
  progress: Progress,
  expect?: Expectation,
): Promise<Acted> {
  const { app } = element;
  const node = on ?? element.node;
  const { tree } = desktop.driver;
  await options.announce?.(element, progress);
  const outcome = await transact(
    desktop,
    element,
    {
      recheck: (checking) => disabledNow(desktop, element, checking),
      async send(sending) {
        if (!node.drawn && (await tree.perform(node, action, sending))) return;
        const what =
          action.kind === 'invoke'
            ? `${action.name ? `action "${action.name}"` : 'default action'}`
            : `way to ${action.kind}`;
        throw new AutomationError('UnsupportedOperation', `${label(node)} has no ${what}`);
      },
      lagMs: action.kind === 'invoke' ? tree.pacing(app.owner.pid).actionLagMs : 0,
      expect,
      secret: node.password,
      closing: action.kind === 'invoke' ? closingOfPress(element) : undefined,
    },
    options,
    progress,
  );
  if (action.kind === 'invoke') inputOf(desktop).presses.note(app.owner.pid, node.ref);
  return { ...outcome, element, method: 'action' };
}
