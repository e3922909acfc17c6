import { AutomationError, isSameToken, Progress, toAutomationError } from '@terminator-kit/core';
import { tryLock } from '@terminator-kit/process';
import { randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { type Listener, listen } from './listener.ts';
import { placesOf } from './places.ts';
import { type Caller, type Ending, onMessages, type Remark, type Request, send } from './protocol.ts';

const LOOK_MS = 1000;
const REQUEST_MS = 30_000;
/** How long cancelled work has to let go of keys and buttons, and a caller to take its last reply. */
const WIND_DOWN_MS = 5000;
const LONGEST_REQUEST = 64 * 2 ** 20;

/** One request's surroundings. */
export interface Exchange {
  caller: Caller;
  /** Ends when the caller cancels or leaves, or the session closes. */
  progress: Progress;
  remark(remark: Remark): void;
  /** Says that this request only looks on, and so does not keep the session from being idle. */
  standBy(): void;
}

export interface Service {
  /** Whether to end now, and leave this caller's request to a new daemon. */
  yieldsTo(caller: Caller): boolean;
  /** Gives anything but undefined. */
  handle(request: Request, exchange: Exchange): Promise<unknown>;
  status(): object;
  /** Asked of a session that is idle. False keeps it, since its end would lose work. */
  mayEnd(): Promise<boolean>;
  close(): Promise<void>;
}

export interface DaemonOptions {
  idleMs: number;
  signal: AbortSignal;
  open(): Promise<Service>;
}

/** Serves the session until it is closed or idle. Does nothing if another process serves it. */
export async function serveSession(name: string, { idleMs, signal, open }: DaemonOptions): Promise<void> {
  const { folder, record, running } = placesOf(name);
  const lock = tryLock(running);
  if (!lock) return;
  let service: Service | undefined;
  let listener: Listener | undefined;
  let desk: Reception | undefined;
  try {
    rmSync(record, { force: true });
    service = await open();
    const reception = (desk = new Reception(service));
    const facts = { token: reception.token, startedAt: new Date().toISOString() };
    const isOver = async (): Promise<boolean> => !existsSync(folder) || (await reception.hasRunOut(idleMs));
    await Progress.run({ signal: AbortSignal.any([signal, reception.closing.signal]) }, (progress) =>
      progress.poll(Math.min(LOOK_MS, idleMs), async () => {
        if (listener && (await isOver())) return true;
        if (listener?.isReachable()) return false;
        listener?.close();
        listener = await listen(record, facts, (socket) => reception.greet(socket));
        return false;
      }),
    ).catch((error: unknown) => {
      if (toAutomationError(error).code !== 'Cancelled') throw error;
    });
  } finally {
    listener?.close();
    await desk?.windDown();
    await service?.close();
    rmSync(record, { force: true });
    lock.release();
  }
}

/** Takes one request from each connection. */
class Reception {
  readonly token = randomBytes(24).toString('hex');
  readonly closing = new AbortController();
  readonly #service: Service;
  readonly #answering = new Set<Promise<unknown>>();
  readonly #working = new Set<Socket>();
  // The wall clock would count a laptop's sleep as idleness.
  #lastUsed = performance.now();

  constructor(service: Service) {
    this.#service = service;
  }

  get idleMs(): number {
    return this.#working.size > 0 ? 0 : performance.now() - this.#lastUsed;
  }

  /** Whether it has been idle for that long, and may end. One that is kept is asked again after as long. */
  async hasRunOut(idleMs: number): Promise<boolean> {
    if (this.idleMs < idleMs) return false;
    if (!(await this.#service.mayEnd())) this.#lastUsed = performance.now();
    return this.idleMs >= idleMs;
  }

  greet(socket: Socket): void {
    const left = new AbortController();
    let asked = false;
    const closed = new Promise((resolve) => socket.on('close', resolve)).then(() => left.abort());
    socket.on('error', () => undefined).setTimeout(REQUEST_MS, () => socket.destroy());
    const take = (message: { token?: string; caller?: Caller; request?: Request }): void => {
      if (asked) return left.abort();
      const { token, caller, request } = message;
      if (!isSameToken(String(token), this.token) || !caller || !request) return void socket.destroy();
      asked = true;
      socket.setTimeout(0);
      const answering = this.#answer(socket, caller, request, left.signal)
        .catch((error: unknown): Ending => {
          const { code, message, hint, data } = toAutomationError(error);
          return { failed: { code, message, hint, data } };
        })
        .then((ending) => {
          send(socket, ending);
          socket.end();
          return closed;
        })
        .finally(() => this.#answering.delete(answering));
      this.#answering.add(answering);
    };
    onMessages(socket, take, LONGEST_REQUEST);
    send(socket, { ready: 1 });
  }

  async windDown(): Promise<void> {
    this.#close();
    await Progress.run({ timeoutMs: WIND_DOWN_MS }, (progress) =>
      progress.race(Promise.all(this.#answering)),
    ).catch(() => undefined);
  }

  #close(): void {
    this.closing.abort(new AutomationError('Cancelled', 'The session was closed'));
  }

  async #answer(socket: Socket, caller: Caller, request: Request, left: AbortSignal): Promise<Ending> {
    if (this.closing.signal.aborted) return { again: true };
    if (request.kind === 'close') this.#close();
    if (request.kind === 'ping' || request.kind === 'close') return { done: true };
    if (request.kind === 'status')
      return { done: { ...this.#service.status(), idleMs: Math.round(this.idleMs) } };
    if (this.#answering.size === 0 && this.#service.yieldsTo(caller)) {
      this.#close();
      return { again: true };
    }
    const rest = (): void => {
      if (this.#working.delete(socket)) this.#lastUsed = performance.now();
    };
    const remark = (said: Remark): void => send(socket, said);
    this.#working.add(socket);
    const done = await Progress.run({ signal: this.closing.signal }, (outer) =>
      outer.within({ signal: left }, (progress) =>
        this.#service.handle(request, { caller, progress, remark, standBy: rest }),
      ),
    ).finally(rest);
    return { done };
  }
}
