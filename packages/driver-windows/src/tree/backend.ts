import type {
  CellPosition,
  ElementAction,
  NodeRef,
  Owner,
  Rect,
  TextSpan,
  UiNode,
} from '@terminator-kit/accessibility';

export type States = Pick<UiNode, 'focused' | 'enabled'>;
export type Selection = TextSpan & { text: string };

/** Where a reading puts the elements that it finds. */
export interface Reading<Element> {
  owner: Owner;
  /** Gives the element a ref made from `id`, and holds on to it. */
  keep(id: string, element: Element): NodeRef;
  /** True for a window that is read on its own, and so is left out of the window that owns it. */
  standsApart(handle: number): boolean;
  isPopup(handle: number): boolean;
}

/** One accessibility API. Every call blocks, so a backend lives in a child process. */
export interface Backend<Element> {
  /** Undefined if the window has gone. */
  readWindow(handle: number, deep: boolean, reading: Reading<Element>): UiNode | undefined;
  bounds(element: Element): Rect | undefined;
  /** A value that costs further calls, and so is not in the first reading. */
  value(element: Element): string | undefined;
  /** A field's text as it is now, unless it is a password. */
  text(element: Element): string | undefined;
  selection?(element: Element): Selection | undefined;
  states(element: Element): States;
  /** The window that is this element, or 0. */
  handleOf(element: Element): number;
  cell(table: Element, position: CellPosition, reading: Reading<Element>): UiNode | undefined;
  columnHeaders(table: Element): string[];
  perform(element: Element, action: ElementAction): boolean;
  retain(element: Element): void;
  release(element: Element): void;
  close?(): void;
}

/** A ref begins with its top-level window, so that a new child process can find the element again. */
export function windowOf(ref: NodeRef): number {
  return Number.parseInt(ref);
}
