import {
  containsPoint,
  type Direction,
  type InputPort,
  type MouseButton,
  type Point,
} from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Connection } from './connection.ts';
import type { Drain } from './drain.ts';
import { screenBounds } from './screen.ts';
import { Op } from './wire.ts';
import { fakeButton, fakeMotion } from './xtest.ts';

const BUTTONS: Record<MouseButton, number> = { left: 1, middle: 2, right: 3 };
const WHEEL: Record<Direction, number> = { up: 4, down: 5, left: 6, right: 7 };
const DRAG_STEPS = 12;
/** Toolkits merge motion within a frame, and start a drag only after seeing some. */
const DRAG_STEP_MS = 16;

export class Pointer implements Omit<InputPort, 'sendKeys' | 'drag'> {
  readonly #x: Connection;
  readonly #drain: Drain;
  readonly #held = new Set<MouseButton>();

  constructor(x: Connection, drain: Drain) {
    this.#x = x;
    this.#drain = drain;
  }

  pointerPosition(): Point {
    const reply = this.#x.call(Op.QueryPointer, 0, this.#x.root);
    return { x: reply.readInt16LE(16), y: reply.readInt16LE(18) };
  }

  async movePointer(to: Point, progress: Progress): Promise<void> {
    progress.throwIfEnded();
    this.#requireOnScreen(to);
    fakeMotion(this.#x, to);
    this.#x.sync();
  }

  async click(at: Point, button: MouseButton, count: 1 | 2, progress: Progress): Promise<void> {
    await this.movePointer(at, progress);
    for (let click = 0; click < count; click++) {
      this.#tap(BUTTONS[button], progress);
      // While a window manager holds a click, later input can overtake it, or move it elsewhere.
      await this.#drain.windowManager(progress);
    }
  }

  async setButton(button: MouseButton, down: boolean, progress: Progress): Promise<void> {
    if (down) progress.throwIfEnded();
    this.#set(button, down);
  }

  /** `around` runs all that follows the press. */
  async drag(
    from: Point,
    to: Point,
    progress: Progress,
    around: (rest: () => Promise<void>) => Promise<void>,
  ): Promise<void> {
    this.#requireOnScreen(to);
    await this.movePointer(from, progress);
    try {
      await this.setButton('left', true, progress);
      await this.#drain.windowManager(progress);
      await around(() => this.#carry(from, to, progress));
    } finally {
      if (this.#held.has('left')) this.#set('left', false);
    }
  }

  async #carry(from: Point, to: Point, progress: Progress): Promise<void> {
    for (let step = 1; step <= DRAG_STEPS; step++) {
      await progress.sleep(DRAG_STEP_MS);
      const share = step / DRAG_STEPS;
      await this.movePointer(
        { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share },
        progress,
      );
    }
    // A drop counts only once the source has heard the target accept it, and a slow source asks only on a later motion.
    for (const x of [to.x + Math.sign(from.x - to.x), to.x]) {
      await this.#drain.window(this.#drain.focusedWindow(), progress);
      await this.movePointer({ x, y: to.y }, progress);
      await progress.sleep(DRAG_STEP_MS);
    }
    await this.#drain.window(this.#drain.focusedWindow(), progress);
    await progress.sleep(3 * DRAG_STEP_MS);
    this.#set('left', false);
  }

  async wheel(at: Point, direction: Direction, notches: number, progress: Progress): Promise<void> {
    await this.movePointer(at, progress);
    for (let notch = 0; notch < notches; notch++) {
      this.#tap(WHEEL[direction], progress);
      await progress.sleep(1);
    }
  }

  get isHolding(): boolean {
    return this.#held.size > 0;
  }

  releaseAll(): void {
    for (const button of this.#held) this.#set(button, false);
  }

  #set(button: MouseButton, down: boolean): void {
    fakeButton(this.#x, this.#physical(BUTTONS[button]), down);
    if (down) this.#held.add(button);
    else this.#held.delete(button);
    this.#x.flush();
    this.#x.sync();
  }

  #tap(button: number, progress: Progress): void {
    progress.throwIfEnded();
    const physical = this.#physical(button);
    fakeButton(this.#x, physical, true);
    fakeButton(this.#x, physical, false);
    this.#x.sync();
  }

  /** The server maps our buttons as it does the person's, who may be left-handed or have turned the wheel round. */
  #physical(button: number): number {
    const mapping = this.#x.call(Op.GetPointerMapping, 0);
    const physical = mapping.subarray(32, 32 + mapping.readUInt8(1)).indexOf(button) + 1;
    if (physical > 0) return physical;
    throw new AutomationError('UnsupportedOperation', `The pointer's mapping has no button ${button}`, {
      hint: 'Use invoke_element, or reset the mapping with `xmodmap -e "pointer = default"`.',
    });
  }

  /** The server would move the pointer to the nearest edge, and the click would land on something else. */
  #requireOnScreen(point: Point): void {
    const screen = screenBounds(this.#x);
    if (containsPoint(screen, point)) return;
    const message = `The point ${point.x},${point.y} is outside the ${screen.width}x${screen.height} screen`;
    throw new AutomationError('InvalidArgument', message);
  }
}
