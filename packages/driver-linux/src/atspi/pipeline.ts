// Node 20 looks its global one up afresh at each use.
import { performance } from 'node:perf_hooks';
import type { Bus, Request } from '../dbus/bus.ts';

/** Enough calls under way to hide the round trips, and few enough to leave no long backlog in a stalled application. */
export const MAX_IN_FLIGHT = 256;
/** Waiting calls follow once this few are under way. Sent one for each answer, each would cost a write and a wake-up. */
const REFILL_AT = 192;

interface Queued {
  request: Request;
  signal: AbortSignal;
  wanted: 'first' | 'all';
  resolve(value: never): void;
  reject(error: unknown): void;
}

/** The calls to one application, of which only so many are under way at a time. */
export class Pipeline {
  bus: Bus;
  #queue: Queued[] = [];
  #next = 0;
  #inFlight = 0;
  #lastHeard = 0;

  constructor(bus: Bus) {
    this.bus = bus;
  }

  /** For how long it has left a call unanswered, and said nothing else. */
  get silenceMs(): number {
    return this.#inFlight > 0 ? performance.now() - this.#lastHeard : 0;
  }

  /** Gives the reply's first value, or all of them. The call is dropped if `signal` ends before its turn. */
  call<T>(request: Request, signal: AbortSignal, wanted: Queued['wanted']): Promise<T> {
    return new Promise((resolve, reject) => {
      const call = { request, signal, wanted, resolve, reject };
      if (this.#inFlight < MAX_IN_FLIGHT && this.#queue.length === 0) this.#send(call);
      else this.#queue.push(call);
    });
  }

  #send(call: Queued): void {
    if (call.signal.aborted) return call.reject(call.signal.reason);
    if (this.#inFlight++ === 0) this.#lastHeard = performance.now();
    this.bus.send(call.request, {
      resolve: (body) => {
        call.resolve((call.wanted === 'all' ? body : body[0]) as never);
        this.#noteAnswer();
      },
      reject: (error) => {
        call.reject(error);
        this.#noteAnswer();
      },
    });
  }

  #noteAnswer(): void {
    this.#lastHeard = performance.now();
    if (--this.#inFlight > REFILL_AT || this.#queue.length === 0) return;
    while (this.#inFlight < MAX_IN_FLIGHT && this.#next < this.#queue.length)
      this.#send(this.#queue[this.#next++] as Queued);
    if (this.#next === this.#queue.length) [this.#queue, this.#next] = [[], 0];
  }
}
