import {
  type CellPosition,
  flatten,
  type NodeRef,
  type Owner,
  type Rect,
  type Role,
  type UiNode,
} from '@terminator-kit/accessibility';
import { hasCode } from '@terminator-kit/core';
import type { Ref } from '../native/c-types.ts';
import { type Attributes, type AxClient, unlessDetached } from './client.ts';
import type { HeldElements } from './held-elements.ts';
import { boundsOf, NODE_ATTRIBUTES, type NodeAttributes, type Parent, tidy, translate } from './translate.ts';

const MAX_DEPTH = 200;
const MAX_NODES = 100_000;
const MAX_CHILDREN = 10_000;
/** A longer table lists only the rows that show. */
const MAX_LISTED_ROWS = 200;

/** Asking these for their children would be a wasted round trip. */
const LEAVES = ['AXStaticText', 'AXImage', 'AXValueIndicator', 'AXSplitter'];
const TABLES = ['AXTable', 'AXOutline'];
const NAMED_BY_CONTENT: Role[] = ['DataItem', 'ListItem', 'TreeItem'];

export interface TopLevel {
  node: UiNode;
  /** In points. */
  frame: Rect | undefined;
  minimized: boolean;
  /** The window that a sheet hangs from. */
  parentRef?: NodeRef;
}

/** One reading of an application. */
export class Reader {
  readonly #ax: AxClient;
  readonly #held: HeldElements;
  readonly #owner: Owner;
  readonly #scale: number;
  readonly #seen = new Set<NodeRef>();
  readonly #contents = new Map<UiNode, string>();
  readonly #rowIndexes = new Map<UiNode, number>();
  readonly #topLevels: TopLevel[] = [];
  #inMenuBar = false;
  #skipsClosedMenus = false;

  constructor(ax: AxClient, held: HeldElements, owner: Owner, scale: number) {
    this.#ax = ax;
    this.#held = held;
    this.#owner = owner;
    this.#scale = scale;
  }

  /**
   * Windows, their sheets and open context menus. With `deep`, the menu bar joins the main window's tree. Its closed
   * menus, which in a browser hold thousands of items, are read only on request.
   */
  topLevels(deep: boolean, withClosedMenus = false): TopLevel[] {
    const application = this.#application();
    if (!application) return [];
    for (const window of application.elements('AXWindows')) this.#topLevel(window, deep);
    for (const child of application.elements('AXChildren'))
      if (this.#roleOf(child) === 'AXMenu') this.#topLevel(child, deep);
    const [main, menuBar] = [application.element('AXMainWindow'), application.element('AXMenuBar')];
    const mainRef = main === undefined ? undefined : this.#held.refOf(main);
    const home = this.#topLevels.find(({ node }) => node.ref === mainRef) ?? this.#topLevels[0];
    this.#inMenuBar = true;
    this.#skipsClosedMenus = !withClosedMenus;
    const bar = deep && home && menuBar !== undefined ? this.#subtree(menuBar, undefined, 0) : undefined;
    if (home && bar) home.node.childCount = home.node.children.push(bar);
    return this.#topLevels;
  }

  menuItems(menu: Ref, parent: Parent): UiNode[] {
    this.#inMenuBar = true;
    return this.#ax
      .slice(menu, 'AXChildren', 0, MAX_CHILDREN)
      .flatMap((item) => this.#subtree(item, parent, 0) ?? []);
  }

  cells(table: Ref, parent: Parent, positions: readonly CellPosition[]): (UiNode | undefined)[] {
    const rowCount = this.#ax.count(table, 'AXRows');
    const rows = new Map<number, UiNode | undefined>();
    const readRow = (index: number): UiNode | undefined => {
      const [row] = index < rowCount ? this.#ax.slice(table, 'AXRows', index, 1) : [];
      return row === undefined ? undefined : this.#row(row, parent, index, 0);
    };
    for (const { row } of positions)
      if (!rows.has(row))
        rows.set(
          row,
          this.#ax.system.scoped(() => readRow(row)),
        );
    return positions.map(({ row, column }) => rows.get(row)?.children[column]);
  }

  columnHeaders(table: Ref, parent: Parent, columns: readonly number[]): string[] {
    const facts = this.#ax.read(table, ['AXRole', 'AXHeader', 'AXColumnHeaderUIElements']);
    const group = facts.element('AXHeader');
    const listed = facts.elements('AXColumnHeaderUIElements');
    const headers =
      listed.length > 0 || group === undefined
        ? listed.map((header) => this.#subtree(header, parent, 0))
        : (this.#subtree(group, parent, 0)?.children ?? []);
    return columns.map((column) => headers[column]?.name ?? '');
  }

  #application():
    Attributes<'AXRole' | 'AXWindows' | 'AXChildren' | 'AXMainWindow' | 'AXMenuBar'> | undefined {
    const ax = this.#ax;
    const firstContact = this.#held.isEmpty;
    try {
      const element = ax.application();
      // Electron builds its tree when this is set, and Chrome when the application's role is asked for.
      // Setting it again would restart their delay.
      if (!this.#held.switchedOn) ax.write(element, 'AXManualAccessibility', true);
      const facts = ax.read(element, ['AXRole', 'AXWindows', 'AXChildren', 'AXMainWindow', 'AXMenuBar']);
      this.#held.switchedOn = true;
      return facts;
    } catch (error) {
      if (hasCode(error, 'WindowNotFound')) return undefined;
      if (!hasCode(error, 'ElementDetached')) throw error;
      // One that is still starting has no windows yet. One that had some must not seem to have closed them.
      if (firstContact) return undefined;
      throw ax.silent();
    }
  }

  #roleOf(element: Ref): string | undefined {
    return unlessDetached(() => this.#ax.read(element, ['AXRole']).text('AXRole'));
  }

  #topLevel(element: Ref, deep: boolean, parentRef?: NodeRef): void {
    unlessDetached(() => {
      const facts = this.#ax.read(element, NODE_ATTRIBUTES);
      const node = this.#node(element, facts, undefined);
      // Finder lists the desktop among its windows.
      if (node?.role !== 'Window' && node?.role !== 'Menu') return;
      const frame = facts.frame('AXPosition', 'AXSize');
      node.bounds = boundsOf(frame, this.#scale);
      const children = this.#ax.slice(element, 'AXChildren', 0, MAX_CHILDREN);
      const sheets = children.filter((child) => this.#roleOf(child) === 'AXSheet');
      const inside = children.filter((child) => !sheets.includes(child));
      if (deep) node.children = inside.flatMap((child) => this.#subtree(child, node, 1) ?? []);
      node.childCount = deep ? node.children.length : inside.length;
      this.#topLevels.push({ node, frame, minimized: facts.flag('AXMinimized') === true, parentRef });
      for (const sheet of sheets) this.#topLevel(sheet, deep, node.ref);
    });
  }

  /** Undefined for an element that this reading has met before, as some trees hold loops. */
  #node(element: Ref, facts: NodeAttributes, parent: Parent | undefined): UiNode | undefined {
    const ref = this.#held.hold(element, facts.text('AXRole') ?? '', parent?.ref);
    if (this.#seen.has(ref)) return undefined;
    this.#seen.add(ref);
    const node = translate(this.#ax, element, facts, { ref, owner: this.#owner, parent });
    const [content, index] = [node.password ? undefined : facts.text('AXValue'), facts.number('AXIndex')];
    if (content) this.#contents.set(node, content);
    if (index !== undefined) this.#rowIndexes.set(node, index);
    return node;
  }

  #subtree(element: Ref, parent: Parent | undefined, depth: number): UiNode | undefined {
    const read = (): UiNode | undefined => {
      const node = this.#node(element, this.#ax.read(element, NODE_ATTRIBUTES), parent);
      // The Apple menu is the system's, and its Restart or Shut Down must not answer to a search of the application.
      if (!node || (node.nativeRole === 'AXMenuBarItem' && node.name === 'Apple')) return undefined;
      if (LEAVES.includes(node.nativeRole)) return node;
      if (this.#inMenuBar && node.role === 'MenuItem') node.enabledOnlyInFront = true;
      if (this.#skipsClosedMenus && node.nativeRole === 'AXMenu' && !node.visible) node.unread = true;
      if (node.unread || depth >= MAX_DEPTH || this.#seen.size >= MAX_NODES)
        node.childCount = this.#ax.count(element, 'AXChildren');
      else if (TABLES.includes(node.nativeRole)) this.#fillTable(element, node, depth + 1);
      else this.#fill(element, node, depth + 1);
      if (!node.unread && !node.table && node.childCount > node.children.length) node.partial = true;
      if (NAMED_BY_CONTENT.includes(node.role)) this.#nameByContent(node);
      return node;
    };
    return unlessDetached(() => this.#ax.system.scoped(read));
  }

  #fill(element: Ref, node: UiNode, depth: number): void {
    const children = this.#ax.slice(element, 'AXChildren', 0, MAX_CHILDREN);
    node.children = children.flatMap((child) => this.#subtree(child, node, depth) ?? []);
    node.childCount =
      children.length < MAX_CHILDREN ? node.children.length : this.#ax.count(element, 'AXChildren');
  }

  /** A table's children are its rows and then the same cells by column, so it is read by its rows. */
  #fillTable(element: Ref, node: UiNode, depth: number): void {
    const ax = this.#ax;
    const rowCount = ax.count(element, 'AXRows');
    const whole = rowCount <= MAX_LISTED_ROWS;
    const group = ax.read(element, ['AXRole', 'AXHeader']).element('AXHeader');
    const rows = (
      rowCount === 0 ? [] : ax.slice(element, whole ? 'AXRows' : 'AXVisibleRows', 0, MAX_LISTED_ROWS)
    ).flatMap((row, at) => this.#row(row, node, whole ? at : undefined, depth) ?? []);
    const header = group === undefined ? undefined : this.#subtree(group, node, depth);
    node.children = header?.children.length ? [Object.assign(header, { role: 'Header' }), ...rows] : rows;
    node.childCount = node.children.length + (whole ? 0 : rowCount - rows.length);
    node.table = {
      rows: rowCount,
      columns: ax.count(element, 'AXColumns') || (rows[0]?.children.length ?? 0),
    };
  }

  #row(element: Ref, table: Parent, position: number | undefined, depth: number): UiNode | undefined {
    const node = this.#subtree(element, table, depth);
    const row = position ?? (node && this.#rowIndexes.get(node));
    for (const [column, cell] of node?.children.entries() ?? []) {
      this.#nameByContent(cell);
      if (row !== undefined) cell.cell = { row, column };
    }
    return node;
  }

  /** Rows and cells have no names of their own. */
  #nameByContent(node: UiNode): void {
    if (node.name) return;
    const [text = ''] = flatten(node).flatMap((inner) => this.#contents.get(inner) ?? []);
    node.name = tidy(text);
  }
}
