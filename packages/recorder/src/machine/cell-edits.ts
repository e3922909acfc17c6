import { cellAddress, flatten, parseCellAddress, type UiNode } from '@terminator-kit/accessibility';
import type { AppView, Element } from '@terminator-kit/desktop';
import { edits } from './gestures.ts';
import { isControl } from './hit.ts';
import type { Outcome } from './outcomes.ts';
import { bareKey, FORMULA } from './sheet-entries.ts';

/** What a cell's editor was last seen to hold. */
export interface Draft {
  cell: string;
  text: string;
}

/** F2, a double click on a cell, and a click in the formula bar open a cell's editor on what it holds. */
export function opensEdit(outcome: Outcome): boolean {
  const { node, window } = outcome.element;
  if (!flatten(window.node).some(({ sheet, visible }) => sheet && visible)) return false;
  if (outcome.kind === 'keys') return outcome.strokes.map(bareKey).join() === 'F2';
  if (outcome.kind !== 'click') return false;
  return outcome.double && (node.cell || node.sheet) ? true : isInFormulaBar(outcome.element);
}

/** Whether it does no more than change the draft or the place in it. */
export function continuesEdit(outcome: Outcome, draft: Draft | undefined): boolean {
  const { element } = outcome;
  if (outcome.kind === 'keys') return outcome.strokes.every(edits);
  if (!['click', 'drag', 'text'].includes(outcome.kind)) return false;
  // In a formula, pointing at cells adds their address.
  if (element.node.cell || element.node.sheet) return FORMULA.test(draft?.text ?? '');
  return isInFormulaBar(element) || editorIn(element.app)?.lines.includes(element.node) === true;
}

export function draftIn(app: AppView | undefined): Draft | undefined {
  const editor = app && editorIn(app);
  return editor && { cell: editor.cell, text: editor.lines.map(({ value = '' }) => value).join('\n') };
}

/** The whole edit as one entry, which a replay reads back. Nothing if what the cell was given is not known. */
export function entryEndingEdit(
  outcome: Outcome,
  seen: Draft | undefined,
): { entry: Outcome; rest?: Outcome } | undefined {
  const { element, later, effect } = outcome;
  const key = outcome.kind === 'keys' ? outcome.strokes.map(bareKey).join() : '';
  const leavesByClick = outcome.kind === 'click' && Boolean(element.node.cell || element.node.sheet);
  const last = draftIn(element.app);
  const draft = last ?? seen;
  if (!draft || !(key === 'Enter' || key === 'Tab' || leavesByClick)) return undefined;
  const isFinal = last !== undefined && effect?.isOwn === true;
  const held = later?.nodes.find(
    ({ cell, visible }) => visible && cell && cellAddress(cell) === draft.cell,
  )?.value;
  // A cell shows a formula's result, and a draft that was read early may have become a formula since.
  const isText =
    !FORMULA.test(draft.text) && held && !draftIn(later) && (isFinal || held[0] === draft.text[0]);
  const value = isText ? held : isFinal ? draft.text : undefined;
  if (value === undefined || value.includes('\n')) return undefined;
  const window = element.app.element(element.window.node);
  const leave = key === 'Enter' ? key : 'Tab';
  return {
    entry: { kind: 'entry', element: window, value, leave, cell: draft.cell, later },
    rest: leavesByClick ? outcome : undefined,
  };
}

/** The input line is in no tree, so a click there hits what lies around it. */
function isInFormulaBar({ node, app }: Element): boolean {
  return !isControl(node) && app.ancestorsOf(node).some(({ role }) => role === 'ToolBar');
}

/** An open editor stands beside its sheet, and is named after its cell. */
function editorIn(app: AppView): { cell: string; lines: UiNode[] } | undefined {
  const sheet = app.nodes.find((node) => node.sheet && node.visible);
  const beside = sheet && app.ancestorsOf(sheet)[0]?.children.filter((child) => child !== sheet);
  for (const { name, children } of beside ?? []) {
    const cell = name.split(/\W/).find(parseCellAddress);
    const lines = children.filter(({ editable }) => editable);
    if (cell && lines.length > 0) return { cell, lines };
  }
  return undefined;
}
