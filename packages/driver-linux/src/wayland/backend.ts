import type {
  ClipboardPort,
  Direction,
  KeyStroke,
  Modifier,
  NativeWindow,
  Pixels,
  Point,
  Rect,
  WindowCommand,
} from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Dependency } from '../host/programs.ts';
import type { Screen } from './outputs.ts';

export const WHEEL: Record<Direction, [axis: number, steps: number]> = {
  up: [0, -1],
  down: [0, 1],
  left: [1, -1],
  right: [1, 1],
};

/** A keyboard, a pointer and a camera that the compositor has granted. It lets go of their keys if we die. */
export interface Devices {
  readonly isOpen: boolean;
  type(strokes: readonly KeyStroke[], progress: Progress): Promise<void>;
  setModifier(modifier: Modifier, down: boolean): Promise<void>;
  /** A `point` or an `area` is in the pixels of that screen, from its own corner. */
  move(screen: Screen, point: Point): Promise<void>;
  /** `code` is evdev's. */
  setButton(code: number, down: boolean): Promise<void>;
  turnWheel(direction: Direction): Promise<void>;
  capture(screen: Screen, area: Rect, progress: Progress): Promise<Pixels>;
  close(): void;
}

/** Where a window is on screen, in pixels. */
export interface Surface {
  /** What can be seen of it. */
  box: Rect;
  /** The same with its shadow, where that is known. */
  buffer?: Rect;
  /** `box` is only the room that it was given, and it sits in the middle of that. */
  centred?: boolean;
}

/** What one kind of compositor lets a program do. What it leaves out is refused. */
export interface Backend {
  name: string;
  /** For `doctor`. */
  lacks: string;
  needs: readonly Dependency[];
  /** Throws if what is offered does not work. It asks nobody, and sends nothing to an application. */
  tryOut?(progress: Progress): Promise<void>;
  /** While the user's leave is wanting, how to give it. */
  withheld?(): string | undefined;
  /** Asks for them on first use, and again if they were taken away. */
  devices(progress: Progress): Promise<Devices>;
  clipboard?: ClipboardPort;
  /** Topmost first. Without it, windows are known only from what their applications say. */
  listWindows?(): NativeWindow[];
  /** Finds the focused window. `key` changes with that window and its size; `width` is by its application. */
  measure?: (key: string, width: number, progress: Progress) => Promise<Surface>;
  /** Asks, and does not wait. `isActive` looks afresh at whether that window has the focus. */
  command?(
    window: NativeWindow,
    command: WindowCommand,
    isActive: () => Promise<boolean>,
    progress: Progress,
  ): Promise<void>;
  place?(window: NativeWindow, frame: Rect): void;
  close(): void;
}

/** Holds what `open` gives for as long as it stays open. A caller that gives up does not end the opening. */
export class Lease<T extends Pick<Devices, 'isOpen' | 'close'>> {
  readonly #open: (signal: AbortSignal) => Promise<T>;
  readonly #ended = new AbortController();
  #opening: Promise<T> | undefined;
  #held: T | undefined;

  constructor(open: (signal: AbortSignal) => Promise<T>) {
    this.#open = open;
  }

  async get(progress: Progress): Promise<T> {
    if (this.#held?.isOpen) return this.#held;
    this.#held?.close();
    this.#held = undefined;
    this.#opening ??= this.#open(this.#ended.signal)
      .then((held) => (this.#held = held))
      .finally(() => (this.#opening = undefined));
    return progress.race(this.#opening);
  }

  close(): void {
    this.#ended.abort();
    this.#held?.close();
  }
}
