import type {
  AppWindow,
  CellPosition,
  ElementAction,
  NativeWindow,
  Pacing,
  Point,
  Rect,
  Role,
  SheetPort,
  UiNode,
} from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Item, Kind } from './protocol.ts';

/** What an application says of itself when it is first asked. */
export interface Identity {
  toolkitName: string;
  version: string;
  applicationName: string;
}

/** All in which one toolkit differs from another. Each has a file in `toolkits/`, and a row in its `table.ts`. */
export interface Quirks<Caller> {
  recognizes(identity: Identity): boolean;
  pacing: Pacing;
  /** How much of a tree one call gives: `Cache.GetItems`, `Collection.GetTree`, or neither. */
  bulk: 'cache' | 'outline' | 'none';
  /** An object joins its cache once it has been listed as a child, which takes one call where reading it takes seven. */
  cachesOnceListed?: boolean;
  /** Its tree holds the pages of the tabs in the background too. */
  listsHiddenTabs?: boolean;
  /** Text lies in the element around it, and is not that one's name. So no outline can be narrowed to a name. */
  textInElements?: boolean;
  /** It puts U+FEFF after each character that takes two UTF-16 units, so that its offsets count code points. */
  padsWideCharacters?: boolean;
  /** It may offer a socket of its own, which spares each call the bus. */
  privateSocket: boolean;
  /** It can be asked for all of an interface's properties at once. */
  bearsGetAll?: boolean;
  /** Its list of children cannot be trusted, so each is asked for by its index. */
  childrenByIndex?: boolean;
  /** Roles that hold no value and no grid. Their objects are not asked for their interfaces, but just tried. */
  plainRoles: readonly Role[];
  /** It counts from inside its window's border, and knows nothing of the screen. */
  windowCoordinates?: boolean;
  /** Its scale factors are multiples of this. */
  scaleStep: number;
  /** What it answers for a point: the truth, a guess while it asks the page, or nothing of use. */
  hitTest: 'exact' | 'late' | 'none';
  /** An element's `id` and `class` are among its attributes. */
  htmlAttributes?: boolean;
  /** A field accepts a text or a number through the API, and may drop it. */
  fieldsTakeOnlyKeys?: boolean;
  /** A combo box is named by its choice, so its label is the better name. */
  comboBoxesNamedByChoice?: boolean;

  /** Measures a window that gives no extents of its own. */
  extentsOfWindow?(caller: Caller, window: Item): Promise<Rect | undefined>;
  /** Whether a window has a menu open that is not among the application's windows. Asked under Wayland. */
  hasOpenMenu?(caller: Caller, window: Item): Promise<boolean>;
  /** Reads a branch through `outline` where that is safe. What `known` holds is not asked again, and the rest is added to it. */
  readBranch?(
    caller: Caller,
    item: Item,
    outline: (known: Map<string, Kind>) => Promise<void>,
  ): Promise<void> | undefined;
  /** Rearranges an application's windows once all have been read. */
  finishWindows?(caller: Caller, windows: AppWindow[]): Promise<AppWindow[]>;
  /** How far a node truly lies from where it says. */
  shiftOf?(caller: Caller, node: UiNode): Promise<Point | undefined> | undefined;
  /** Does an action in a way of its own. Undefined leaves it to the usual one. */
  performOwn?(caller: Caller, node: UiNode, action: ElementAction): Promise<boolean | undefined>;
  /** These are the tree port's, for a toolkit with documents and spreadsheets. */
  paragraphs?(caller: Caller, document: UiNode): Promise<UiNode[] | undefined>;
  sheets?: {
    lastUsed(
      caller: Caller,
      sheet: UiNode,
      rows: Parameters<SheetPort['lastUsed']>[1],
    ): Promise<CellPosition | undefined>;
    blockFormula(
      caller: Caller,
      sheet: UiNode,
      first: CellPosition,
      rows: readonly (readonly (string | number)[])[],
    ): Promise<string | undefined>;
    content(caller: Caller, cell: UiNode): Promise<{ number: number; computed: boolean }>;
    errors(
      caller: Caller,
      sheet: UiNode,
      cells: readonly UiNode[],
      primary: PrimarySelection,
      progress: Progress,
    ): Promise<(string | undefined)[]>;
    formulas(caller: Caller, sheet: UiNode, cells: readonly UiNode[]): Promise<(string | undefined)[]>;
  };

  /** Corrects a new node from its own object and its parent, which a window lacks. */
  tidy?(node: UiNode, item: Item, parent: UiNode | undefined): void;
  /** Asks a field what its role and states leave unsaid. */
  inspectField?(caller: Caller, node: UiNode): Promise<void>;
  /** Corrects a subtree once all of it has been read. `nodes` is all of it, and `popups` lists the application's. */
  finish?(
    caller: Caller,
    subtree: { root: UiNode; nodes: readonly UiNode[]; popups: () => readonly NativeWindow[] },
  ): Promise<void> | void;
  /** What a combo box shows, where its `Selection` does not say. */
  choiceOf?(node: UiNode, item: Item): string | undefined;
}

/** Reads the text that is selected, in whichever application. */
export type PrimarySelection = (progress: Progress) => Promise<string | undefined>;
