import type { NativeWindow } from '@terminator-kit/accessibility';
import type { AppView, Element } from '@terminator-kit/desktop';
import {
  deedOf,
  extend,
  type Gesture,
  isSettled,
  type Reading,
  release,
  type Release,
  snapshotsBefore,
  type Touch,
} from './gestures.ts';
import { judge } from './judge.ts';
import type { Outcome } from './outcomes.ts';
import { firmPart, type Script, withEntry, withOutcome, withoutOpenings } from './script.ts';
import { enteredPasswords, unaidedOutcomes } from './unaided.ts';

/** Gestures that wait for a reading. Past this many, as when the application hangs, the oldest is judged without. */
const MOST_WAITING = 200;
/** A pause in typing after which the text is taken to be finished. */
const TYPING_REST_MS = 1200;
const REST_MS = 250;
const PATIENCE_MS = 3000;

/** What the machine is told, in the order in which it happened. A reading happens when it ends. */
export type Happening<Step> =
  | ({ kind: 'touch' } & Touch)
  | ({ kind: 'release' } & Release)
  /** Input to an application that is not recorded. A press there closes a menu that a recorded one has open. */
  | { kind: 'elsewhere'; dismisses?: boolean }
  | { kind: 'reading'; reading: Reading }
  /** A step that no input stands for. */
  | { kind: 'step'; step: Step };

export interface Rules<Step> {
  make(outcome: Outcome): Step;
  hotkey: string;
  scrolling?: boolean;
  /** No input will be seen, so outcomes come from the differences between readings. */
  unaided?: boolean;
  /** Keys for a password field are not seen, so one that gets the focus is taken to be typed into. */
  missesPasswords?: boolean;
}

type Waiting<Step> = Gesture | { step: Step } | { outcome: Outcome } | { dismisses: true };

/**
 * Turns raw input and readings into steps. It has no clock and does no I/O: the same happenings always give the
 * same steps. Each takes time that does not grow with the length of the recording.
 */
export class Machine<Step> {
  readonly #rules: Rules<Step>;
  readonly #readings = new Map<number, Reading>();
  readonly #readingsBefore = new Map<number, Reading | undefined>();
  readonly #previous = new Map<number, Gesture['previous']>();
  readonly #waiting: Waiting<Step>[] = [];
  /** The latest gesture, until other input comes. */
  #open: Gesture | undefined;
  #script: Script<Step> | undefined;
  #focus: Element | undefined;
  #unaidedAt = -Infinity;
  /** Fields that have hidden their text. A button beside one may show it. */
  readonly #passwords = new Set<string>();

  constructor(rules: Rules<Step>) {
    this.#rules = rules;
  }

  feed(happening: Happening<Step>): void {
    if (happening.kind === 'reading') this.#read(happening.reading);
    else if (happening.kind === 'touch') this.#touch(happening);
    else if (happening.kind === 'release') this.#release(happening);
    else if (happening.kind === 'step') this.#waiting.push(happening);
    else {
      this.#close();
      if (happening.dismisses) this.#waiting.push({ dismisses: true });
    }
    for (let first; (first = this.#waiting[0]); this.#waiting.shift()) {
      if (this.#waiting.length <= MOST_WAITING && 'deed' in first && !this.#isClear(first)) break;
      ({ script: this.#script, focus: this.#focus } = this.#apply(this.#script, this.#focus, first));
    }
  }

  /** All the steps, with the latest input judged by what is known so far. */
  draft(): Script<Step> | undefined {
    let state = { script: this.#script, focus: this.#focus };
    for (const waiting of this.#waiting) state = this.#apply(state.script, state.focus, waiting);
    return firmPart(state.script);
  }

  /** The steps of the input that has been judged for good. */
  settled(): Script<Step> | undefined {
    return this.#rules.unaided ? undefined : firmPart(this.#script);
  }

  /** Whether the person has paused, and all that they did has been read. */
  isAtRest(): boolean {
    const open = this.#open;
    if (this.#rules.unaided)
      return [...this.#readings.values()].some(({ from }) => from > this.#unaidedAt + TYPING_REST_MS);
    const restMs = open?.deed.kind === 'typing' ? TYPING_REST_MS : REST_MS;
    return (!open || (open.after?.from ?? -Infinity) >= open.end + restMs) && !this.awaitsReading();
  }

  /** Whether some input's effect has yet to be read. */
  awaitsReading(): boolean {
    return this.#waiting.some((one) => 'deed' in one && (one.inDoubt || !isSettled(one.after, one.end)));
  }

  /** A busy application's tree may trail by more than it usually does, so text that has not shown is waited for. */
  #isClear(gesture: Gesture): boolean {
    const { next, after, end, deed } = gesture;
    if (!next || !isSettled(after, end)) return false;
    const mayWait = deed.kind === 'typing' && (after?.from ?? 0) < end + PATIENCE_MS;
    gesture.inDoubt = mayWait && judge(gesture, this.#focus).outcomes.some(({ warning }) => warning);
    return !gesture.inDoubt;
  }

  #apply(
    script: Script<Step> | undefined,
    expected: Element | undefined,
    waiting: Waiting<Step>,
  ): { script: Script<Step> | undefined; focus: Element | undefined } {
    if ('step' in waiting)
      return { script: withEntry(firmPart(script), { step: waiting.step }), focus: undefined };
    if ('dismisses' in waiting) return { script: withoutOpenings(script), focus: expected };
    if ('outcome' in waiting) return { script: this.#add(script, [waiting.outcome]), focus: undefined };
    const { outcomes, focus } = judge(waiting, expected);
    return {
      script: this.#add(
        script,
        outcomes.map((outcome) => ({
          ...outcome,
          later: laterView(waiting),
          snapshots: snapshotsBefore(waiting),
        })),
      ),
      focus,
    };
  }

  #add(script: Script<Step> | undefined, outcomes: Outcome[]): Script<Step> | undefined {
    const { make, scrolling } = this.#rules;
    return outcomes
      .filter(({ kind }) => scrolling || kind !== 'scroll')
      .reduce((earlier, outcome) => withOutcome(earlier, outcome, make), script);
  }

  #close(): void {
    if (this.#open) this.#open.next = {};
    this.#open = undefined;
  }

  /** A key may have come while the button was down. */
  #release(happening: Release): void {
    const gesture = this.#waiting.findLast((one) => 'deed' in one && one.deed.kind === 'click');
    if (!gesture || !('deed' in gesture)) return;
    release(gesture, happening);
    if (gesture === this.#open)
      this.#previous.set(gesture.pid, { deed: gesture.deed, window: gesture.window, end: gesture.end });
  }

  #touch(touch: Touch): void {
    const { pid, time, window, input, popupShows } = touch;
    const open = this.#open;
    if (open?.pid === pid && extend(open, touch)) {
      this.#previous.set(pid, { deed: open.deed, window, end: time });
      return;
    }
    const deed = deedOf(touch, open, this.#rules.hotkey);
    this.#close();
    // After a mark, or input elsewhere, what an application shows is still the work of its last gesture.
    for (const one of this.#waiting) {
      if (!('deed' in one) || one.pid !== pid || !one.next || deed.kind === 'mark') continue;
      if (!one.next.deed) one.next = { deed, window };
      if (one.inDoubt || !isSettled(one.after, one.end)) one.overtaken.push(deed);
    }
    const [before, previous] = [this.#readings.get(pid), this.#previous.get(pid)];
    const unread = this.#waiting.flatMap((one) =>
      'deed' in one && !isSettled(before, one.end) ? { deed: one.deed, at: one.at } : [],
    );
    this.#open = {
      deed,
      pid,
      window,
      popupShows,
      unread,
      overtaken: [],
      at: input.at,
      start: time,
      end: time,
      before,
      previous,
    };
    this.#waiting.push(this.#open);
    if (deed.kind !== 'mark') this.#previous.set(pid, { deed, window, end: time });
  }

  #read(reading: Reading): void {
    const { pid } = reading.app.owner;
    for (const node of reading.app.nodes) {
      if (node.password) this.#passwords.add(node.ref);
      else if (this.#passwords.has(node.ref)) Object.assign(node, { password: true, value: undefined });
    }
    const [earlier, last] = [this.#readingsBefore.get(pid), this.#readings.get(pid)];
    this.#readings.set(pid, reading);
    if (this.#rules.unaided) this.#readingsBefore.set(pid, last);
    const outcomes = this.#rules.unaided && last ? unaidedOutcomes(earlier?.app, last.app, reading.app) : [];
    if (outcomes.length > 0)
      [this.#script, this.#unaidedAt] = [this.#add(this.#script, outcomes), reading.to];
    if (this.#rules.missesPasswords)
      for (const outcome of enteredPasswords(last?.app, reading.app)) this.#waiting.push({ outcome });
    for (const gesture of this.#waiting) {
      if (!('deed' in gesture) || gesture.pid !== pid) continue;
      gesture.early ??= reading;
      if (gesture.deed.kind === 'click' && gesture.deed.held) gesture.held = reading;
      const isOwn = !gesture.next?.deed && (!gesture.next || !isSettled(gesture.own, gesture.end));
      if (isOwn && reading.from >= gesture.start) gesture.own = reading;
      if (reading.from >= gesture.end && (isOwn || gesture.inDoubt || !isSettled(gesture.after, gesture.end)))
        gesture.after = reading;
    }
  }
}

/** None where the next input went to a window that the reading lacks, which the gesture may have opened. */
function laterView({ after, next, window, before }: Gesture): AppView | undefined {
  const isRead = (reading: Reading | undefined, { handle, popup }: NativeWindow): boolean =>
    popup || reading?.app.windows.some(({ native }) => native?.handle === handle) === true;
  return isRead(before, window) && (!next?.window || isRead(after, next.window)) ? after?.app : undefined;
}
