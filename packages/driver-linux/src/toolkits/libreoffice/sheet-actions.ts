import {
  cellAddress,
  type CellPosition,
  type CellRange,
  type ElementAction,
  rangeAddress,
  type UiNode,
} from '@terminator-kit/accessibility';
import { type Caller, optional } from '../../atspi/application.ts';
import { ItemReader } from '../../atspi/items.ts';
import { hasState, type Item } from '../../atspi/protocol.ts';
import { sourceOf } from '../../atspi/sources.ts';
import { readText } from '../../atspi/text.ts';
import { formulaToValue } from './block-formula.ts';
import { partsOf, sheetOf } from './sheet-parts.ts';

const pathOf = (node: UiNode): string => sourceOf(node).item.path;

export async function performOnSheet(
  caller: Caller,
  node: UiNode,
  action: ElementAction,
): Promise<boolean | undefined> {
  const parts = partsOf(node);
  const sheet = sheetOf(node);
  // The cursor would move and leave a range selected, which the next key would act on.
  if (sheet && action.kind === 'focus')
    await optional(caller.call(pathOf(sheet), 'Selection', 'ClearSelection'));
  if (parts?.nameBox && action.kind === 'selectCells')
    return selectCells(caller, pathOf(parts.nameBox), action.range);
  const command = action.kind === 'dropFormulas' && (await formulaToValue(caller, node));
  if (command) return caller.doAction(command, 0);
  if (!parts || action.kind !== 'setDraft') return undefined;
  const editor = action.text.includes('\0') ? undefined : await editorOf(caller, parts.document, action.cell);
  if (!editor || !(await caller.call(editor.path, 'EditableText', 'SetTextContents', 's', action.text)))
    return false;
  // With nothing selected, Enter would correct the word at the caret.
  const [first = ''] = action.text;
  if (first) await optional(caller.call(editor.path, 'Text', 'SetSelection', 'iii', 0, 0, first.length));
  return true;
}

async function selectCells(caller: Caller, nameBox: string, range: CellRange): Promise<boolean> {
  // A sheet that is set to R1C1 would answer our address with an error dialog.
  if (/^R\d+C\d+/.test((await readText(caller, nameBox)) ?? '')) return false;
  const first = cellAddress(range.first);
  const address = first === cellAddress(range.last) ? first : rangeAddress(range);
  return (
    (await caller.call<boolean>(nameBox, 'EditableText', 'SetTextContents', 's', address)) &&
    caller.doAction(nameBox, 0)
  );
}

/** While a cell is edited, the document's last child is named after it, and holds the paragraph with the caret. */
export async function editorOf(
  caller: Caller,
  document: UiNode,
  cell?: CellPosition,
): Promise<Item | undefined> {
  const reader = new ItemReader(caller);
  const panel = (await reader.children(pathOf(document), 0)).slice(1).at(-1);
  if (!panel || (cell && !panel.name.split(/\W/).includes(cellAddress(cell)))) return undefined;
  return (await reader.children(panel.path, 0)).find((paragraph) => hasState(paragraph, 'focused'));
}
