import {
  type AppWindow,
  type CellPosition,
  exited,
  type TreePort,
  type UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { type Application, NO_LAG } from '../model/application.ts';
import type { Control } from '../model/control.ts';
import type { Display } from '../model/display.ts';
import type { MemoryWindow } from '../model/window.ts';
import { takeAction } from '../toolkit/actions.ts';
import { lengthOf } from '../toolkit/widgets.ts';
import { NodeReader } from './nodes.ts';
import { nativeWindow } from './windows.ts';

/** The accessibility API. Every question waits its turn in the application's event loop. */
export function treePort(display: Display, applications: ReadonlyMap<number, Application>): TreePort {
  const isListed = ({ status, accessible }: Application): boolean => status === undefined && accessible;

  async function readWindows(pid: number, depth: 'node' | 'tree', progress: Progress): Promise<AppWindow[]> {
    const app = applications.get(pid);
    if (!app || !isListed(app)) return [];
    return app.loop.ask(progress, () =>
      app.windows.map((window) => ({
        node: new NodeReader(window, display)[depth](window.root),
        native: nativeWindow(window, display),
      })),
    );
  }

  async function askApplication<T>(
    { owner }: UiNode,
    progress: Progress,
    answer: (app: Application) => T,
  ): Promise<T> {
    const app = applications.get(owner.pid);
    if (!app) throw exited(owner);
    return app.loop.ask(progress, () => answer(app));
  }

  function ask<T>(
    node: UiNode,
    progress: Progress,
    answer: (control: Control, window: MemoryWindow, app: Application) => T,
  ): Promise<T> {
    return askApplication(node, progress, (app) => {
      for (const window of app.windows) {
        const control = window.controls.find(({ ref }) => ref === node.ref);
        if (control) return answer(control, window, app);
      }
      throw new AutomationError('ElementDetached', `${node.role} "${node.name}" no longer exists`);
    });
  }

  function cells(
    table: UiNode,
    positions: readonly CellPosition[],
    progress: Progress,
  ): Promise<(UiNode | undefined)[]> {
    return ask(table, progress, ({ children, headers = [] }, window) => {
      const reader = new NodeReader(window, display);
      return positions.map(({ row, column }) => {
        const cell = column < headers.length ? children[row * headers.length + column] : undefined;
        return cell && reader.tree(cell);
      });
    });
  }

  return {
    applications: async () => [...applications.values()].filter(isListed).map(({ owner }) => ({ ...owner })),
    windows: (pid, progress) => readWindows(pid, 'node', progress),
    snapshot: (pid, progress) => readWindows(pid, 'tree', progress),
    async describe(nodes, details, progress) {
      if (!nodes[0]) return;
      // A node that has gone meanwhile keeps what it had.
      await askApplication(nodes[0], progress, ({ windows }) => {
        for (const window of windows) {
          const reader = new NodeReader(window, display);
          const controls = new Map(window.controls.map((control) => [control.ref, control]));
          for (const node of nodes) {
            const control = controls.get(node.ref);
            if (control) for (const detail of details) reader.describe(node, control, detail);
          }
        }
      });
    },
    cells,
    cellNames: async (table, positions, progress) =>
      (await cells(table, positions, progress)).map((cell) => cell?.name ?? ''),
    columnHeaders: (table, columns, progress) =>
      ask(table, progress, ({ headers }) => columns.map((column) => headers?.[column] ?? '')),
    elementAt: (root, point, progress) => ask(root, progress, (_, window) => window.controlAt(point)?.ref),
    statesOf: (node, progress) =>
      ask(node, progress, (control, window) => {
        const { focused, enabled } = new NodeReader(window, display).node(control);
        return { focused, enabled };
      }),
    textLength: (node, progress) => ask(node, progress, lengthOf),
    selectionIn: (node, progress) =>
      ask(node, progress, ({ text = '', selection, password }) => {
        const [start = 0, end = 0] = selection.map((at) => [...text].slice(0, at).join('').length);
        return password ? undefined : { start, end, text: text.slice(start, end) };
      }),
    perform: (node, action, progress) =>
      ask(node, progress, (control, window, app) => takeAction(app, window, control, action)),
    pacing: (pid) => applications.get(pid)?.pacing ?? NO_LAG,
    silenceMs: (pid) => applications.get(pid)?.loop.silenceMs ?? 0,
    onChange(listener) {
      display.changeListeners.add(listener);
      return () => void display.changeListeners.delete(listener);
    },
  };
}
