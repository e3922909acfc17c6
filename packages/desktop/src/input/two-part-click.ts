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

/** A button that is held starts to repeat after 300 ms, so none is where a reading takes longer than this. */
const LONGEST_READING_MS = 250;
/** How long a page may take to move the focus. */
const PAGE_FOCUS_MS = 200;
/** Three frames, in which a new message is laid out. */
const LAYOUT_MS = 50;
const POLL_MS = 5;
const HOLD = { timeoutMs: 2000 };
const UNREAD: Objection = { code: 'ApplicationNotResponding', reason: 'could not be read while it was held' };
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
    const isQuick = button.app.readAt - button.app.askedAt <= LONGEST_READING_MS;
    return blurs && isQuick ? new TwoPartClick(desktop, button, field) : undefined;
  }

  send(point: Point, progress: Progress): Promise<void> {
    return withHands(this.#desktop, async (hands) => {
      await hands.movePointer(point, progress);
      await hands.setButton('left', true, progress);
      try {
        await progress.within(HOLD, (holding) => this.#look(hands, point, holding));
      } catch (error) {
        progress.throwIfEnded();
        if (hasCode(error, 'Timeout')) this.#objection = UNREAD;
        // What acts as it goes down may take itself or its window away.
        else if (!hasCode(error, 'ElementDetached', 'WindowNotFound')) throw error;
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
    return doubted(outcome, `${why}, so the click may not have counted.`);
  }

  async #look(hands: InputPort, point: Point, progress: Progress): Promise<void> {
    const desktop = this.#desktop;
    const { node, window, app } = this.#button;
    if (!(await this.#takesFocus(progress))) return;
    const blurred = await readApp(desktop, app.owner, HOLD.timeoutMs, progress, app.narrowedTo);
    await readShownValues(desktop, blurred, progress);
    this.#blurred = blurred;
    // A message may push the button from under the pointer, which then follows it.
    if (diffTrees(app.nodes, blurred.nodes).substantial)
      await letInputLand(desktop, window, LAYOUT_MS, progress);
    const objection = await objectionToPress(desktop, this.#button, point, progress);
    if (objection !== MOVING) this.#objection = objection;
    else if (node.bounds && !containsPoint(node.bounds, point))
      await hands.movePointer(centerOf(node.bounds), progress);
  }

  async #takesFocus(progress: Progress): Promise<boolean> {
    await letInputLand(this.#desktop, this.#button.window, 0, progress);
    const until = performance.now() + (isInPage(this.#button) ? PAGE_FOCUS_MS : 0);
    while ((await this.#desktop.driver.tree.statesOf?.(this.#field, progress))?.focused) {
      if (performance.now() >= until) return false;
      await progress.sleep(POLL_MS);
    }
    return true;
  }
}
