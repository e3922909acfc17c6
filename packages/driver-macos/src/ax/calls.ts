import {
  type CellPosition,
  containsPoint,
  type Detail,
  type ElementAction,
  type NodeRef,
  type Owner,
  type Point,
  type Rect,
  type UiNode,
} from '@terminator-kit/accessibility';
import type { Ref } from '../native/c-types.ts';
import type { System } from '../native/system.ts';
import { performAction, selectionIn, textLength } from './actions.ts';
import { AxClient, unlessDetached } from './client.ts';
import { HeldElements } from './held-elements.ts';
import { Reader, type TopLevel } from './reader.ts';
import { type Details, type Parent, readDetails } from './translate.ts';
import { placeWindow, WINDOW_ACTIONS } from './window-actions.ts';

/** The application that a call is about, and the pixels per point in which to answer. */
export interface Context {
  owner: Owner;
  scale: number;
}

export interface AxCalls {
  topLevels(context: Context, deep: boolean): TopLevel[];
  /** Undefined for a node that has gone. */
  details(context: Context, nodes: Parent[], wanted: readonly Detail[]): (Details | undefined)[];
  menuItems(context: Context, menus: Parent[]): UiNode[][];
  statesOf(context: Context, ref: NodeRef): Pick<UiNode, 'focused' | 'enabled'>;
  cells(context: Context, table: Parent, positions: readonly CellPosition[]): (UiNode | undefined)[];
  columnHeaders(context: Context, table: Parent, columns: readonly number[]): string[];
  /** `point` is in points, as are a window's frames. */
  elementAt(context: Context, point: Point): NodeRef | undefined;
  /** Whether the application, which is the Dock, draws anything there. */
  drawsAt(context: Context, point: Point): boolean;
  selectionIn(context: Context, ref: NodeRef): ReturnType<typeof selectionIn>;
  textLength(context: Context, ref: NodeRef): number | undefined;
  perform(context: Context, ref: NodeRef, action: ElementAction): boolean;
  commandWindow(context: Context, ref: NodeRef, command: keyof typeof WINDOW_ACTIONS): boolean;
  placeWindow(context: Context, ref: NodeRef, frame: Rect | undefined): Rect | undefined;
}

interface Application {
  ax: AxClient;
  held: HeldElements;
  reader(): Reader;
  find(ref: NodeRef): Ref;
}

/** The calls that wait on other applications, and so run in a process that can be killed. */
export function openAx(system: System, heard: () => void): { calls: AxCalls; close(): void } {
  AxClient.setTimeoutForProcess(system);
  const applications = new Map<number, HeldElements>();

  const forgetExited = (): void => {
    for (const [pid, held] of applications) {
      if (system.executableOf(pid) !== undefined) continue;
      held.releaseAll();
      applications.delete(pid);
    }
  };

  const using = <T>({ owner, scale }: Context, work: (application: Application) => T): T => {
    const ax = new AxClient(system, owner, heard);
    const held = applications.get(owner.pid) ?? new HeldElements(system, owner.pid);
    applications.set(owner.pid, held);
    const reader = (): Reader => new Reader(ax, held, owner, scale);
    let reread = false;
    const find = (ref: NodeRef): Ref => {
      // The ref may come from a process that has since been killed.
      if (held.element(ref) === undefined && !reread) {
        reread = true;
        reader().topLevels(true, true);
      }
      const element = held.element(ref);
      if (element === undefined) throw ax.gone();
      return element;
    };
    return system.scoped(() => work({ ax, held, reader, find }));
  };

  const calls: AxCalls = {
    topLevels(context, deep) {
      forgetExited();
      return using(context, ({ held, reader }) => {
        const startedAt = performance.now();
        const found = reader().topLevels(deep);
        if (deep) held.sweep(startedAt);
        return found;
      });
    },
    details: (context, nodes, wanted) =>
      using(context, ({ ax, find }) =>
        nodes.map((node) =>
          unlessDetached(() =>
            system.scoped(() => readDetails(ax, find(node.ref), node, wanted, context.scale)),
          ),
        ),
      ),
    menuItems: (context, menus) =>
      using(context, ({ reader, find }) =>
        menus.map((menu) => unlessDetached(() => reader().menuItems(find(menu.ref), menu)) ?? []),
      ),
    statesOf: (context, ref) =>
      using(context, ({ ax, find }) => {
        const facts = ax.read(find(ref), ['AXRole', 'AXFocused', 'AXEnabled']);
        return { focused: facts.flag('AXFocused') === true, enabled: facts.flag('AXEnabled') !== false };
      }),
    cells: (context, table, positions) =>
      using(context, ({ reader, find }) => reader().cells(find(table.ref), table, positions)),
    columnHeaders: (context, table, columns) =>
      using(context, ({ reader, find }) => reader().columnHeaders(find(table.ref), table, columns)),
    elementAt: (context, point) =>
      using(context, ({ ax, held }) => {
        const hit = unlessDetached(() => ax.elementAt(point));
        return hit === undefined ? undefined : held.refOf(hit);
      }),
    drawsAt: (context, point) =>
      using(context, ({ ax }) => {
        const frames = unlessDetached(() =>
          ax
            .slice(ax.application(), 'AXChildren', 0, 10)
            .map((child) => ax.read(child, ['AXRole', 'AXPosition', 'AXSize']).frame('AXPosition', 'AXSize')),
        );
        return frames?.some((frame) => frame && containsPoint(frame, point)) ?? false;
      }),
    selectionIn: (context, ref) => using(context, ({ ax, find }) => selectionIn(ax, find(ref))),
    textLength: (context, ref) => using(context, ({ ax, find }) => textLength(ax, find(ref))),
    perform: (context, ref, action) => using(context, ({ ax, find }) => performAction(ax, find(ref), action)),
    commandWindow: (context, ref, command) =>
      using(context, ({ ax, find }) => WINDOW_ACTIONS[command](ax, find(ref))),
    placeWindow: (context, ref, frame) => using(context, ({ ax, find }) => placeWindow(ax, find(ref), frame)),
  };
  return { calls, close: () => applications.forEach((held) => held.releaseAll()) };
}
