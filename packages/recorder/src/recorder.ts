import type { Capture, HandInput, NativeWindow, Overlay } from '@terminator-kit/accessibility';
import { AutomationError, describeError, hasCode, Progress } from '@terminator-kit/core';
import { type Desktop, LAUNCH_TIMEOUT_MS, openApplication } from '@terminator-kit/desktop';
import { Addressee, isForDesktop } from './addressee.ts';
import type { Reading } from './machine/gestures.ts';
import { Machine } from './machine/machine.ts';
import type { Outcome } from './machine/outcomes.ts';
import { stepsOf, withoutOpenings } from './machine/script.ts';
import { Notes, type NoteOptions, type Summary } from './notes.ts';
import { PointedCells } from './pointed-cells.ts';
import { type Step, stepOf } from './steps.ts';
import { openStep, Subjects } from './subjects.ts';
import { Watcher } from './watcher.ts';

const DEFAULT_HOTKEY = 'F8';
const INPUT_POLL_MS = 10;
const WINDOW_POLL_MS = 40;
const SURVEY_MS = 250;
const IDLE_MS = 400;
const LOW_ENERGY_IDLE_MS = 3000;
const FIRST_READING_MS = 5000;
const LAST_READING_MS = 5000;
/** Until one is clicked, this many of the applications in front are read. */
const MOST_CANDIDATES = 5;
const MOST_STEPS = 1000;
const UNAIDED =
  'Wayland shows no program the input of another. Only fields, check boxes, drop-downs, sliders, tabs and list ' +
  'items are recorded; presses of buttons, menus, keys and the hotkey are not.';

export interface RecorderOptions extends NoteOptions {
  /** By process name. One that has no window is started. With none, the first that is clicked is recorded. */
  applications?: readonly string[];
  /** A program to start and record, and its arguments. */
  command?: readonly string[];
  hotkey?: string;
  scrolling?: boolean;
  lowEnergy?: boolean;
}

/** One recording of a person: it feeds their input and the applications' readings to the machine. */
export class Recorder {
  /** Resolves when it can record no more, though nobody has stopped it. */
  readonly broken: Promise<void>;
  readonly #desktop: Desktop;
  readonly #options: RecorderOptions;
  readonly #hotkey: `F${number}`;
  readonly #machine: Machine<Promise<Step>>;
  readonly #subjects: Subjects;
  readonly #addressee: Addressee;
  readonly #notes: Notes;
  readonly #cells: PointedCells;
  readonly #watchers = new Map<number, { watcher: Watcher; stop: AbortController; readFrom: number }>();
  readonly #ending = new AbortController();
  readonly #loops = new Set<Promise<void>>();
  #capture: Capture | undefined;
  #banner: Overlay | undefined;
  #isOn = false;
  /** Counts the drafts, so that a slow one does not replace a later one. */
  #turn = 0;
  #notedTurn = 0;
  #taking: Promise<unknown> = Promise.resolve();
  #break = (): void => undefined;
  #failure: string | undefined;
  #stopping: Promise<void> | undefined;

  private constructor(desktop: Desktop, options: RecorderOptions) {
    const { hotkey = DEFAULT_HOTKEY, scrolling } = options;
    if (!/^F(?:[1-9]|1\d|20)$/i.test(hotkey))
      throw new AutomationError(
        'InvalidArgument',
        `The hotkey must be one of F1 to F20, and not "${hotkey}"`,
      );
    [this.#desktop, this.#options, this.#hotkey] = [desktop, options, `F${Number(hotkey.slice(1))}`];
    this.#notes = new Notes(options);
    this.#cells = new PointedCells(desktop);
    this.#machine = new Machine({
      make: (outcome) => this.#make(outcome),
      hotkey: this.#hotkey,
      scrolling,
      missesPasswords: desktop.driver.capture?.missesPasswords,
      unaided: !desktop.driver.capture,
    });
    this.#subjects = new Subjects(desktop, options.applications ?? []);
    this.#addressee = new Addressee(desktop.driver.windows, this.#hotkey);
    this.broken = new Promise((resolve) => (this.#break = resolve));
  }

  /** Resolves once input is being recorded. */
  static async start(desktop: Desktop, options: RecorderOptions, progress: Progress): Promise<Recorder> {
    const recorder = new Recorder(desktop, options);
    try {
      await recorder.#begin(progress);
      return recorder;
    } catch (error) {
      await recorder.#halt();
      throw error;
    }
  }

  /** What is being recorded, and how to mark a check, as a sentence. */
  get status(): string {
    const names = new Set([...this.#subjects.recorded.values()].map(({ processName }) => processName));
    const what = names.size > 0 ? [...names].join(', ') : 'the first application that you click';
    return `Recording ${what}.${this.#desktop.driver.capture ? ` ${this.#hotkey} checks what the pointer is over.` : ''}`;
  }

  /** Waits for the last input's effect, and saves. If that fails it may be called again, with another path. */
  async stop(last: Parameters<Notes['finish']>[1] = {}): Promise<Summary> {
    await (this.#stopping ??= this.#windDown());
    const summary = this.#notes.finish(await Promise.all(stepsOf(this.#machine.draft())), last);
    return { ...summary, failure: this.#failure };
  }

  async #begin(progress: Progress): Promise<void> {
    const { driver } = this.#desktop;
    const { command = [], warn } = this.#options;
    if (!driver.capture && this.#subjects.undecided && command.length === 0)
      throw new AutomationError(
        'InvalidArgument',
        'Name the application to record: Wayland does not tell which is clicked',
      );
    if (!driver.capture) warn?.(UNAIDED);
    const commands = [
      ...(await this.#subjects.absent(progress)).map((name) => [name]),
      ...(command.length > 0 ? [command] : []),
    ];
    for (const [name = '', ...args] of commands) {
      const { app } = await openApplication(
        this.#desktop,
        name,
        args,
        LAUNCH_TIMEOUT_MS,
        progress,
        (launched) => this.#subjects.addLaunch(launched),
      );
      this.#subjects.addOpen(app.owner);
      this.#machine.feed({ kind: 'step', step: Promise.resolve(openStep(name, args)) });
    }
    this.#addressee.look();
    this.#survey();
    const until = performance.now() + FIRST_READING_MS;
    await progress.poll(INPUT_POLL_MS, () => performance.now() > until || this.#hasReadSince(0));
    this.#capture = await driver.capture?.start(this.#hotkey, progress);
    this.#showBanner();
    this.#options.say?.(this.status);
    this.#isOn = true;
    this.#loop(this.#ending.signal, (running) => this.#listen(running));
  }

  #make(outcome: Outcome): Promise<Step> {
    const step = Progress.run({}, (progress) =>
      stepOf(outcome, this.#desktop, this.#cells, this.#options.registry, progress),
    );
    // The machine may drop it unread.
    step.catch(() => undefined);
    return step;
  }

  #showBanner(): void {
    try {
      this.#banner?.close();
      this.#banner = this.#desktop.driver.overlays.showBanner(this.status);
    } catch (error) {
      if (!hasCode(error, 'UnsupportedOperation', 'MissingDependency')) throw error;
      this.#options.warn?.(`Nothing on screen shows that recording is on: ${error.message}`);
    }
  }

  /** Runs in the background until the signal. A failure ends the recording, and keeps what it has. */
  #loop(signal: AbortSignal, work: (progress: Progress) => Promise<void>): void {
    const running = Progress.run({ signal }, work)
      .catch((error: unknown) => {
        if (!signal.aborted) this.#fail(describeError(error));
      })
      .finally(() => this.#loops.delete(running));
    this.#loops.add(running);
  }

  #fail(reason: string): void {
    this.#failure ??= reason;
    this.#stopping ??= this.#halt();
    this.#break();
  }

  async #listen(progress: Progress): Promise<void> {
    for (let [lookedAt, surveyedAt] = [0, 0]; ; await progress.sleep(INPUT_POLL_MS)) {
      const now = performance.now();
      const looks = now - lookedAt >= WINDOW_POLL_MS;
      await this.#take(looks, progress);
      if (looks) lookedAt = now;
      if (now - surveyedAt < SURVEY_MS) continue;
      surveyedAt = now;
      this.#survey();
    }
  }

  /** Feeds the input so far to the machine. Calls take turns, so that it stays in order. */
  #take(looks: boolean, progress: Progress): Promise<void> {
    const taken = this.#taking.then(async () => {
      const inputs = (await this.#capture?.take(progress)) ?? [];
      const now = performance.now();
      if (looks || inputs.length > 0) this.#addressee.look();
      for (const { ageMs, ...input } of inputs) this.#touch(input, now - ageMs);
    });
    this.#taking = taken.catch(() => undefined);
    return taken;
  }

  #touch(input: HandInput, time: number): void {
    if (input.kind === 'key' && isForDesktop(input.stroke, this.#desktop.driver.shortcutModifier))
      return this.#machine.feed({ kind: 'elsewhere' });
    const window = this.#addressee.of(input, time);
    if (input.kind === 'button' && !input.down) {
      const own = window && this.#subjects.recorded.has(window.pid) ? window : undefined;
      if (own) this.#noteInput(own, input);
      return this.#machine.feed({ kind: 'release', time, button: input.button, at: input.at, window: own });
    }
    const { status } = this;
    const admitted =
      window &&
      !this.#subjects.isForUs(window, input) &&
      this.#subjects.admit(window, this.#addressee.windows, input.kind === 'button');
    if (!window || !admitted) {
      const hadPopup = [...this.#subjects.recorded.keys()].some((pid) => this.#addressee.hadPopup(pid, time));
      return this.#machine.feed({ kind: 'elsewhere', dismisses: input.kind === 'button' && hadPopup });
    }
    if (admitted.opening) this.#machine.feed({ kind: 'step', step: Promise.resolve(admitted.opening) });
    if (this.status !== status) {
      this.#showBanner();
      this.#options.say?.(this.status);
    }
    this.#noteInput(window, input);
    this.#machine.feed({
      kind: 'touch',
      input,
      time,
      pid: window.pid,
      window,
      popupShows: this.#addressee.hadPopup(window.pid, time),
    });
  }

  #noteInput(window: NativeWindow, input: HandInput): void {
    const watcher = this.#watch(window.pid);
    watcher.noteInput(window.handle);
    if (input.kind === 'button') this.#cells.ask(watcher.latest, window, input.at);
  }

  /** Starts reading each application that may be given the next click, and stops reading the rest. */
  #survey(): void {
    const { windows } = this.#addressee;
    const subjects = this.#subjects;
    const pids = [
      ...new Set(windows.filter((window) => subjects.mayBe(window, windows)).map(({ pid }) => pid)),
    ];
    const wanted = [
      ...subjects.recorded.keys(),
      ...(subjects.undecided ? pids.slice(0, MOST_CANDIDATES) : pids),
    ];
    for (const pid of wanted) this.#watch(pid);
    for (const [pid, { stop }] of this.#watchers) {
      if (wanted.includes(pid)) continue;
      stop.abort();
      this.#watchers.delete(pid);
    }
  }

  #watch(pid: number): Watcher {
    const known = this.#watchers.get(pid);
    if (known) return known.watcher;
    const watched = { watcher: new Watcher(this.#desktop, pid), stop: new AbortController(), readFrom: 0 };
    this.#watchers.set(pid, watched);
    this.#loop(AbortSignal.any([this.#ending.signal, watched.stop.signal]), async (progress) => {
      for (;;) {
        const began = performance.now();
        const reading = await watched.watcher.read(progress);
        if (reading) await this.#note(reading, progress);
        watched.readFrom = began;
        await watched.watcher.rest(
          performance.now() - began,
          this.#options.lowEnergy ? LOW_ENERGY_IDLE_MS : IDLE_MS,
          progress,
        );
      }
    });
    return watched.watcher;
  }

  #hasReadSince(time: number): boolean {
    return [...this.#watchers.values()].every(({ readFrom }) => readFrom > time);
  }

  async #note(reading: Reading, progress: Progress): Promise<void> {
    // Input from before the reading ended must be ahead of it, or the reading would pass for one from before the press.
    await this.#take(false, progress);
    this.#machine.feed({ kind: 'reading', reading });
    if (!this.#subjects.recorded.has(reading.app.owner.pid) || !this.#isOn) return;
    const draft = this.#machine.draft();
    const rested = this.#machine.isAtRest();
    const firm = withoutOpenings(rested ? draft : this.#machine.settled());
    const turn = ++this.#turn;
    // A step may wait for OCR, and the next press needs a reading meanwhile.
    this.#loop(this.#ending.signal, async () => {
      const [steps = [], told = []] = await Promise.all(
        [draft, firm].map((part) => Promise.all(stepsOf(part))),
      );
      if (turn < this.#notedTurn) return;
      this.#notedTurn = turn;
      this.#notes.update(steps, told, rested);
    });
    if ((draft?.length ?? 0) >= MOST_STEPS) this.#fail(`A recording holds up to ${MOST_STEPS} steps`);
  }

  async #windDown(): Promise<void> {
    await Progress.run({ timeoutMs: LAST_READING_MS }, async (progress) => {
      await this.#take(false, progress);
      const capture = this.#capture;
      this.#capture = undefined;
      await capture?.close();
      const stoppedAt = performance.now();
      // Where no input is seen, only a new reading shows that none came at the last moment.
      const isRead = (): boolean =>
        capture ? !this.#machine.awaitsReading() : this.#hasReadSince(stoppedAt);
      await progress.poll(INPUT_POLL_MS, () => this.#failure !== undefined || isRead());
    }).catch((error: unknown) =>
      this.#options.warn?.(`The effect of the last input was not read: ${describeError(error)}`),
    );
    await this.#halt();
  }

  async #halt(): Promise<void> {
    this.#ending.abort();
    await Promise.all(this.#loops);
    // A display that has gone has nothing left to close.
    await Promise.allSettled([this.#capture, this.#banner].map(async (open) => open?.close()));
  }
}
