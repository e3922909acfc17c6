import { type CellPosition, type CellRange, cellsIn } from '@terminator-kit/accessibility';
import { MSAA, WIN } from '@terminator-kit/win32';
import { Com, releasing } from '../../com/com.ts';
import { accepted, throwIfFailed } from '../../com/failures.ts';
import { current, type Element, patternOf } from './element.ts';
import { legacySelectionOf } from './translate.ts';

/** Each cell takes several round trips. A larger range is left to the keyboard. */
const MAX_CELLS = 200;

const LEGACY_FLAGS = {
  Select: MSAA.SELFLAG_TAKESELECTION | MSAA.SELFLAG_TAKEFOCUS,
  AddToSelection: MSAA.SELFLAG_ADDSELECTION,
  RemoveFromSelection: MSAA.SELFLAG_REMOVESELECTION,
};

/** Gives the `HRESULT`, or undefined where the element cannot be selected. */
export function changeSelection(element: Element, change: keyof typeof LEGACY_FLAGS): number | undefined {
  const item = patternOf(element, 'SelectionItem');
  if (item) return item.attempt(change);
  return legacySelectionOf((property) => current(element, property)) === undefined
    ? undefined
    : patternOf(element, 'LegacyIAccessible')?.attempt('Select', LEGACY_FLAGS[change]);
}

export function cellAt(table: Element, { row, column }: CellPosition): Element | undefined {
  return Com.from('IUIAutomationElement', (out) => {
    const result = patternOf(table, 'Grid')?.attempt('GetItem', row, column, out) ?? 0;
    if (result !== WIN.E_INVALIDARG) throwIfFailed(result, 'the request for a cell');
  });
}

/** A table that takes only the first cell is left so, and the caller's reading of it shows that. */
export function selectCells(table: Element, range: CellRange): boolean {
  const [first, ...others] = cellsIn(range, MAX_CELLS + 1);
  const select = (position: CellPosition): boolean =>
    releasing(() => {
      const cell = cellAt(table, position);
      const result = cell && changeSelection(cell, position === first ? 'Select' : 'AddToSelection');
      if (cell && position === first && result !== undefined)
        patternOf(cell, 'ScrollItem')?.attempt('ScrollIntoView');
      return result !== undefined && accepted(result, 'selecting a cell');
    });
  if (!first || others.length >= MAX_CELLS || !select(first)) return false;
  others.every(select);
  return true;
}
