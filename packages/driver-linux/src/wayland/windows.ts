import {
  containsPoint,
  type NativeWindow,
  type Point,
  type Rect,
  sameRect,
  type UiNode,
  type WindowCommand,
  type WindowPort,
} from '@terminator-kit/accessibility';
import { AutomationError, hasCode, Progress } from '@terminator-kit/core';
import type { Application } from '../atspi/application.ts';
import type { Natives, PlacedWindow, ReportedWindow } from '../atspi/pairing.ts';
import type { Registry } from '../atspi/registry.ts';
import { readWindows } from '../atspi/windows.ts';
import type { Backend } from './backend.ts';
import type { Outputs } from './outputs.ts';
import { ReportedWindows } from './reported-windows.ts';
import type { WaylandClient } from './transport/client.ts';

/** A compositor holds input back until its next frame. */
const DELIVERY_MS = 20;
const ANSWER_MS = 1000;
const SILENCE_MS = 2000;
const MEASURE_MS = 40_000;
const FOLLOW_MS = 10_000;
/** How long a window is given to hear that it has the focus. */
const FOCUS_MS = 1000;
const COMMAND_PATIENCE_MS = 3000;
/** mutter's own switching comes back to a modal dialog every time. */
const MAX_FUTILE_SWITCHES = 4;

/** The window port of a Wayland desktop. */
export class WaylandWindows implements WindowPort {
  /** For the tree, whose readings keep this list up to date. */
  readonly natives: Natives;
  readonly locate: WindowPort['locate'];
  readonly #backend: Backend;
  readonly #client: WaylandClient;
  readonly #registry: Registry;
  readonly #reported: ReportedWindows;
  /** Those being read again, and whether they have announced more since. */
  readonly #announced = new Map<Application | undefined, boolean>();
  /** After each, the window is pictured anew. */
  #misfits = 0;

  constructor(backend: Backend, client: WaylandClient, outputs: Outputs, registry: Registry) {
    this.#backend = backend;
    this.#client = client;
    this.#registry = registry;
    this.#reported = new ReportedWindows(backend, outputs);
    this.natives = Object.assign(() => this.list(), {
      adopt: (application: Application, windows: readonly ReportedWindow[]): Map<UiNode, PlacedWindow> =>
        this.#reported.adopt(application, windows),
    });
    this.locate = backend.measure && ((handle, progress) => this.#locate(handle, progress));
    registry.onWindowChange = (application) => void this.#follow(application);
  }

  /** Asks every application that answers for its windows. */
  async survey(progress: Progress): Promise<void> {
    const applications = await this.#registry.refresh(progress);
    this.#reported.keep(applications);
    const ask = async (application: Application): Promise<void> => {
      // It is busy, or still starting.
      if (!(await this.#answers(application, ANSWER_MS, progress))) void this.#follow(application);
    };
    await Promise.all(applications.filter(({ silenceMs }) => silenceMs < ANSWER_MS).map(ask));
  }

  list(): NativeWindow[] {
    return this.#reported.list();
  }

  at(point: Point): NativeWindow | undefined {
    const showing = this.list().filter(({ minimized, onOtherWorkspace }) => !minimized && !onOtherWorkspace);
    if (this.#backend.listWindows) return showing.find(({ frame }) => containsPoint(frame, point));
    // Only the focused window is sure to be above the rest, and a dialog of its own stays above even that.
    const active = showing.find((window) => window.active);
    if (!active || !containsPoint(active.frame, point)) return undefined;
    const isDialog = ({ handle }: NativeWindow): boolean => this.#reported.entryOf(handle)?.dialog === true;
    const mayCover = (other: NativeWindow): boolean =>
      other.pid === active.pid &&
      !other.popup &&
      isDialog(other) &&
      (other.unplaced === true || containsPoint(other.frame, point));
    return (isDialog(active) ? undefined : showing.find(mayCover)) ?? active;
  }

  /** No client can ping another, so this is two answers from the application after the compositor's own. */
  async drain(handle: number, progress: Progress): Promise<void> {
    this.#client.sync();
    await progress.sleep(DELIVERY_MS);
    this.#client.sync();
    const application = this.#reported.entryOf(handle)?.application;
    if (application) await this.#reread(application, progress);
    else await progress.sleep(DELIVERY_MS);
  }

  async #locate(handle: number, progress: Progress): Promise<boolean> {
    const entry = this.#reported.entryOf(handle);
    const { measure } = this.#backend;
    if (
      !entry?.active ||
      !measure ||
      !(await this.#answers(entry.application, SILENCE_MS, progress)) ||
      !entry.active
    )
      return false;
    const before = this.#find(handle);
    const { width, height } = entry.extents;
    const key = `${handle} ${width}x${height} ${entry.activeAt} ${this.#misfits}`;
    // A dialog that opens meanwhile takes the focus, and the measurement may then never end.
    const unfocused = new AbortController();
    const watch = setInterval(() => entry.active || unfocused.abort(), DELIVERY_MS);
    const limit = {
      timeoutMs: MEASURE_MS,
      what: `Measuring the place of "${entry.title}"`,
      signal: unfocused.signal,
    };
    const surface = await progress
      .within(limit, (limited) => measure(key, width, limited))
      .catch((error: unknown) => {
        progress.throwIfEnded();
        if (!unfocused.signal.aborted) throw error;
        return undefined;
      })
      .finally(() => clearInterval(watch));
    // Had the focus moved meanwhile, this would be the place of another window. A frozen one cannot say.
    if (!(await this.#answers(entry.application, SILENCE_MS, progress))) return false;
    entry.surface =
      entry.active && entry.extents.width === width && entry.extents.height === height ? surface : undefined;
    const after = this.list().find((window) => window.handle === handle);
    if (after?.unplaced) this.#misfits++;
    return !sameRect(before.bounds, after?.bounds);
  }

  async command(handle: number, command: WindowCommand, progress: Progress): Promise<void> {
    const backend = this.#backend;
    if (this.#find(handle).popup && command === 'activate') return;
    const reached = async (test: (window: NativeWindow) => boolean, patienceMs: number): Promise<boolean> => {
      for (const giveUpAt = performance.now() + patienceMs; ;) {
        const isLast = performance.now() > giveUpAt;
        await this.drain(handle, progress);
        if (test(this.#find(handle)) || isLast) return test(this.#find(handle));
      }
    };
    // The wait ends early once the focus is seen to have gone to yet another window.
    let holder: NativeWindow | undefined;
    let futile = 0;
    const isActive = async (): Promise<boolean> => {
      const left = holder?.handle;
      await reached((window) => {
        holder = this.list().find(({ active }) => active);
        return this.#hasFocus(window) || (holder !== undefined && holder.handle !== left);
      }, FOCUS_MS);
      const wanted = this.#find(handle);
      if (this.#hasFocus(wanted)) return true;
      futile = holder?.modal && holder.handle === left ? futile + 1 : 0;
      if (futile < MAX_FUTILE_SWITCHES) return false;
      throw new AutomationError(
        'NoEffect',
        `The dialog "${holder?.title}" keeps the focus from "${wanted.title}"`,
        {
          hint: 'Answer or close that dialog first.',
        },
      );
    };
    if (!backend.command) {
      if (command === 'activate' && (await reached((window) => this.#hasFocus(window), FOCUS_MS))) return;
      throw new AutomationError(
        'UnsupportedOperation',
        `This Wayland desktop lets no program ${command} a window`,
        {
          hint: "Do it by hand, or use invoke_element, set_value and the window's own buttons.",
        },
      );
    }
    const window = this.#find(handle);
    const size = this.#reported.entryOf(handle)?.extents;
    await backend.command(window, command, isActive, progress);
    if (command === 'close') return;
    const entry = this.#reported.entryOf(handle);
    if (!backend.listWindows && entry) {
      if (command === 'minimize')
        entry.minimized = await reached(({ active }) => !active, COMMAND_PATIENCE_MS);
      else if (command !== 'activate' && window.maximized !== (command === 'maximize'))
        await reached(() => !sameRect(size, entry.extents), COMMAND_PATIENCE_MS);
      await this.#locate(handle, progress);
    }
    const tests: Record<typeof command, (now: NativeWindow) => boolean> = {
      activate: (now) => this.#hasFocus(now),
      minimize: ({ minimized }) => minimized,
      maximize: ({ maximized }) => maximized,
      unmaximize: ({ maximized }) => !maximized,
    };
    if (!(await reached(tests[command], COMMAND_PATIENCE_MS)))
      throw new AutomationError('NoEffect', `The compositor did not ${command} "${window.title}"`);
  }

  async place(handle: number, frame: Rect, progress: Progress): Promise<void> {
    progress.throwIfEnded();
    if (this.#backend.place) return this.#backend.place(this.#find(handle), frame);
    throw new AutomationError(
      'UnsupportedOperation',
      'This Wayland desktop lets no program move or resize a window',
      {
        hint: 'Drag its title bar or its edge with mouse_drag.',
      },
    );
  }

  /** Reads again after each announcement, one reading at a time. */
  async #follow(application: Application | undefined): Promise<void> {
    const isUnderWay = this.#announced.has(application);
    this.#announced.set(application, true);
    if (isUnderWay) return;
    while (this.#announced.get(application)) {
      this.#announced.set(application, false);
      await Progress.run({ timeoutMs: FOLLOW_MS }, (progress) =>
        application ? this.#reread(application, progress) : this.survey(progress),
      )
        // The next call meets the same fault, and reports it.
        .catch(() => undefined);
    }
    this.#announced.delete(application);
  }

  /** A window's modal dialog takes the focus in its place. */
  #hasFocus({ active, pid }: NativeWindow): boolean {
    return active || this.list().some((other) => other.active && other.modal && other.pid === pid);
  }

  #find(handle: number): NativeWindow {
    const window = this.list().find((other) => other.handle === handle);
    if (window) return window;
    throw new AutomationError('WindowNotFound', 'The window has closed');
  }

  async #answers(application: Application, timeoutMs: number, progress: Progress): Promise<boolean> {
    try {
      await progress.within({ timeoutMs }, (limited) => this.#reread(application, limited));
      return true;
    } catch {
      progress.throwIfEnded();
      return false;
    }
  }

  async #reread(application: Application, progress: Progress): Promise<void> {
    try {
      await application.use(progress, (caller) => readWindows(caller, this.natives));
    } catch (error) {
      if (hasCode(error, 'WindowNotFound')) this.#reported.adopt(application, []);
      else if (!hasCode(error, 'ElementDetached')) throw error;
    }
  }
}
