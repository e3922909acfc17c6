import {
  containsPoint,
  type Direction,
  enclosingRect,
  type InputPort,
  type Modifier,
  type KeyStroke,
  type MouseButton,
  type Point,
} from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { Struct, WIN, win } from '@terminator-kit/win32';
import { listMonitors } from '../screen/monitors.ts';
import { requireReachable } from '../session/elevation.ts';
import { requireInputDesktop } from '../session/input-desktop.ts';
import { creatorOf, topLevelAt } from '../windows/facts.ts';
import { mouseEvent, sendEvents } from './events.ts';
import { buttonReleases, modifierReleases } from './held.ts';
import { modifierEvents, sendKeys } from './keyboard.ts';

const BUTTONS: Record<MouseButton, [down: number, up: number]> = {
  left: [WIN.MOUSEEVENTF_LEFTDOWN, WIN.MOUSEEVENTF_LEFTUP],
  middle: [WIN.MOUSEEVENTF_MIDDLEDOWN, WIN.MOUSEEVENTF_MIDDLEUP],
  right: [WIN.MOUSEEVENTF_RIGHTDOWN, WIN.MOUSEEVENTF_RIGHTUP],
};
const SWAPPED: Record<MouseButton, MouseButton> = { left: 'right', middle: 'middle', right: 'left' };
const WHEEL: Record<Direction, [flags: number, sign: number]> = {
  up: [WIN.MOUSEEVENTF_WHEEL, 1],
  down: [WIN.MOUSEEVENTF_WHEEL, -1],
  left: [WIN.MOUSEEVENTF_HWHEEL, -1],
  right: [WIN.MOUSEEVENTF_HWHEEL, 1],
};
/** Absolute positions run from 0 to just under this, across all monitors. */
const ABSOLUTE_SPAN = 0x10000;
const DRAG_STEPS = 12;
const DRAG_STEP_MS = 16;

export class Input implements InputPort {
  readonly #held = new Set<MouseButton>();
  #neutralizers = 0;

  /**
   * Nothing is pressed again. Windows does not say whether the person has let go meanwhile, so that could leave a
   * key stuck; one that is still held comes back by itself, as it repeats.
   */
  neutralize(): () => void {
    const ours = [...this.#held].map((button) => flagsOf(button)[1]);
    const releases = [...modifierReleases(), ...buttonReleases(ours)];
    if (releases.length > 0) sendEvents(releases);
    this.#neutralizers++;
    return () => void this.#neutralizers--;
  }

  sendKeys(strokes: readonly KeyStroke[], progress: Progress): Promise<void> {
    return sendKeys(strokes, () => this.#releases(), progress);
  }

  pointerPosition(): Point {
    const point = new Struct('POINT');
    win.GetCursorPos(point.bytes);
    return { x: point.get('x'), y: point.get('y') };
  }

  async movePointer(to: Point, progress: Progress): Promise<void> {
    progress.throwIfEnded();
    requireInputDesktop();
    requireOnScreen(to);
    move(to);
  }

  async click(
    at: Point,
    button: MouseButton,
    count: 1 | 2,
    progress: Progress,
    held: readonly Modifier[] = [],
  ): Promise<void> {
    await this.#approach(at, progress);
    const [down, up] = modifierEvents(held);
    const clicks = Array.from({ length: count }, () => flagsOf(button).map((flags) => mouseEvent(flags)));
    sendEvents([...this.#releases(), ...down, ...clicks.flat(), ...up]);
  }

  async setButton(button: MouseButton, down: boolean, progress: Progress): Promise<void> {
    if (down) await this.#approach(this.pointerPosition(), progress);
    this.#set(button, down);
  }

  async drag(from: Point, to: Point, progress: Progress, held: readonly Modifier[] = []): Promise<void> {
    requireOnScreen(to);
    await this.#approach(from, progress);
    const [down, up] = modifierEvents(held);
    this.#set('left', true);
    try {
      if (down.length > 0) sendEvents(down);
      for (let step = 1; step <= DRAG_STEPS; step++) {
        await progress.sleep(DRAG_STEP_MS);
        const share = step / DRAG_STEPS;
        move({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
      }
      await progress.sleep(3 * DRAG_STEP_MS);
    } finally {
      this.#set('left', false);
      if (up.length > 0) sendEvents(up);
    }
  }

  async wheel(at: Point, direction: Direction, notches: number, progress: Progress): Promise<void> {
    await this.#approach(at, progress);
    const [flags, sign] = WHEEL[direction];
    for (let notch = 0; notch < notches; notch++) {
      sendEvents([mouseEvent(flags, { wheel: sign * WIN.WHEEL_DELTA })]);
      await progress.sleep(1);
    }
  }

  releaseAll(): void {
    for (const button of this.#held) this.#set(button, false);
  }

  #releases(): Buffer[] {
    return this.#neutralizers > 0 ? modifierReleases() : [];
  }

  async #approach(point: Point, progress: Progress): Promise<void> {
    requireReachable(creatorOf(topLevelAt(point)));
    await this.movePointer(point, progress);
  }

  #set(button: MouseButton, down: boolean): void {
    sendEvents([mouseEvent(flagsOf(button)[down ? 0 : 1])]);
    if (down) this.#held.add(button);
    else this.#held.delete(button);
  }
}

/** Events name physical buttons, which a left-handed user has swapped. */
function flagsOf(button: MouseButton): [number, number] {
  return BUTTONS[win.GetSystemMetrics(WIN.SM_SWAPBUTTON) ? SWAPPED[button] : button];
}

function move(to: Point): void {
  const [x, y] = [Math.round(to.x), Math.round(to.y)];
  const screen = enclosingRect(listMonitors());
  const dx = Math.floor(((x - screen.x + 0.5) * ABSOLUTE_SPAN) / screen.width);
  const dy = Math.floor(((y - screen.y + 0.5) * ABSOLUTE_SPAN) / screen.height);
  sendEvents([
    mouseEvent(WIN.MOUSEEVENTF_MOVE | WIN.MOUSEEVENTF_ABSOLUTE | WIN.MOUSEEVENTF_VIRTUALDESK, { dx, dy }),
  ]);
  // The event is what applications see as motion, but it can be rounded to the next pixel.
  win.SetCursorPos(x, y);
}

/** Windows would move the pointer to the nearest edge, and the click would land on something else. */
function requireOnScreen(point: Point): void {
  if (listMonitors().some((monitor) => containsPoint(monitor, point))) return;
  throw new AutomationError('InvalidArgument', `The point ${point.x},${point.y} is on no monitor`);
}
