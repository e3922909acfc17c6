import { flatten, parentsOf, type UiNode } from '@terminator-kit/accessibility';
import { SHEET_COLUMNS } from '../../atspi/tables.ts';

/** What lies around a sheet. They are found by their place, which is the same in any language. */
interface SheetParts {
  window: UiNode;
  document: UiNode;
  scrollBars: UiNode[];
  /** The formula bar may be switched off. */
  formulaBar?: UiNode;
  nameBox?: UiNode;
}

const parts = new WeakMap<UiNode, SheetParts>();
const sheetsByCell = new WeakMap<UiNode, UiNode>();

export function markSheets(window: UiNode): void {
  const nodes = flatten(window);
  const sheets = nodes.filter(({ table }) => table && table.columns > SHEET_COLUMNS);
  const parents = parentsOf(sheets.length > 0 ? [window] : []);
  for (const sheet of sheets) {
    const document = parents.get(sheet);
    const pane = document && parents.get(document);
    if (!pane || document.nativeRole !== 'document spreadsheet') continue;
    const bar = parents.get(pane)?.children.find(({ role, visible }) => role === 'ToolBar' && visible);
    const inBar = bar ? flatten(bar) : [];
    sheet.sheet = true;
    parts.set(sheet, {
      window,
      document,
      scrollBars: pane.children.filter(({ role }) => role === 'ScrollBar'),
      nameBox: inBar.find(({ role, visible }) => role === 'Edit' && visible),
      formulaBar: bar,
    });
  }
}

export function partsOf(sheet: UiNode): SheetParts | undefined {
  return parts.get(sheet);
}

export function noteCell(cell: UiNode, parent: UiNode | undefined): void {
  if (parent?.table && parent.table.columns > SHEET_COLUMNS) sheetsByCell.set(cell, parent);
}

export function sheetOf(cell: UiNode): UiNode | undefined {
  return sheetsByCell.get(cell);
}
