import type {
  Direction,
  HandInput,
  KeyStroke,
  Modifier,
  MouseButton,
  NativeWindow,
  Point,
} from '@terminator-kit/accessibility';
import type { AppView, Snapshot } from '@terminator-kit/desktop';

const DOUBLE_CLICK_MS = 500;
/** A hand moves the pointer this far without meaning to. */
const SLACK_PIXELS = 5;
/** A longer run is judged in parts, so that judging it again after each reading stays cheap. */
const LONGEST_RUN = 400;
const CARET_KEYS = ['Backspace', 'Delete', 'Left', 'Right', 'Home', 'End', 'Insert'];
const EDITING_SHORTCUTS = ['a', 'v', 'x', 'y', 'z'];

/** One look at an application, with the bounds and values of what shows. */
export interface Reading {
  app: AppView;
  /** It shows nothing that came after `to`, and all that came `lagMs` before `from`. */
  from: number;
  to: number;
  lagMs: number;
  /** Of its windows that have no tree. */
  snapshots?: readonly Snapshot[];
}

/** A point, and the window that lay there, as it then was. */
export interface Place {
  at: Point;
  window: NativeWindow;
}

export interface Click {
  kind: 'click';
  button: MouseButton;
  modifiers: readonly Modifier[];
  /** 2 for the second click of a double one. */
  count: number;
  held: boolean;
  draggedTo?: Place;
}

export type Deed =
  | Click
  | { kind: 'typing'; strokes: KeyStroke[]; times: number[] }
  | { kind: 'key'; stroke: KeyStroke }
  | { kind: 'wheel'; direction: Direction; notches: number }
  | { kind: 'mark' };

/** Some input that belongs together, and the readings around it. */
export interface Gesture<D extends Deed = Deed> extends Place {
  deed: D;
  pid: number;
  popupShows?: boolean;
  start: number;
  end: number;
  /** What the application was given last, in which window, and when that ended. */
  previous?: Pick<Gesture, 'deed' | 'window' | 'end'>;
  /** The earlier input that `before` may not show. */
  unread: Pick<Gesture, 'deed' | 'at'>[];
  /** The later input that `after` may show. */
  overtaken: Deed[];
  /** Set once other input has come. `deed` is the next that this application was given. */
  next?: { deed?: Deed; window?: NativeWindow };
  /** The last reading that ended before it began, and the first that did not. */
  before?: Reading;
  early?: Reading;
  /** The last that ended while its button was down. */
  held?: Reading;
  /** The last reading between its start and the next input. It shows no later gesture's work. */
  own?: Reading;
  /** One that shows all of its effect, and perhaps more. */
  after?: Reading;
  /** A later `after` may still show what this one lacks. */
  inDoubt?: boolean;
}

export interface Release {
  time: number;
  button: MouseButton;
  at: Point;
  /** Absent where the pointer is over nothing that is recorded. */
  window?: NativeWindow;
}

/** A press, a key or a turn of the wheel in a recorded application. */
export interface Touch {
  time: number;
  input: HandInput;
  pid: number;
  window: NativeWindow;
  /** The application had a popup open. */
  popupShows?: boolean;
}

const isNear = (a: Point, b: Point): boolean => Math.hypot(a.x - b.x, a.y - b.y) <= SLACK_PIXELS;

export function isShortcut({ modifiers }: KeyStroke): boolean {
  return modifiers.some((held) => held !== 'Shift');
}

/** Whether, in a field, the key would only change the text or the place in it. */
export function edits(stroke: KeyStroke): boolean {
  if (!isShortcut(stroke)) return 'character' in stroke || CARET_KEYS.includes(stroke.key);
  if (stroke.modifiers.includes('Alt')) return false;
  return 'key' in stroke ? CARET_KEYS.includes(stroke.key) : EDITING_SHORTCUTS.includes(stroke.character);
}

/** Adds input to the gesture that it carries on, if it does. */
export function extend(gesture: Gesture, { input, time, window }: Touch): boolean {
  const { deed } = gesture;
  const sameWindow = window.handle === gesture.window.handle;
  if (input.kind === 'key' && deed.kind === 'typing') {
    if (!sameWindow || !edits(input.stroke) || deed.strokes.length >= LONGEST_RUN) return false;
    deed.strokes.push(input.stroke);
    deed.times.push(time);
  } else if (input.kind === 'wheel' && deed.kind === 'wheel') {
    if (!sameWindow || input.direction !== deed.direction) return false;
    deed.notches++;
  } else return false;
  gesture.end = time;
  return true;
}

/** Ends a click, which is a drag if the pointer has moved. */
export function release(gesture: Gesture, { button, at, time, window = gesture.window }: Release): void {
  const { deed } = gesture;
  if (deed.kind !== 'click' || !deed.held || deed.button !== button) return;
  deed.held = false;
  if (!isNear(at, gesture.at)) deed.draggedTo = { at, window };
  gesture.end = time;
}

/** What input begins. */
export function deedOf({ input, time }: Touch, last: Gesture | undefined, hotkey: string): Deed {
  if (input.kind === 'wheel') return { kind: 'wheel', direction: input.direction, notches: 1 };
  if (input.kind === 'key') {
    const { stroke } = input;
    if ('key' in stroke && stroke.key === hotkey && stroke.modifiers.length === 0) return { kind: 'mark' };
    return edits(stroke) ? { kind: 'typing', strokes: [stroke], times: [time] } : { kind: 'key', stroke };
  }
  const { button, modifiers, at } = input;
  const repeats =
    last?.deed.kind === 'click' &&
    last.deed.button === button &&
    time - last.start <= DOUBLE_CLICK_MS &&
    isNear(at, last.at);
  const count = repeats && last.deed.kind === 'click' ? last.deed.count + 1 : 1;
  return { kind: 'click', button, modifiers, count, held: true };
}

/** Whether the reading is sure to show what was done up to `time`. */
export function isSettled(reading: Reading | undefined, time: number | undefined): boolean {
  return reading !== undefined && reading.from >= (time ?? -Infinity) + reading.lagMs;
}

/** Whether the reading before a gesture began after the gesture before it. */
export function isFresh({ before, previous }: Gesture): boolean {
  return before !== undefined && before.from >= (previous?.end ?? -Infinity);
}

/** The pictures that show what the person aimed at. Earlier input that they miss may have put other text there. */
export function snapshotsBefore(gesture: Gesture): Reading['snapshots'] {
  const { before, previous, deed, window } = gesture;
  const holds =
    isFresh(gesture) || previous?.deed.kind === 'typing' || (deed.kind === 'click' && deed.count > 1);
  return holds && before?.snapshots?.some((one) => one.window.handle === window.handle)
    ? before.snapshots
    : undefined;
}
