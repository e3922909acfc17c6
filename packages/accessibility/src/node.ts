import type { DateBox } from './dates.ts';
import type { Rect } from './geometry.ts';
import type { Role } from './roles.ts';

/** Names one live element to the driver that issued it, and means nothing elsewhere. */
export type NodeRef = string;

export interface Owner {
  pid: number;
  /** The executable's file name. */
  processName: string;
  /** What the application calls itself. */
  applicationName: string;
  /** It has windows, and is unknown to the accessibility API. No driver sets this. */
  treeless?: boolean;
}

/** Facts that cost a call per node on some platforms, and so are read only on request. */
export type Detail = 'bounds' | 'value' | 'identity' | 'actions';

export interface Range {
  current: number;
  minimum: number;
  maximum: number;
}

export interface CellPosition {
  row: number;
  column: number;
}

/** Both corners are part of it. */
export interface CellRange {
  first: CellPosition;
  last: CellPosition;
}

/** One element, in the same terms on every platform. */
export interface UiNode {
  ref: NodeRef;
  owner: Owner;
  role: Role;
  /** The platform's own word, such as `toggle button`. Only shown and searched for: a quirk gets a flag. */
  nativeRole: string;
  name: string;
  /** The name as the application gave it, where the driver had to tidy it. */
  rawName?: string;
  description: string;

  enabled: boolean;
  /** Drawn, as far as the application knows: not hidden, and not in a closed menu or page. */
  visible: boolean;
  focusable: boolean;
  focused: boolean;
  /** These three are undefined on an element that has no such state. */
  selected?: boolean;
  toggled?: boolean;
  expanded?: boolean;
  /** A check box that is neither on nor off. */
  mixed?: boolean;
  /** Set on scroll bars. */
  vertical?: boolean;
  /** Set where the platform says so; elsewhere a container's scroll bars show it. */
  scrollable?: boolean;
  /** A web page's root. Its layout trails input, and its decorations are in no tree. */
  page?: boolean;
  /** Set on a page, where the platform says so. */
  loading?: boolean;
  editable?: boolean;
  /** A `Document` that is only a field of several lines, as Notepad's is. */
  textBox?: boolean;
  /** Its text never leaves the driver. */
  password?: boolean;
  /** A terminal's screen. It shows nothing of a password that is typed at a prompt. */
  terminal?: boolean;
  /** An empty field that may show itself to be a password field once it holds text. */
  mayHideText?: boolean;
  /** Whether a field can hold line breaks, where the platform says. */
  multiLine?: boolean;
  /** Written or switched through the API, it runs fewer of the application's handlers than a person's input does. */
  skipsHandlers?: boolean;
  /** A dialog that this menu item's own action opens may freeze the application, so Enter is better. */
  actionMayBlock?: boolean;
  /** A menu item that reads as disabled while its window is not the active one. */
  enabledOnlyInFront?: boolean;
  /** A closed menu whose items the port's `menuItems` gives. */
  unread?: boolean;
  /** A box of a date or time field. That field's value is in ISO form. */
  datePart?: DateBox;
  /** Drawn in a popup of its own, like a menu, though it is none. */
  floats?: boolean;
  /** Its bounds leave out its padding, which takes clicks too. */
  padded?: boolean;
  /** A list whose items keep their old bounds as it scrolls. Their default action chooses them. */
  scrollsUnseen?: boolean;
  /** Its default action does not return while a dialog that it opens is open, and nothing can be read meanwhile. */
  actionBlocks?: boolean;
  /** An item of a closed menu whose states are true only once that menu is open. */
  staleWhileClosed?: boolean;
  /** A drop-down's list that has only the items near those in view. */
  makesItemsInView?: boolean;
  required?: boolean;
  dialog?: boolean;
  /** A dialog that is drawn inside a window or page, as a browser's prompts are. */
  innerDialog?: boolean;
  modal?: boolean;
  /**
   * It was made from what is drawn, and must never be handed to a driver: a window with no tree, or a phrase,
   * some words of one, or a box that was seen in pixels.
   */
  drawn?: 'window' | 'phrase' | 'words' | 'box';

  /** Detail `bounds`; still undefined when the element has no place on screen. */
  bounds?: Rect;
  /** Detail `value`: what a field, display or slider holds. */
  value?: string;
  range?: Range;
  /** Detail `identity`. */
  automationId?: string;
  className?: string;
  /** Detail `actions`: the default action first, and its key binding. */
  actions?: string[];
  shortcut?: string;
  /** With them: the default action switches it, though it may show `toggled` only while it is on. */
  toggles?: boolean;

  /** The size of a table that can be read by row and column. */
  table?: { rows: number; columns: number };
  /** A spreadsheet's grid, for which the port's `sheets` answers. */
  sheet?: boolean;
  /** Where a cell that was read that way stands, counting from 0. */
  cell?: CellPosition;

  /** More than `children.length` when the read was cut off by depth, or the container is too large to list. */
  childCount: number;
  /** It may have further children, which were too many to read or could not be reached. */
  partial?: boolean;
  children: UiNode[];
}

/** `root` and all below it, in document order. */
export function flatten(root: UiNode): UiNode[] {
  const nodes: UiNode[] = [];
  const pending = [root];
  for (let node; (node = pending.pop());) {
    nodes.push(node);
    for (let at = node.children.length - 1; at >= 0; at--) pending.push(node.children[at] as UiNode);
  }
  return nodes;
}

/** Each node's parent, for every tree in `roots`. */
export function parentsOf(roots: readonly UiNode[]): Map<UiNode, UiNode> {
  const parents = new Map<UiNode, UiNode>();
  for (const node of roots.flatMap(flatten)) for (const child of node.children) parents.set(child, node);
  return parents;
}
