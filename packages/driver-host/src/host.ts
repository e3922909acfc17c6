import { AutomationError, type Progress } from '@terminator-kit/core';
import { Child } from './child.ts';
import type { Calls, Request } from './protocol.ts';

/** A child that has been silent for this long no longer holds up calls to other applications. */
const STALL_MS = 300;
/** A read that nobody waits for may still finish, which is cheaper than a new child. */
const ABANDONED_MS = 2000;
const HANG_MS = 60_000;
const CHECK_MS = 50;
const MOST_CHILDREN = 4;

interface HostOptions {
  /** A module that calls `serveCalls`. */
  entry: string;
  args?: readonly string[];
  env?: NodeJS.ProcessEnv;
  /** The silence after which a call is given up even though its caller would wait on. */
  hangMs?: number;
}

interface Job extends Request {
  pid: number;
  action: boolean;
  onSent?(): void;
  progress: Progress;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/**
 * Makes blocking native calls in a child process, since only a process can be stopped in the middle of one.
 * Calls about one application run in order. While one hangs, calls about others move to another child, so an
 * id that one child issued must mean the same element to the next, or none. No call is ever sent twice.
 */
export class DriverHost<Api extends Calls<Api>> {
  readonly #options: HostOptions;
  readonly #children = new Map<Child, Job | 'starting' | 'idle'>();
  /** The child that last served each application, and so holds its elements. */
  readonly #homes = new Map<number, Child>();
  #queue: Job[] = [];
  #timer: NodeJS.Timeout | undefined;
  #closed = false;

  /** The first child starts with the first call. */
  constructor(options: HostOptions) {
    this.#options = options;
  }

  /** A call that changes nothing. `pid` names the application that may block it, or is 0 for none. */
  read<Name extends keyof Api & string>(
    pid: number,
    method: Name,
    args: Parameters<Api[Name]>,
    progress: Progress,
  ): Promise<ReturnType<Api[Name]>> {
    return this.#enqueue({ pid, method, args, progress, action: false });
  }

  /**
   * A call with an effect. Once `progress` has ended it is not sent, and a child in the middle of it is killed.
   * If the child is lost, the error has `data.delivered` set, since the effect may have happened.
   */
  act<Name extends keyof Api & string>(
    pid: number,
    method: Name,
    args: Parameters<Api[Name]>,
    progress: Progress,
    onSent?: () => void,
  ): Promise<ReturnType<Api[Name]>> {
    return this.#enqueue({ pid, method, args, progress, action: true, onSent });
  }

  /** For how long a call about the application has gone unanswered. */
  silenceMs(pid: number): number {
    return this.#busyWith(pid)?.silenceMs ?? 0;
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    for (const job of this.#queue.splice(0)) job.reject(closed());
    await Promise.all([...this.#children.keys()].map((child) => child.close(closed())));
  }

  async #enqueue<T>(call: Omit<Job, 'resolve' | 'reject'>): Promise<T> {
    if (this.#closed) throw closed();
    const answer = new Promise((resolve, reject) => this.#queue.push({ ...call, resolve, reject }));
    this.#advance();
    try {
      return (await call.progress.race(answer)) as T;
    } finally {
      this.#advance();
    }
  }

  #advance(): void {
    clearTimeout(this.#timer);
    if (this.#closed) return;
    this.#killHung();
    const held = new Set<number>();
    this.#queue = this.#queue.filter((job) => {
      if (job.progress.signal.aborted) return false;
      const child = held.has(job.pid) ? undefined : this.#childFor(job.pid);
      if (child) void this.#send(child, job);
      held.add(job.pid);
      return !child;
    });
    // Replies that arrived while this process was busy are read before any child is judged.
    if (this.#queue.length > 0 || this.#living().some((child) => this.#children.get(child) !== 'idle'))
      this.#timer = setTimeout(() => setImmediate(() => this.#advance()), CHECK_MS);
  }

  #killHung(): void {
    const { hangMs = HANG_MS } = this.#options;
    for (const child of this.#living()) {
      const job = this.#children.get(child);
      if (job === 'starting' && child.silenceMs >= HANG_MS)
        child.kill(new AutomationError('PlatformError', 'The accessibility process did not start'));
      if (typeof job !== 'object') continue;
      const abandonedMs = job.action ? 0 : Math.min(ABANDONED_MS, hangMs);
      if (child.silenceMs < (job.progress.signal.aborted ? abandonedMs : hangMs)) continue;
      const message = `The application with pid ${job.pid} left a call unanswered for ${hangMs} ms`;
      child.kill(new AutomationError('ApplicationNotResponding', message, { data: { pid: job.pid } }));
    }
  }

  #living(): Child[] {
    return [...this.#children.keys()].filter(({ alive }) => alive);
  }

  #busyWith(pid: number): Child | undefined {
    const child = this.#homes.get(pid);
    const job = child && this.#children.get(child);
    return typeof job === 'object' && job.pid === pid ? child : undefined;
  }

  /** A child that can take the call now. Starts one if all are stalled. */
  #childFor(pid: number): Child | undefined {
    if (this.#busyWith(pid)) return undefined;
    const idle = (child: Child): boolean => this.#children.get(child) === 'idle';
    const stalled = (child: Child): boolean =>
      this.#children.get(child) !== 'starting' && child.silenceMs >= STALL_MS;
    const home = this.#homes.get(pid);
    if (home?.alive && !stalled(home)) return idle(home) ? home : undefined;
    const living = this.#living();
    if (living.length < MOST_CHILDREN && living.every(stalled)) void this.#start();
    return living.find(idle);
  }

  async #start(): Promise<void> {
    const { entry, args = [], env } = this.#options;
    const child = new Child(entry, args, env);
    this.#children.set(child, 'starting');
    try {
      await child.started;
      this.#children.set(child, 'idle');
    } catch (error) {
      child.kill(error);
      for (const job of this.#queue.splice(0)) job.reject(error);
    }
    this.#advance();
    await child.exited;
    this.#children.delete(child);
    for (const [pid, home] of this.#homes) if (home === child) this.#homes.delete(pid);
  }

  async #send(child: Child, job: Job): Promise<void> {
    this.#children.set(child, job);
    this.#homes.set(job.pid, child);
    job.onSent?.();
    try {
      job.resolve(await child.call({ method: job.method, args: job.args }));
    } catch (error) {
      if (job.action && !child.alive && error instanceof AutomationError) error.data.delivered = true;
      job.reject(error);
    }
    if (this.#children.has(child)) this.#children.set(child, 'idle');
    this.#advance();
  }
}

function closed(): AutomationError {
  return new AutomationError('Cancelled', 'The desktop has been closed');
}
