import type { ElementAction } from '@terminator-kit/accessibility';
import { UIA, WIN } from '@terminator-kit/win32';
import { accepted, pressed } from '../../com/failures.ts';
import { withString } from '../../com/values.ts';
import { postFormsClick } from '../native-controls.ts';
import { cached, current, type Element, handleOf, patternOf, toText } from './element.ts';
import { changeSelection, selectCells } from './selection.ts';
import { putCaretAtEnd, selectAll, selectSpan } from './text.ts';
import { expansionOf } from './translate.ts';

/** Gives the call's `HRESULT`, or undefined where the element lacks the pattern. */
type Attempt = (element: Element) => number | undefined;

const {
  ScrollAmount_LargeDecrement: BACK,
  ScrollAmount_LargeIncrement: ON,
  ScrollAmount_NoAmount: STAY,
} = UIA;

const scroll =
  (across: number, down: number): Attempt =>
  (element) =>
    patternOf(element, 'Scroll')?.attempt('Scroll', across, down);
const show =
  (state: number): Attempt =>
  (element) =>
    patternOf(element, 'Window')?.attempt('SetWindowVisualState', state);

const NAMED = {
  invoke: (element) =>
    cached(element, 'ControlType') === UIA.UIA_ButtonControlTypeId && postFormsClick(handleOf(element))
      ? WIN.S_OK
      : patternOf(element, 'Invoke')?.attempt('Invoke'),
  toggle: (element) => patternOf(element, 'Toggle')?.attempt('Toggle'),
  select: (element) => patternOf(element, 'SelectionItem')?.attempt('Select'),
  expand: (element) => patternOf(element, 'ExpandCollapse')?.attempt('Expand'),
  collapse: (element) => patternOf(element, 'ExpandCollapse')?.attempt('Collapse'),
  // Nearly every element has this pattern, and some answer with success although they have no action.
  default: (element) =>
    toText(current(element, 'LegacyIAccessibleDefaultAction'))
      ? patternOf(element, 'LegacyIAccessible')?.attempt('DoDefaultAction')
      : undefined,
  scroll_up: scroll(STAY, BACK),
  scroll_down: scroll(STAY, ON),
  scroll_left: scroll(BACK, STAY),
  scroll_right: scroll(ON, STAY),
  minimize: show(UIA.WindowVisualState_Minimized),
  maximize: show(UIA.WindowVisualState_Maximized),
  restore: show(UIA.WindowVisualState_Normal),
  close: (element) => patternOf(element, 'Window')?.attempt('Close'),
} satisfies Record<string, Attempt>;

export function performAction(element: Element, action: ElementAction): boolean {
  if (action.kind === 'invoke') return invoke(element, action.name?.toLowerCase());
  if (action.kind === 'selectCells') return selectCells(element, action.range);
  const result = change(element, action);
  return result !== undefined && accepted(result, action.kind);
}

function invoke(element: Element, name: string | undefined): boolean {
  const attempts: Attempt[] =
    name === undefined
      ? [NAMED.invoke, NAMED.toggle, NAMED.select, flip, NAMED.default]
      : Object.entries(NAMED).flatMap(([known, attempt]) => (known === name ? [attempt] : []));
  return attempts.some((attempt) => {
    const result = attempt(element);
    return result !== undefined && pressed(result, name ?? 'the default action');
  });
}

function flip(element: Element): number | undefined {
  const expanded = expansionOf((property) => current(element, property));
  return expanded === undefined ? undefined : NAMED[expanded ? 'collapse' : 'expand'](element);
}

function change(
  element: Element,
  action: Exclude<ElementAction, { kind: 'invoke' | 'selectCells' }>,
): number | undefined {
  switch (action.kind) {
    case 'focus':
      return element.attempt('SetFocus');
    case 'scrollIntoView':
      return patternOf(element, 'ScrollItem')?.attempt('ScrollIntoView');
    case 'setText':
      return withString(action.text, (text) => patternOf(element, 'Value')?.attempt('SetValue', text));
    case 'setNumber':
      return patternOf(element, 'RangeValue')?.attempt('SetValue', action.value);
    case 'select':
      return changeSelection(element, action.selected ? 'Select' : 'RemoveFromSelection');
    case 'selectText':
      return selectAll(element);
    case 'selectSpan':
      return selectSpan(element, action.span);
    case 'caretToEnd':
      return putCaretAtEnd(element);
    case 'replaceSpan':
    case 'setDraft':
    case 'dropFormulas':
      return undefined;
  }
}
