import {
  centerOf,
  containsPoint,
  type InputPort,
  type Point,
  type UiNode,
} from '@terminator-kit/accessibility';
import { hasCode, Progress } from '@terminator-kit/core';
import { DEFAULT_PATIENCE_MS, type Desktop } from '../desktop.ts';
import type { Objection } from '../find/objections.ts';
import { readApp } from '../find/reading.ts';
import { type AppView, type Element, focusedIn, isInPage, label } from '../find/views.ts';
import { type Change, diffTrees } from '../observe/diff.ts';
import { doubted, type Outcome } from '../observe/outcome.ts';
import { readShownValues } from '../observe/settle.ts';
import { withHands } from './hands.ts';
import { letInputLand } from './pacing.ts';
import { MOVING, objectionToPress } from './strays.ts';

/** Together they stay under the 300 ms after which a button that is held starts to repeat. */
const READING_MS = 200;
const LAST_LOOK_MS = 60;
/** Two frames, in which a new message is laid out. */
const LAYOUT_MS = 34;
const POLL_MS = 5;
const RELEASE = { timeoutMs: DEFAULT_PATIENCE_MS, what: 'Releasing the button' };

/**
 * A click on a button while a field has the focus. The field loses that as the button goes down, and the button acts
 * as it comes up, so a reading in between tells what the field has done from what the button does.
 */
export class TwoPartClick {
  readonly #desktop: Desktop;
  readonly #button: Element;
  readonly #field: UiNode;
  #blurred: AppView | undefined;
  /** What kept the release from counting. */
  #objection: Objection | undefined;
  readonly #changedSince = new WeakMap<AppView, Set<string | undefined>>();

  private constructor(desktop: Desktop, button: Element, field: UiNode) {
    this.#desktop = desktop;
    this.#button = button;
    this.#field = field;
  }

  /** Nothing where a click would take the focus from no field. */
  static on(desktop: Desktop, button: Element): TwoPartClick | undefined {
    const { role, focusable } = button.node;
    const field = focusedIn(button.window.node);
    const blurs = (role === 'Button' || role === 'Hyperlink') && focusable && field?.editable && !field.cell;
    return blurs ? new TwoPartClick(desktop, button, field) : undefined;
  }

  send(point: Point, progress: Progress): Promise<void> {
    return withHands(this.#desktop, async (hands) => {
      await hands.movePointer(point, progress);
      await hands.setButton('left', true, progress);
      try {
        if ((await atMost(READING_MS, progress, (part) => this.#readBlur(part))) !== 'focus stayed')
          await atMost(LAST_LOOK_MS, progress, (part) => this.#lookAgain(hands, point, part));
      } finally {
        await Progress.run(RELEASE, (releasing) => hands.setButton('left', false, releasing));
      }
    });
  }

  /** Whether a change was already there while the button was down. */
  cameOfBlur({ was, now }: Change, app: AppView): boolean {
    const ref = (now ?? was)?.ref;
    // Some buttons open their menu as they go down.
    const isOffered = !was && (now?.focusable || now?.role === 'MenuItem');
    if (!this.#blurred || isOffered || ref === this.#button.node.ref) return false;
    const since =
      this.#changedSince.get(app) ??
      new Set(diffTrees(this.#blurred.nodes, app.nodes).changed.map((one) => (one.now ?? one.was)?.ref));
    this.#changedSince.set(app, since);
    return !since.has(ref);
  }

  judge(outcome: Outcome): Outcome {
    if (!this.#objection) return outcome;
    const why = `${label(this.#button.node)} ${this.#objection.reason}`;
    return doubted(outcome, `${why}. That came before the release, so the click may not have counted.`);
  }

  async #readBlur(progress: Progress): Promise<'focus stayed' | undefined> {
    const desktop = this.#desktop;
    const { window, app } = this.#button;
    await letInputLand(desktop, window, 0, progress);
    while ((await desktop.driver.tree.statesOf?.(this.#field, progress))?.focused) {
      // Only a page takes its input later than its window does.
      if (!isInPage(this.#button)) return 'focus stayed';
      await progress.sleep(POLL_MS);
    }
    const blurred = await readApp(desktop, app.owner, DEFAULT_PATIENCE_MS, progress, app.narrowedTo);
    await readShownValues(desktop, blurred, progress);
    this.#blurred = blurred;
    if (diffTrees(app.nodes, blurred.nodes).substantial) await progress.sleep(LAYOUT_MS);
    return undefined;
  }

  /** A message may have pushed the button from under the pointer, which then follows it. */
  async #lookAgain(hands: InputPort, point: Point, progress: Progress): Promise<void> {
    const objection = await objectionToPress(this.#desktop, this.#button, point, progress);
    const { bounds } = this.#button.node;
    if (objection !== MOVING) this.#objection = objection;
    else if (bounds && !containsPoint(bounds, point)) await hands.movePointer(centerOf(bounds), progress);
  }
}

/** Gives up a look that takes too long, or whose subject has gone. */
function atMost<T>(
  timeoutMs: number,
  progress: Progress,
  look: (progress: Progress) => Promise<T>,
): Promise<T | undefined> {
  return progress.within({ timeoutMs }, look).catch((error: unknown) => {
    progress.throwIfEnded();
    if (hasCode(error, 'Timeout', 'ElementDetached', 'WindowNotFound')) return undefined;
    throw error;
  });
}
