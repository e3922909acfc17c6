import type { Direction, Modifier, MouseButton, Point } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { System } from '../native/system.ts';
import { currentScale } from '../screen/displays.ts';
import { toPoint } from '../screen/scale.ts';
import { requireInputAllowed } from '../session.ts';
import { flagsOf } from './keyboard.ts';
import { post } from './post.ts';
import { CGEventField, CGEventType, CGMouseButton, CGScrollEventUnit } from '../native/enums.ts';

const BUTTONS = {
  left: {
    number: CGMouseButton.Left,
    down: CGEventType.LeftMouseDown,
    up: CGEventType.LeftMouseUp,
    dragged: CGEventType.LeftMouseDragged,
  },
  right: {
    number: CGMouseButton.Right,
    down: CGEventType.RightMouseDown,
    up: CGEventType.RightMouseUp,
    dragged: CGEventType.RightMouseDragged,
  },
  middle: {
    number: CGMouseButton.Center,
    down: CGEventType.OtherMouseDown,
    up: CGEventType.OtherMouseUp,
    dragged: CGEventType.OtherMouseDragged,
  },
};

/** A positive amount scrolls up or left. */
const WHEELS: Record<Direction, [vertical: number, horizontal: number]> = {
  up: [1, 0],
  down: [-1, 0],
  left: [0, 1],
  right: [0, -1],
};
const NOTCH_PIXELS = 75;
const EVENT_GAP_MS = 10;
const ARRIVAL_MS = 1000;
const DRAG_STEPS = 12;

export class Pointer {
  readonly #system: System;
  readonly #held = new Set<MouseButton>();
  /** The modifiers that the events of a drag carry. */
  #dragFlags = 0;

  constructor(system: System) {
    this.#system = system;
  }

  position(): Point {
    const system = this.#system;
    const { x, y } = system.scoped(() =>
      system.c.CGEventGetLocation(system.own(system.c.CGEventCreate(null))),
    );
    const scale = currentScale(system);
    return { x: Math.round(x * scale), y: Math.round(y * scale) };
  }

  /** Resolves once the pointer is there, so that a press cannot land anywhere else. */
  async move(to: Point, progress: Progress): Promise<void> {
    this.#requireReady(progress);
    const [button] = this.#held;
    this.#post(
      button ? BUTTONS[button].dragged : CGEventType.MouseMoved,
      to,
      button ?? 'left',
      button ? 1 : 0,
    );
    const [giveUpAt, onePoint] = [performance.now() + ARRIVAL_MS, currentScale(this.#system)];
    await progress.poll(2, () => {
      const { x, y } = this.position();
      if (Math.abs(x - to.x) <= onePoint && Math.abs(y - to.y) <= onePoint) return true;
      if (performance.now() < giveUpAt) return false;
      throw new AutomationError(
        'NoEffect',
        `The pointer stopped at ${x},${y} on its way to ${to.x},${to.y}`,
        {
          hint: 'The point may lie off the screen, or someone may be moving the mouse.',
        },
      );
    });
  }

  async click(
    at: Point,
    button: MouseButton,
    count: 1 | 2,
    progress: Progress,
    held: readonly Modifier[] = [],
  ): Promise<void> {
    await this.move(at, progress);
    for (let nth = 1; nth <= count; nth++) {
      await progress.sleep(EVENT_GAP_MS);
      this.#post(BUTTONS[button].down, at, button, nth, flagsOf(held));
      this.#post(BUTTONS[button].up, at, button, nth, flagsOf(held));
    }
  }

  async setButton(button: MouseButton, down: boolean, progress: Progress): Promise<void> {
    this.#requireReady(progress);
    this.#setButton(button, down);
  }

  async drag(from: Point, to: Point, progress: Progress, held: readonly Modifier[] = []): Promise<void> {
    await this.move(from, progress);
    this.#setButton('left', true);
    this.#dragFlags = flagsOf(held);
    try {
      for (let step = 1; step <= DRAG_STEPS; step++) {
        await progress.sleep(EVENT_GAP_MS);
        const along = (start: number, end: number): number =>
          Math.round(start + ((end - start) * step) / DRAG_STEPS);
        await this.move({ x: along(from.x, to.x), y: along(from.y, to.y) }, progress);
      }
    } finally {
      this.#setButton('left', false);
      this.#dragFlags = 0;
    }
  }

  async wheel(at: Point, direction: Direction, notches: number, progress: Progress): Promise<void> {
    await this.move(at, progress);
    const system = this.#system;
    const scale = currentScale(system);
    const [vertical, horizontal] = WHEELS[direction];
    const step = Math.round(NOTCH_PIXELS / scale);
    for (let notch = 0; notch < notches; notch++) {
      await progress.sleep(EVENT_GAP_MS);
      const created = system.c.CGEventCreateScrollWheelEvent2(
        null,
        CGScrollEventUnit.Pixel,
        2,
        vertical * step,
        horizontal * step,
        0,
      );
      post(system, created, 0, (event) => system.c.CGEventSetLocation(event, toPoint(at, scale)));
    }
  }

  releaseAll(): void {
    for (const button of this.#held) this.#setButton(button, false);
  }

  #requireReady(progress: Progress): void {
    progress.throwIfEnded();
    requireInputAllowed(this.#system);
  }

  #setButton(button: MouseButton, down: boolean): void {
    this.#post(BUTTONS[button][down ? 'down' : 'up'], this.position(), button, 1);
    if (down) this.#held.add(button);
    else this.#held.delete(button);
  }

  #post(type: number, at: Point, button: MouseButton, clicks: number, flags = this.#dragFlags): void {
    const system = this.#system;
    const point = toPoint(at, currentScale(system));
    post(
      system,
      system.c.CGEventCreateMouseEvent(null, type, point, BUTTONS[button].number),
      flags,
      (event) => system.c.CGEventSetIntegerValueField(event, CGEventField.MouseEventClickState, clicks),
    );
  }
}
