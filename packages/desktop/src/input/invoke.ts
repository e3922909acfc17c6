import type { ElementAction } from '@terminator-kit/accessibility';
import { AutomationError, hasCode, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { act, type Expectation } from '../observe/effects.ts';
import { type Found, locate, type Objection, type Target, targetOf } from '../find/locate.ts';
import { type Acted, click, expectationOfPress, paceRepeat } from './pointer.ts';
import { type ActionOptions, DISABLED, HIDDEN, usability } from './readiness.ts';
import { bringIntoView } from './viewport.ts';
import { type Element, isInPage, label } from '../find/views.ts';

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
  const objection = usability(element);
  if (objection) return objection;
  if (await paceRepeat(desktop, node, progress))
    return { code: 'ElementNotStable', reason: 'was pressed a moment ago', prepared: true };
  // An item works in a closed menu, a control in a minimized window, and a cell that is scrolled away.
  const scrolledAway = node.cell && element.app.ancestorsOf(node).some((one) => one.table && one.visible);
  // Pages often hide a check box behind a drawing of one.
  const restyled = node.toggled !== undefined && isInPage(element);
  if (node.visible || node.role === 'MenuItem' || window.native?.minimized || scrolledAway || restyled)
    return node.enabled ? undefined : DISABLED;
  return { ...HIDDEN, prepared: await bringIntoView(desktop, element, progress) };
}

/** Performs one primitive action. Throws `UnsupportedOperation`, with nothing sent, if the element lacks it. */
export async function perform(
  desktop: Desktop,
  element: Found,
  action: ElementAction,
  options: ActionOptions,
  progress: Progress,
  expect?: Expectation,
): Promise<Acted> {
  const { node, app } = element;
  const { tree } = desktop.driver;
  await options.announce?.(element, progress);
  const outcome = await act(
    desktop,
    element,
    {
      async send(sending) {
        if (await tree.perform(node, action, sending)) return;
        const what =
          action.kind === 'invoke'
            ? `${action.name ? `action "${action.name}"` : 'default action'}`
            : `way to ${action.kind}`;
        throw new AutomationError('UnsupportedOperation', `${label(node)} has no ${what}`);
      },
      lagMs: action.kind === 'invoke' ? tree.pacing(app.owner.pid).actionLagMs : 0,
      expect,
      watching: options,
    },
    progress,
  );
  if (action.kind === 'invoke') desktop.presses.note(app.owner.pid, node.ref);
  return { ...outcome, element, method: 'action' };
}

/** Tries each way in turn, moving on only from one that refused before it sent anything. */
export async function firstThatWorks<T>(
  first: () => Promise<T>,
  ...others: (() => Promise<T>)[]
): Promise<T> {
  const [next, ...rest] = others;
  try {
    return await first();
  } catch (error) {
    if (!next || !hasCode(error, 'UnsupportedOperation') || error.data.delivered) throw error;
    return firstThatWorks(next, ...rest);
  }
}

/** Presses a found element: by its default action, or by pointer where it has none, as GTK 4's check boxes. */
export function press(
  desktop: Desktop,
  element: Found,
  timeoutMs: number,
  options: ActionOptions,
  progress: Progress,
  expect?: Expectation,
): Promise<Acted> {
  return firstThatWorks(
    () => perform(desktop, element, { kind: 'invoke' }, options, progress, expect),
    async () => ({
      ...(await click(
        desktop,
        targetOf(element, timeoutMs),
        { ...options, restoreCursor: true },
        progress,
        expect,
      )),
      element,
    }),
  );
}

export async function invoke(
  desktop: Desktop,
  target: Target,
  options: ActionOptions & { action?: string },
  progress: Progress,
): Promise<Acted> {
  const element = await locateForApi(desktop, target, progress);
  const expect = expectationOfPress(element.node);
  const pressable = [
    'Button',
    'CheckBox',
    'RadioButton',
    'MenuItem',
    'TabItem',
    'ListItem',
    'TreeItem',
    'Hyperlink',
    'ComboBox',
  ];
  if (options.action === undefined && pressable.includes(element.node.role))
    return press(desktop, element, target.timeoutMs, options, progress, expect);
  return perform(
    desktop,
    element,
    { kind: 'invoke', name: options.action },
    options,
    progress,
    options.action ? undefined : expect,
  );
}
