import { AutomationError, systemCode } from '@terminator-kit/core';
import { ProcessTree } from '@terminator-kit/win32';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import { endFamilies, GRACE_MS, isFamilyRunning, KILL_MS, send } from './family/ending.ts';
import type { Family } from './family/family.ts';
import { LINEAGE, lineageOf, newMark } from './family/marks.ts';
import { releaseGroup, spawnInForeground } from './foreground.ts';
import { identifyChild, ownIdentity } from './identity.ts';
import { type MarkedOptions, spawnMarked } from './spawn.ts';
import { StandingOrder } from './watchdog.ts';

const TELL_LEADER_MS = 20;

/** Stores a family where a later process can find it, should the watchdog die too. Gives the undo. */
export type Track = (family: Family) => () => void;

export interface StartOptions extends Omit<MarkedOptions, 'mark' | 'detached'> {
  /** Between SIGTERM and SIGKILL. */
  graceMs?: number;
  /** For a program that ends by itself once we are gone: how long it has for that. */
  patienceMs?: number;
  /** `shared` leaves it in our own group, as a pager needs. `foreground` hands it the terminal until it ends. */
  terminal?: 'shared' | 'foreground';
  /** Neither our death nor the end of a command around us ends it. */
  independent?: boolean;
  /** What it leaves behind stays ours after it has exited, until `end` or `letGo` is called. */
  keepsLeftovers?: boolean;
  track?: Track;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** As a shell gives it: the code, or 128 and the signal's number. */
  status: number;
}

/**
 * A running program and all that it starts. Until it exits, `end` or the death of this process ends them all.
 * What it leaves in the background is then let go.
 */
export class Supervised {
  readonly child: ChildProcess;
  /** Rejects if the program could not be started. */
  readonly started: Promise<void>;
  /** Rejects like `started`. */
  readonly exited: Promise<Exit>;
  readonly #options: StartOptions;
  readonly #order = new StandingOrder();
  #family: Family & { mark: string };
  #tree: ProcessTree | undefined;
  #untrack: (() => void) | undefined;
  #telling: NodeJS.Timeout | undefined;
  #endings = 0;
  #hasGroup = true;

  constructor(program: string, args: readonly string[], options: StartOptions) {
    const { terminal, independent = false, patienceMs } = options;
    const onWindows = process.platform === 'win32';
    // Windows has no job control: every program on a console may read it.
    const gated = terminal === 'foreground' && !onWindows;
    const mark = newMark(independent);
    const startedAt = performance.now();
    this.#options = options;
    this.#family = { mark, patienceMs, supervisor: process.pid };
    // The watchdog hears of the mark first, so that the program never runs unwatched.
    this.#watch();
    // This loads the Windows API, which would otherwise take long enough for the program's children to slip away.
    if (onWindows) ownIdentity();
    try {
      // Detached on Windows means no console: PowerShell then does nothing, and other programs open a window.
      const detached = !terminal && (!onWindows || independent);
      this.child = gated
        ? spawnInForeground([program, ...args], { ...options, mark })
        : spawnMarked(program, args, { windowsHide: !terminal, ...options, mark, detached });
    } catch (error) {
      this.letGo();
      throw error;
    }
    const { child } = this;
    const exit = new Promise<Exit>((resolve) =>
      child.once('exit', (code, signal) => {
        this.#family = { ...this.#family, ranMs: Math.ceil(performance.now() - startedAt) };
        if (this.#endings === 0) this.#afterExit();
        resolve({ code, signal, status: code ?? 128 + (signal ? constants.signals[signal] : 0) });
      }),
    );
    this.started = this.#takeCharge(gated ? 'bash' : program, gated);
    this.exited = this.started.then(() => exit);
    this.exited.catch(() => undefined);
  }

  /** Variables that a program which replaces its own environment must keep, for what it starts to be recognised. */
  get marks(): Record<string, string> {
    return { [LINEAGE]: lineageOf(this.#family.mark) };
  }

  /** Once it has exited: whether anything in its group still runs, or is still being ended. */
  get hasLeftovers(): boolean {
    if (this.#endings > 0) return true;
    if (process.platform === 'win32') return Boolean(this.#tree?.size);
    // A group that has been empty stays so, and its id may go to a stranger.
    return (this.#hasGroup &&= send(-(this.#family.pid ?? 0), 0));
  }

  /** Whether anything runs besides the program itself. Unlike `hasLeftovers`, this reads the process table. */
  hasOffspring(): boolean {
    return this.#tree ? this.#tree.size > 1 : isFamilyRunning(this.#family, this.child.pid);
  }

  /** Like `exited`, and waits for the end of its output, which a background program may hold open, for `ms`. */
  async drained(ms: number): Promise<Exit> {
    const closed = new Promise((resolve) => this.child.once('close', resolve));
    const exit = await this.exited;
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([
      closed,
      new Promise((resolve) => (timer = setTimeout(() => setImmediate(resolve), ms))),
    ]);
    clearTimeout(timer);
    for (const pipe of this.child.stdio) (pipe as Socket | null)?.unref();
    return exit;
  }

  /** Ends the program and all that it started, or with `groupOnly` what stayed in its group. Never fails. */
  end({ groupOnly = false, graceMs = this.#options.graceMs ?? GRACE_MS } = {}): Promise<void> {
    return Supervised.endAll([this], [], { groupOnly, graceMs });
  }

  /** Ends several programs and further families in one search, so that nobody is asked twice. */
  static async endAll(
    programs: Supervised[],
    others: Family[],
    { groupOnly = false, graceMs = GRACE_MS },
  ): Promise<void> {
    for (const program of programs) {
      program.#endings++;
      program.#watch();
      program.#tree?.kill();
    }
    try {
      // In the foreground, a program's group is not known until it has started.
      await Promise.allSettled(programs.map(({ started }) => started));
      const families = programs.map((program) => program.#family);
      await endFamilies(
        [...families.map((one) => ({ ...one, shallow: groupOnly || one.shallow, patienceMs: 0 })), ...others],
        graceMs,
      );
      await Promise.all(programs.map((program) => program.#tree?.ended(KILL_MS)));
    } finally {
      for (const program of programs) {
        program.#endings--;
        program.letGo();
      }
    }
  }

  /** Lets whatever still runs outlive this process, unless it is being ended. */
  letGo(): void {
    if (this.#endings > 0) return;
    if (this.#options.keepsLeftovers) this.#family = { ...this.#family, shallow: true };
    clearTimeout(this.#telling);
    this.#order.withdraw();
    this.#tree?.close();
    this.#tree = undefined;
    this.#untrack?.();
    this.#untrack = undefined;
  }

  async #takeCharge(program: string, gated: boolean): Promise<void> {
    const { child } = this;
    // Failing to signal or to reach a child is no reason to crash: its exit tells the rest.
    child.on('error', () => undefined);
    try {
      if (child.pid === undefined) await once(child, 'spawn');
      else if (gated) await releaseGroup(child, (leader) => this.#lead(leader));
      else this.#lead(child.pid);
    } catch (cause) {
      this.#tree?.kill();
      if (child.pid !== undefined) await endFamilies([{ ...this.#family, patienceMs: 0 }], 0);
      this.letGo();
      if (child.pid !== undefined || systemCode(cause) !== 'ENOENT') throw cause;
      throw new AutomationError('MissingDependency', `${program} is not installed, or is not on PATH`, {
        cause,
      });
    }
  }

  #lead(leader: number): void {
    if (process.platform === 'win32') {
      this.#tree = ProcessTree.open(leader);
      if (this.#options.keepsLeftovers) this.#tree?.confine();
    }
    this.#family = { ...this.#family, ...identifyChild(leader) };
    // On Linux the mark is enough for a moment, and most commands are over by then. Patience needs the leader.
    if (process.platform === 'linux' && !this.#options.patienceMs)
      this.#telling = setTimeout(() => this.#watch(), TELL_LEADER_MS).unref();
    else this.#watch();
    this.#untrack = this.#options.track?.(this.#family);
  }

  #watch(): void {
    const { independent, keepsLeftovers, patienceMs } = this.#options;
    // Windows itself ends a confined tree with us, and a child of ours, whose own watchdog must then do its work.
    const needless = process.platform === 'win32' && (keepsLeftovers || patienceMs);
    if (!independent && !needless) this.#order.give({ end: this.#family });
  }

  #afterExit(): void {
    if (!this.#options.keepsLeftovers || !this.hasLeftovers) return this.letGo();
    this.#family = { ...this.#family, shallow: true };
    this.#watch();
    try {
      this.#untrack = this.#options.track?.(this.#family);
    } catch {
      // The earlier record names the same group.
    }
  }
}

/** Starts a program under supervision. */
export function startProcess(program: string, args: readonly string[], options: StartOptions): Supervised {
  return new Supervised(program, args, options);
}
