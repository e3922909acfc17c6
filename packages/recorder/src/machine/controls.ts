import { containsPoint, flatten, type Role, type UiNode } from '@terminator-kit/accessibility';
import {
  AppView,
  diffTrees,
  type Element,
  focusedIn,
  isInPage,
  looksLikeTick,
  textOf,
  windowNode,
} from '@terminator-kit/desktop';
import { isBrowserProcess } from '@terminator-kit/desktop-tools';
import { type Gesture, isSettled, type Reading } from './gestures.ts';
import type { Outcome } from './outcomes.ts';

const NEVER_FIELDS: readonly Role[] = ['Table', 'DataItem', 'Document', 'Window'];
const SECRET_LABEL = /\bpass(?:word|phrase|code)|\bpin\b|\bcv[cv]\b|\bsecret\b|\bapi.?key\b|\btoken\b/i;

/** The element or the nearest one above it that passes. */
export function closest({ node, app }: Element, test: (node: UiNode) => boolean): Element | undefined {
  const found = [node, ...app.ancestorsOf(node)].find(test);
  return found && app.element(found);
}

/** Something whose whole text one step can set. A word processor's paragraph is none. */
export function isField({ node, app }: Element): boolean {
  if (node.password) return true;
  if (!node.editable || node.terminal || (NEVER_FIELDS.includes(node.role) && !node.textBox)) return false;
  return !app.ancestorsOf(node).some(({ role, editable, page }) => role === 'Document' && editable && !page);
}

/** A field of a browser's own, which selects its text when it is clicked. */
export function isAddressBar(field: Element): boolean {
  return isBrowserProcess(field.node.owner.processName) && !isInPage(field) && !field.window.node.dialog;
}

/** A password that a person has chosen to see is one all the same. */
export function isSecret(node: UiNode): boolean {
  return (
    node.password === true || (node.editable === true && !node.multiLine && SECRET_LABEL.test(node.name))
  );
}

export function windowIn(reading: Reading | undefined, { window }: Gesture): Element | undefined {
  const windows = reading?.app.windows ?? [];
  const handle = window.popup ? undefined : window.handle;
  const found = windows.find(({ native }) => handle === undefined || native?.handle === handle);
  return found && reading?.app.element(found.node);
}

/** The gesture's window in the first reading that has it, or else as the window system knew it, with nothing inside. */
export function windowOf(gesture: Gesture): Element | undefined {
  const { before, early, own, after, window: native } = gesture;
  const readings = [before, early, own, after];
  const [read] = readings.flatMap((reading) => windowIn(reading, gesture) ?? []);
  const owner = readings.find(Boolean)?.app.owner;
  if (read || !owner) return read;
  const node = windowNode(owner, native);
  return new AppView(owner, [{ node, native }]).element(node);
}

/** What has the focus in the gesture's window. */
export function focusIn(reading: Reading | undefined, gesture: Gesture): Element | undefined {
  const window = windowIn(reading, gesture);
  const node = window && focusedIn(window.node);
  return node && node !== window.node ? window.app.element(node) : undefined;
}

export function fieldsIn(window: Element | undefined): Element[] {
  return (window ? flatten(window.node) : [])
    .filter(({ visible, editable, password }) => visible && (editable || password))
    .flatMap((node) => window?.app.element(node) ?? [])
    .filter(isField);
}

/** The node as the gesture left it, if it was still to be seen. */
export function afterwards({ after, own }: Gesture, { ref }: UiNode): UiNode | undefined {
  return [after, own].map((reading) => reading?.app.byRef(ref)).find((node) => node?.visible);
}

export function effectOf({ before, own, end, previous }: Gesture): Outcome['effect'] {
  return before && own && own.from >= end
    ? { before: before.app, after: own.app, isOwn: isSettled(before, previous?.end) }
    : undefined;
}

/** Whether anything changed besides the focus, a clock, and the nodes that are `ignored`. */
export function differ(before: AppView | undefined, after: AppView | undefined, ignored?: UiNode): boolean {
  if (!before || !after) return false;
  return diffTrees(before.nodes, after.nodes, ({ ref }) => ref === ignored?.ref).changed.some(
    ({ was, now }) => !was || !now || !/\d:\d/.test(now.name) || !looksLikeTick(textOf(was), textOf(now)),
  );
}

export function numberIn(node: UiNode | undefined): string | undefined {
  const number = node?.range?.current;
  return number === undefined ? node?.value : String(Number(number.toPrecision(12)));
}

/** The new setting of the drop-down, slider or spinner that an element is or lies in. */
export function newSetting(gesture: Gesture, part: Element): Outcome | undefined {
  const element = closest(part, ({ role }) => ['ComboBox', 'Slider', 'Spinner'].includes(role));
  const now = element && afterwards(gesture, element.node);
  if (!element || !now) return undefined;
  const kind = now.role === 'ComboBox' ? 'option' : 'number';
  const [was, value] = [element.node, now].map((node) => (kind === 'option' ? node.value : numberIn(node)));
  return value === undefined || value === was ? undefined : { kind, element, value };
}

/** The new state of a check box or radio button. */
export function newState(gesture: Gesture, element: Element): Outcome | undefined {
  const { role, toggled, bounds } = element.node;
  // With its state before in doubt, only a click is sure to do the same again.
  if (
    role === 'CheckBox' &&
    bounds &&
    gesture.unread.some(({ deed, at }) => deed.kind === 'click' && containsPoint(bounds, at))
  )
    return undefined;
  if (toggled === undefined || !['CheckBox', 'RadioButton'].includes(role)) return undefined;
  const now = afterwards(gesture, element.node);
  if (!now || now.mixed || (now.toggled === true) === toggled) return undefined;
  return toggled && role === 'RadioButton' ? undefined : { kind: 'state', element, on: !toggled };
}

/** The new text of a field that something other than typing has filled, such as a suggestion. */
export function newText(gesture: Gesture, element: Element | undefined): Outcome | undefined {
  const now = element && isField(element) ? afterwards(gesture, element.node) : undefined;
  if (!element || !now || isSecret(now) || isSecret(element.node)) return undefined;
  const was = element.node.value ?? '';
  return now.value && now.value !== was ? { kind: 'text', element, was, value: now.value } : undefined;
}
