import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Point } from './geometry.ts';
import type { NameFilter } from './name-filter.ts';
import type { CellPosition, CellRange, Detail, NodeRef, Owner, UiNode } from './node.ts';
import type { NativeWindow } from './screen-port.ts';

/** Longer text is cut, so that one huge document cannot stall every read of its window. */
export const MAX_TEXT_LENGTH = 1_000_000;

export interface AppWindow {
  node: UiNode;
  /** Absent where the window system does not let other programs see windows. */
  native?: NativeWindow;
  /** What the user can do about that. */
  unreachable?: string;
  /** The tree was read for a name, and lacks some of what is not showing. */
  narrowedTo?: NameFilter;
}

/** A part of an element's text, counted as JavaScript counts. An empty one is a place for the caret. */
export interface TextSpan {
  start: number;
  end: number;
}

export type ElementAction =
  /** The named action, or else the default one. */
  | { kind: 'invoke'; name?: string }
  | { kind: 'focus' }
  | { kind: 'caretToEnd' }
  /** Selects the element's own text, and none around it. */
  | { kind: 'selectText' }
  | { kind: 'selectSpan'; span: TextSpan }
  | { kind: 'replaceSpan'; span: TextSpan; text: string }
  /** Makes a range a table's whole selection, and scrolls to it. */
  | { kind: 'selectCells'; range: CellRange }
  /** Puts a text in the editor that is open on a sheet's cell, past all autocorrection. */
  | { kind: 'setDraft'; cell: CellPosition; text: string }
  /** Has a sheet keep only the results of the selected cells' formulas. Its menu bar then has the keyboard until Escape. */
  | { kind: 'dropFormulas' }
  /** `to` is where its top left corner should end up, for a driver that can choose. */
  | { kind: 'scrollIntoView'; to?: Point }
  /** With `onlyFromEnd`, a driver that can read the caret declines unless it stands at the end. */
  | { kind: 'setText'; text: string; onlyFromEnd?: boolean }
  | { kind: 'setNumber'; value: number }
  /** Selects or deselects an item within `container`, or else within its parent. */
  | { kind: 'select'; selected: boolean; container?: NodeRef };

/** How an application's toolkit treats input, in milliseconds. */
export interface Pacing {
  /** Its controls merge a second press that comes sooner than this. */
  repeatGapMs: number;
  /** How long after it has taken an action, a character or a command key the effect may still be to come. */
  actionLagMs: number;
  characterLagMs: number;
  commandLagMs: number;
  /** How long its tree may trail what it has done. */
  treeLagMs: number;
  /** How long the places that it gives for a page's elements may trail a scroll or a change of layout. */
  layoutLagMs?: number;
  /** How long the buttons of its own new dialog ignore a click. */
  dialogLagMs?: number;
}

/** What a spreadsheet knows beyond the text that its cells show. */
export interface SheetPort {
  /**
   * The last row that holds anything, or a later one, and the last column that does so in `rows`. Undefined for an
   * empty sheet. With `widthOnly`, the row may be any. It may scroll the sheet, and then scrolls it back.
   */
  lastUsed(
    sheet: UiNode,
    rows: { from: number; to: number; widthOnly?: boolean },
    progress: Progress,
  ): Promise<CellPosition | undefined>;
  /** The cell at a point of the screen, even an empty one. */
  cellAt(sheet: UiNode, point: Point, progress: Progress): Promise<CellPosition | undefined>;
  /** Each cell's number, which is 0 for text, and whether a formula gives it. */
  contents(cells: readonly UiNode[], progress: Progress): Promise<{ number: number; computed: boolean }[]>;
  /**
   * One formula that gives every cell of a block its value, for a sheet that can then drop it. Entering it with
   * Alt+Enter fills the selected block, which may have up to 25 rows and columns.
   */
  blockFormula(
    sheet: UiNode,
    first: CellPosition,
    rows: readonly (readonly (string | number)[])[],
    progress: Progress,
  ): Promise<string | undefined>;
  /**
   * For cells whose formula reads as empty: the error that each shows, an empty text for none, or nothing where that
   * cannot be found out. It may change the sheet's selection, and then puts it back.
   */
  errors(sheet: UiNode, cells: readonly UiNode[], progress: Progress): Promise<(string | undefined)[]>;
  /** Each cell's formula with its `=`, or nothing. It may move the sheet's cursor, and then puts it back. */
  formulas(sheet: UiNode, cells: readonly UiNode[], progress: Progress): Promise<(string | undefined)[]>;
}

/**
 * Reading and acting through the accessibility API. Every answer is read afresh. A call on an element that no
 * longer exists throws `ElementDetached`; one on a silent application waits until `progress` ends.
 */
export interface TreePort {
  /** The accessible applications. None of them is asked anything, so a frozen one delays nothing. */
  applications(progress: Progress): Promise<Owner[]>;
  /** An application's windows, with their bounds and without their children. */
  windows(pid: number, progress: Progress): Promise<AppWindow[]>;
  /**
   * The same with their whole trees. A table too large to list holds its header and visible cells. Given a
   * name, a driver may keep only what shows or has that name, with all above either and all below the latter.
   */
  snapshot(pid: number, progress: Progress, wanted?: NameFilter): Promise<AppWindow[]>;
  /** Reads details of one application's nodes into them. */
  describe(nodes: readonly UiNode[], details: readonly Detail[], progress: Progress): Promise<void>;
  /** All that lies in each of one application's `unread` menus. */
  menuItems?(menus: readonly UiNode[], progress: Progress): Promise<UiNode[][]>;
  /** The cells at those positions, in order; undefined where there is none. */
  cells(
    table: UiNode,
    positions: readonly CellPosition[],
    progress: Progress,
  ): Promise<(UiNode | undefined)[]>;
  /** Only the cells' names, which is far cheaper. */
  cellNames(table: UiNode, positions: readonly CellPosition[], progress: Progress): Promise<string[]>;
  columnHeaders(table: UiNode, columns: readonly number[], progress: Progress): Promise<string[]>;
  /** What the application says lies at a point of one of its windows, where it can be trusted to know. */
  elementAt(window: UiNode, point: Point, progress: Progress): Promise<NodeRef | undefined>;
  /** Asks one element afresh, in far less time than a tree takes. Without it, only its window is checked. */
  statesOf?(node: UiNode, progress: Progress): Promise<Pick<UiNode, 'focused' | 'enabled'>>;
  /** The length of a field's text, a password's too, where the platform tells it. */
  textLength(node: UiNode, progress: Progress): Promise<number | undefined>;
  /** A document's paragraphs with their values, where its tree lists only those in sight. */
  paragraphs?(document: UiNode, progress: Progress): Promise<UiNode[] | undefined>;
  /** What is selected of an element's text, or else where its caret is. */
  selectionIn?(node: UiNode, progress: Progress): Promise<(TextSpan & { text: string }) | undefined>;
  /** Present in a driver that marks tables as `sheet`. */
  sheets?: SheetPort;
  /** False means that the element has no such ability and nothing happened. True proves no effect. */
  perform(node: UiNode, action: ElementAction, progress: Progress): Promise<boolean>;
  pacing(pid: number): Pacing;
  /** For how long the application has left a call unanswered. */
  silenceMs(pid: number): number;
  /** Calls `listener` when an application announces a change. Some changes are never announced. */
  onChange(listener: (pid: number) => void): () => void;
}

/** What a call on an application that has gone throws. */
export function exited({ processName, pid }: Owner, cause?: unknown): AutomationError {
  const details = { cause, data: { process: processName } };
  return new AutomationError('WindowNotFound', `${processName} (pid ${pid}) has exited`, details);
}

export function notResponding({ processName, pid }: Owner): AutomationError {
  return new AutomationError('ApplicationNotResponding', `${processName} (pid ${pid}) is not responding`, {
    hint: 'It may be busy or stopped. Try again, or raise timeout_ms.',
    data: { process: processName, pid },
  });
}
