import type { CellRange, ElementAction, TextSpan } from '@terminator-kit/accessibility';
import type { Ref } from '../native/c-types.ts';
import { createArray, createNumber, createString } from '../native/values.ts';
import type { AxClient } from './client.ts';

/** In order of preference. AXShowMenu is not among them: nearly everything has it, for its context menu. */
const DEFAULT_ACTIONS = ['AXPress', 'AXPick', 'AXOpen', 'AXConfirm'];

const MAX_SELECTED_CELLS = 5000;

/** AXShowMenu becomes showMenu. An application's own action has its name on the first of several lines. */
function labelOf(action: string): string {
  return (
    /^Name:(.*)/.exec(action)?.[1] ?? action.replace(/^AX(.)/, (_, first: string) => first.toLowerCase())
  );
}

function defaultOf(actions: readonly string[]): string | undefined {
  return DEFAULT_ACTIONS.find((action) => actions.includes(action));
}

export function actionLabels(actions: readonly string[]): string[] {
  const first = defaultOf(actions);
  return actions.toSorted((a, b) => Number(b === first) - Number(a === first)).map(labelOf);
}

export function performAction(ax: AxClient, element: Ref, action: ElementAction): boolean {
  switch (action.kind) {
    case 'invoke':
      return invoke(ax, element, action.name);
    case 'focus':
      return ax.set(element, 'AXFocused', true);
    case 'scrollIntoView':
      return invoke(ax, element, 'AXScrollToVisible');
    case 'caretToEnd':
    case 'selectText': {
      const end = textLength(ax, element) ?? 0;
      return selectSpan(ax, element, { start: action.kind === 'selectText' ? 0 : end, end });
    }
    case 'selectSpan':
      return selectSpan(ax, element, action.span);
    case 'replaceSpan':
      return replaceSpan(ax, element, action.span, action.text);
    case 'selectCells':
      return selectCells(ax, element, action.range);
    case 'setDraft':
    case 'dropFormulas':
      return false;
    case 'setText':
      if (action.onlyFromEnd && !isCaretAtEnd(ax, element)) return false;
      return ax.set(element, 'AXValue', createString(ax.system, action.text));
    case 'setNumber':
      return (
        ax.read(element, ['AXValue']).number('AXValue') !== undefined &&
        ax.set(element, 'AXValue', createNumber(ax.system, action.value))
      );
    case 'select':
      return select(ax, element, action.selected);
  }
}

export function textLength(ax: AxClient, element: Ref): number | undefined {
  const facts = ax.read(element, ['AXRole', 'AXNumberOfCharacters', 'AXValue']);
  return facts.number('AXNumberOfCharacters') ?? facts.text('AXValue')?.length;
}

export function selectionIn(ax: AxClient, element: Ref): (TextSpan & { text: string }) | undefined {
  const facts = ax.read(element, ['AXRole', 'AXSubrole', 'AXSelectedTextRange', 'AXSelectedText']);
  const span = facts.span('AXSelectedTextRange');
  const isSecure = facts.text('AXSubrole') === 'AXSecureTextField';
  return span && { ...span, text: isSecure ? '' : (facts.text('AXSelectedText') ?? '') };
}

function isCaretAtEnd(ax: AxClient, element: Ref): boolean {
  const selection = selectionIn(ax, element);
  return !selection || selection.start === textLength(ax, element);
}

function selectSpan(ax: AxClient, element: Ref, span: TextSpan): boolean {
  return ax.set(element, 'AXSelectedTextRange', ax.spanValue(span));
}

/** The text goes over whatever is selected, so the selection is read back first. */
function replaceSpan(ax: AxClient, element: Ref, span: TextSpan, text: string): boolean {
  if (!ax.settable(element, 'AXSelectedText') || !selectSpan(ax, element, span)) return false;
  const selected = selectionIn(ax, element);
  if (selected?.start !== span.start || selected.end !== span.end) return false;
  return ax.set(element, 'AXSelectedText', createString(ax.system, text));
}

export function invoke(ax: AxClient, element: Ref, name?: string): boolean {
  const actions = ax.actions(element);
  const isNamed = (action: string): boolean =>
    [action, labelOf(action)].some((known) => known.toLowerCase() === name?.toLowerCase());
  const action = name === undefined ? defaultOf(actions) : actions.find(isNamed);
  if (action !== undefined) ax.perform(element, action);
  return action !== undefined;
}

function select(ax: AxClient, element: Ref, selected: boolean): boolean {
  const facts = ax.read(element, ['AXRole', 'AXParent']);
  const role = facts.text('AXRole');
  // Selecting a menu item would only highlight it, and a tab has no such state to set.
  if (role === 'AXMenuItem' || role === 'AXRadioButton') return selected && invoke(ax, element);
  const parent = facts.element('AXParent');
  if (ax.set(element, 'AXSelected', selected)) return true;
  if (parent === undefined) return false;
  if (role === 'AXCell') return ax.set(parent, 'AXSelected', selected);
  return selected && ax.set(parent, 'AXSelectedChildren', createArray(ax.system, [element]));
}

/** Only a table that is made of cells, as a spreadsheet's is, has this attribute. Others select whole rows. */
function selectCells(ax: AxClient, table: Ref, { first, last }: CellRange): boolean {
  const [height, width] = [last.row - first.row + 1, last.column - first.column + 1];
  if (height * width > MAX_SELECTED_CELLS || !ax.settable(table, 'AXSelectedCells')) return false;
  const cells = ax
    .slice(table, 'AXRows', first.row, height)
    .flatMap((row) => ax.slice(row, 'AXChildren', first.column, width));
  return ax.set(table, 'AXSelectedCells', createArray(ax.system, cells));
}
