import {
  cellAddress,
  containsPoint,
  flatten,
  type NativeWindow,
  type Point,
  type UiNode,
} from '@terminator-kit/accessibility';
import { Progress } from '@terminator-kit/core';
import type { AppView, Desktop, Element } from '@terminator-kit/desktop';
import type { Place } from '@terminator-kit/recording';
import { joinSelectors, quoteIfNeeded } from '@terminator-kit/selector';

const REMEMBERED_POINTS = 400;
const ANSWER_MS = 10_000;
/** A click on a cell that the sheet's edge cuts off scrolls another one under the pointer. */
const EDGE = { across: 120, down: 30 };

/** A reading leaves out a spreadsheet's empty cells, so the sheet is asked for the one under each press as it comes. */
export class PointedCells {
  readonly #desktop: Desktop;
  readonly #asked = new Map<string, Promise<Place | undefined>>();

  constructor(desktop: Desktop) {
    this.#desktop = desktop;
  }

  ask(app: AppView | undefined, { handle }: NativeWindow, at: Point): void {
    const window = app?.windows.find(({ native }) => native?.handle === handle);
    const sheet =
      window &&
      flatten(window.node).find(
        ({ sheet, visible, bounds }) => sheet && visible && bounds && containsPoint(bounds, at),
      );
    if (!sheet) return;
    // Without an answer the step goes by its place, and warns of that.
    const place = Progress.run({ timeoutMs: ANSWER_MS }, (progress) => this.#find(sheet, at, progress)).catch(
      () => undefined,
    );
    this.#asked.delete(keyOf(at));
    this.#asked.set(keyOf(at), place);
    for (const old of [...this.#asked.keys()].slice(0, -REMEMBERED_POINTS)) this.#asked.delete(old);
  }

  /** For a press that a reading puts on a sheet, or on one of its cells. */
  at({ node, app }: Element, at: Point): Promise<Place | undefined> | undefined {
    return node.sheet || app.ancestorsOf(node)[0]?.sheet ? this.#asked.get(keyOf(at)) : undefined;
  }

  async #find(sheet: UiNode, at: Point, progress: Progress): Promise<Place | undefined> {
    const { tree } = this.#desktop.driver;
    const position = await tree.sheets?.cellAt(sheet, at, progress);
    if (!position || !sheet.bounds) return undefined;
    if (!containsPoint(sheet.bounds, { x: at.x + EDGE.across, y: at.y + EDGE.down })) {
      const [cell] = await tree.cells(sheet, [position], progress);
      if (!cell?.focused && !cell?.selected) return undefined;
    }
    const name = cellAddress(position);
    return {
      name,
      selector: joinSelectors(`process:${quoteIfNeeded(sheet.owner.processName)}`, `cell:${name}`),
    };
  }
}

const keyOf = ({ x, y }: Point): string => `${x},${y}`;
