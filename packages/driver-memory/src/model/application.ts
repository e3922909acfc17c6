import {
  type Direction,
  type ElementAction,
  exited,
  type KeyStroke,
  type Modifier,
  type MouseButton,
  type Owner,
  type Pacing,
  type Point,
} from '@terminator-kit/accessibility';
import { type Control, nameOf } from './control.ts';
import type { Display } from './display.ts';
import { EventLoop } from './event-loop.ts';
import { MemoryWindow, type WindowSpec } from './window.ts';

export const NO_LAG: Readonly<Pacing> = {
  repeatGapMs: 0,
  actionLagMs: 0,
  characterLagMs: 0,
  commandLagMs: 0,
  treeLagMs: 0,
};

/** One piece of input, as the application got it. */
export type Input =
  | { kind: 'key'; stroke: KeyStroke }
  | { kind: 'click'; button: MouseButton; count: 1 | 2; held?: readonly Modifier[] }
  | { kind: 'drag'; from: Point; to: Point; held?: readonly Modifier[] }
  | { kind: 'wheel'; direction: Direction; notches: number }
  | { kind: 'action'; action: ElementAction }
  | { kind: 'close' };

/** With the names of the control and the window that it reached. */
export type Receipt = Input & { control: string; window: string };

/** A running program: what a test scripts, and afterwards asks what really happened. */
export class Application {
  readonly owner: Owner;
  readonly display: Display;
  readonly loop = new EventLoop();
  /** All input that it has taken, in order, whether or not that had an effect. */
  readonly received: Receipt[] = [];
  /** What came of it: a control's name with its new text, number or state, or with true for a press. */
  readonly events: [name: string, value: unknown][] = [];
  /** Runs after each piece of input has been handled. */
  onInput?: (receipt: Receipt) => void;
  /** How long it takes to get to each key or click. */
  inputDelayMs = 0;
  /** What the driver says of its toolkit. */
  pacing: Pacing = { ...NO_LAG };
  /** False leaves it with windows and no tree. */
  accessible = true;
  /** Its exit code or signal, once it has ended. */
  status: number | string | undefined;

  constructor(owner: Owner, display: Display) {
    this.owner = owner;
    this.display = display;
  }

  /** Topmost first. */
  get windows(): MemoryWindow[] {
    return this.display.windows.filter(({ owner }) => owner === this.owner);
  }

  /** A new window comes to the front and takes the focus, from whichever application had it. */
  open(spec: WindowSpec): MemoryWindow {
    const window = new MemoryWindow(this.owner, spec, this.received.length);
    this.display.raise(window);
    return window;
  }

  close(window: MemoryWindow): void {
    for (const dialog of this.windows.filter(({ spec }) => spec.modalFor === window)) this.close(dialog);
    this.display.remove(window);
  }

  /** The first control of that name, in the topmost window that has one. */
  control(name: string): Control {
    const control = this.windows.flatMap(({ controls }) => controls).find((one) => nameOf(one) === name);
    if (control) return control;
    throw new Error(`${this.owner.processName} has no control named "${name}"`);
  }

  /** Makes a change on the application's own thread after a while, and announces it. */
  after(ms: number, change: () => void): void {
    this.loop.setTimer(ms, () => this.loop.post(() => this.#announcing(change)));
  }

  /** It takes no input and answers nothing until the result is called. */
  freeze(): () => void {
    return this.loop.hold();
  }

  /** Freezes it for a while, as a slow handler does. */
  stall(ms: number): void {
    this.loop.setTimer(ms, this.freeze());
  }

  /** Ends it at once, with its windows and any input that it has not yet taken. */
  exit(status: number | string = 0): void {
    this.status ??= status;
    this.loop.end(exited(this.owner));
    for (const window of this.windows) this.display.remove(window);
    this.display.announce(this.owner.pid);
  }

  /** Queues what the window system sends. Its receiver is worked out only when its turn comes. */
  deliver(take: () => void): void {
    if (this.inputDelayMs > 0) this.loop.post(() => this.stall(this.inputDelayMs));
    this.loop.post(take);
  }

  /** Logs a piece of input, and has `handle` act on it. */
  receive(input: Input, window: MemoryWindow, control: Control, handle?: () => void): void {
    const receipt = { ...input, control: nameOf(control), window: window.root.name };
    this.received.push(receipt);
    this.#announcing(() => {
      handle?.();
      this.onInput?.(receipt);
    });
  }

  #announcing(change: () => void): void {
    change();
    this.display.announce(this.owner.pid);
  }
}
