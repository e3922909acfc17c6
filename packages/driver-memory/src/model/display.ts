import { containsPoint, type Modifier, type MouseButton, type Point } from '@terminator-kit/accessibility';
import type { MemoryWindow } from './window.ts';

/** The window system: it stacks windows, and keeps what all applications share. It never waits for one of them. */
export class Display {
  pointer: Point = { x: 0, y: 0 };
  readonly heldButtons = new Set<MouseButton>();
  /** What a person holds down. It joins every key, and Shift makes capitals. */
  readonly heldModifiers = new Set<Modifier>();
  clipboard = '';
  readonly changeListeners = new Set<(pid: number) => void>();
  #stack: MemoryWindow[] = [];

  /** Topmost first. */
  get windows(): readonly MemoryWindow[] {
    return this.#stack;
  }

  /** The window that keys go to. */
  get active(): MemoryWindow | undefined {
    return this.#stack.find(({ minimized }) => !minimized);
  }

  windowAt(point: Point): MemoryWindow | undefined {
    return this.#stack.find(({ minimized, bounds }) => !minimized && containsPoint(bounds, point));
  }

  /** The modal dialog that takes input in the place of `window`, or else that window itself. */
  frontOf(window: MemoryWindow): MemoryWindow {
    const dialog = this.#stack.find(({ spec }) => spec.modalFor === window);
    return dialog ? this.frontOf(dialog) : window;
  }

  /** Shows a window above all others but its own modal dialogs. */
  raise(window: MemoryWindow): void {
    window.minimized = false;
    this.#stack = [window, ...this.#stack.filter((other) => other !== window)];
    for (const dialog of this.#stack.filter(({ spec }) => spec.modalFor === window)) this.raise(dialog);
  }

  remove(window: MemoryWindow): void {
    this.#stack = this.#stack.filter((other) => other !== window);
  }

  announce(pid: number): void {
    for (const listener of [...this.changeListeners]) listener(pid);
  }
}
