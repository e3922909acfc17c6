import type {
  AppWindow,
  CellPosition,
  Detail,
  ElementAction,
  NameFilter,
  NodeRef,
  Owner,
  Pacing,
  Point,
  SheetPort,
  TextSpan,
  TreePort,
  UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { identifyToolkit } from '../toolkits/table.ts';
import { performAction } from './actions.ts';
import { type Caller, optional, type Toolkit } from './application.ts';
import { readDetails } from './details.ts';
import { elementAt } from './hit-test.ts';
import { ItemReader } from './items.ts';
import type { Natives } from './pairing.ts';
import { seeThroughProxies } from './proxies.ts';
import type { Registry } from './registry.ts';
import { readSubtree, readTrees } from './snapshot.ts';
import { sourceOf } from './sources.ts';
import { readSelection } from './spans.ts';
import { cellAt, readCellNames, readCells, readHeaderNames } from './tables.ts';
import type { PrimarySelection } from './toolkit.ts';
import { translate } from './translate.ts';
import { readWindows } from './windows.ts';

/** The tree port over AT-SPI. */
export class AtspiTree implements TreePort {
  readonly sheets: SheetPort = {
    lastUsed: (sheet, rows, progress) =>
      use(sheet, progress, (caller) => sheetsOf(caller).lastUsed(caller, sheet, rows)),
    cellAt: (sheet, point, progress) => use(sheet, progress, (caller) => cellAt(caller, sheet, point)),
    blockFormula: (sheet, first, rows, progress) =>
      use(sheet, progress, (caller) => sheetsOf(caller).blockFormula(caller, sheet, first, rows)),
    contents: async (cells, progress) =>
      cells[0]
        ? use(cells[0], progress, (caller) =>
            Promise.all(cells.map((cell) => sheetsOf(caller).content(caller, cell))),
          )
        : [],
    errors: (sheet, cells, progress) =>
      use(sheet, progress, async (caller) =>
        this.#primary ? sheetsOf(caller).errors(caller, sheet, cells, this.#primary, progress) : [],
      ),
    formulas: (sheet, cells, progress) =>
      use(sheet, progress, (caller) => sheetsOf(caller).formulas(caller, sheet, cells)),
  };
  readonly #registry: Registry;
  readonly #natives: Natives;
  readonly #primary: PrimarySelection | undefined;

  constructor(registry: Registry, natives: Natives, primary?: PrimarySelection) {
    this.#primary = primary;
    this.#registry = registry;
    this.#natives = natives;
  }

  async applications(progress: Progress): Promise<Owner[]> {
    const applications = await this.#registry.refresh(progress);
    await seeThroughProxies(applications, this.#natives, progress);
    return [...new Map(applications.map(({ owner }) => [owner.pid, owner])).values()];
  }

  windows(pid: number, progress: Progress): Promise<AppWindow[]> {
    return this.#readProcess(pid, progress, (caller) => readWindows(caller, this.#natives));
  }

  snapshot(pid: number, progress: Progress, wanted?: NameFilter): Promise<AppWindow[]> {
    return this.#readProcess(pid, progress, (caller) => readTrees(caller, this.#natives, wanted));
  }

  async describe(nodes: readonly UiNode[], details: readonly Detail[], progress: Progress): Promise<void> {
    const applications = new Set(nodes.map((node) => sourceOf(node).application));
    for (const application of applications) {
      const own =
        applications.size === 1 ? nodes : nodes.filter((node) => sourceOf(node).application === application);
      await application.use(progress, (caller) => readDetails(caller, own, details));
    }
  }

  cells(
    table: UiNode,
    positions: readonly CellPosition[],
    progress: Progress,
  ): Promise<(UiNode | undefined)[]> {
    return use(table, progress, async (caller) => {
      const cells = await readCells(caller, table, positions);
      const reader = new ItemReader(caller);
      await Promise.all(
        cells.filter((cell) => cell !== undefined).map((cell) => readSubtree(caller, reader, cell)),
      );
      return cells;
    });
  }

  cellNames(table: UiNode, positions: readonly CellPosition[], progress: Progress): Promise<string[]> {
    return use(table, progress, (caller) => readCellNames(caller, table, positions));
  }

  columnHeaders(table: UiNode, columns: readonly number[], progress: Progress): Promise<string[]> {
    return use(table, progress, (caller) => readHeaderNames(caller, table, columns));
  }

  elementAt(window: UiNode, point: Point, progress: Progress): Promise<NodeRef | undefined> {
    return use(window, progress, (caller) => elementAt(caller, window, point, this.#natives(), progress));
  }

  statesOf(node: UiNode, progress: Progress): Promise<Pick<UiNode, 'focused' | 'enabled'>> {
    return use(node, progress, async (caller) => {
      const { application, item } = sourceOf(node);
      const states = await caller.call<number[]>(item.path, 'Accessible', 'GetState');
      const { focused, enabled } = translate(application, { ...item, states }, undefined);
      return { focused, enabled };
    });
  }

  textLength(node: UiNode, progress: Progress): Promise<number | undefined> {
    return use(node, progress, (caller) =>
      optional(caller.get<number>(sourceOf(node).item.path, 'Text', 'CharacterCount')),
    );
  }

  paragraphs(document: UiNode, progress: Progress): Promise<UiNode[] | undefined> {
    return use(document, progress, async (caller) =>
      caller.application.toolkit.paragraphs?.(caller, document),
    );
  }

  selectionIn(node: UiNode, progress: Progress): Promise<(TextSpan & { text: string }) | undefined> {
    return use(node, progress, (caller) => readSelection(caller, node));
  }

  perform(node: UiNode, action: ElementAction, progress: Progress): Promise<boolean> {
    return use(node, progress, (caller) => performAction(caller, node, action));
  }

  pacing(pid: number): Pacing {
    const toolkits = this.#registry.byPid(pid).map(({ toolkit }) => toolkit);
    // A browser also joins the bus with the toolkit of its dialogs.
    return (toolkits.find(({ pacing }) => pacing.layoutLagMs) ?? toolkits[0] ?? identifyToolkit()).pacing;
  }

  silenceMs(pid: number): number {
    return Math.max(0, ...this.#registry.byPid(pid).map(({ silenceMs }) => silenceMs));
  }

  onChange(listener: (pid: number) => void): () => void {
    return this.#registry.onChange(listener);
  }

  async #readProcess(
    pid: number,
    progress: Progress,
    read: (caller: Caller) => Promise<AppWindow[]>,
  ): Promise<AppWindow[]> {
    return (
      await Promise.all(this.#registry.byPid(pid).map((application) => application.use(progress, read)))
    ).flat();
  }
}

function use<T>(node: UiNode, progress: Progress, work: (caller: Caller) => Promise<T>): Promise<T> {
  return sourceOf(node).application.use(progress, work);
}

function sheetsOf({ application: { toolkit, owner } }: Caller): NonNullable<Toolkit['sheets']> {
  if (toolkit.sheets) return toolkit.sheets;
  throw new AutomationError('UnsupportedOperation', `${owner.processName} has no spreadsheet`);
}
