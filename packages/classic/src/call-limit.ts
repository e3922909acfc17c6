import type { DesktopReply, DesktopRequest, DesktopTransport } from '@terminator-kit/scripting';
import { AsyncLocalStorage } from 'node:async_hooks';

/** Code that catches a refusal and calls again at once must not starve the rest of the program. */
const REFUSAL_DELAY_MS = 50;

const limits = new AsyncLocalStorage<CallLimit>();

/**
 * A deadline for the desktop calls of one piece of work. JavaScript cannot be interrupted, so the deadline goes
 * with each call to the side that sends the input, and later calls are refused.
 */
class CallLimit {
  readonly error: Error;
  readonly #parent = limits.getStore();
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #onExpiry: () => void;
  #deadline: number;
  #expired = false;

  constructor(ms: number, error: Error, onExpiry: () => void) {
    this.#deadline = performance.now() + ms;
    this.error = error;
    this.#onExpiry = onExpiry;
  }

  get expired(): boolean {
    return this.#expired || this.#parent?.expired === true;
  }

  get remainingMs(): number {
    const own = this.#expired ? 0 : Math.ceil(this.#deadline - performance.now());
    return Math.min(own, this.#parent?.remainingMs ?? Infinity);
  }

  expire(): void {
    this.#expired = true;
    this.#onExpiry();
  }

  lift(): void {
    this.#deadline = Infinity;
  }

  /** The request with the time that is left, or undefined if there is none. */
  admit(request: DesktopRequest): DesktopRequest | undefined {
    const timeoutMs = this.remainingMs;
    if (timeoutMs <= 0) return void this.expire();
    return timeoutMs === Infinity ? request : { ...request, timeoutMs };
  }

  /** A call that failed at the deadline was cut short by it. */
  judge(reply: DesktopReply): void {
    // Timers may fire a moment early.
    if ('error' in reply && this.remainingMs <= 2) this.expire();
    if (this.expired) throw this.error;
  }

  track<T>(call: Promise<T>): Promise<T> {
    this.#underWay.add(call);
    return call.finally(() => this.#underWay.delete(call));
  }

  settled(): Promise<unknown> {
    return Promise.allSettled(this.#underWay);
  }
}

/** Rejects with `error` once `ms` have passed. By then the work's input has ended, and it can send no more. */
export async function withCallLimit<T>(ms: number, error: Error, work: () => T): Promise<Awaited<T>> {
  let onExpiry = (): void => undefined;
  const expiry = new Promise<never>((_resolve, reject) => (onExpiry = () => reject(error)));
  const limit = new CallLimit(ms, error, onExpiry);
  const timer = setTimeout(() => limit.expire(), Math.min(ms, 2 ** 31 - 1));
  try {
    return await Promise.race([expiry, limits.run(limit, async () => work())]);
  } finally {
    clearTimeout(timer);
    if (limit.expired) await limit.settled();
    else limit.lift();
  }
}

/** Whether the calling code belongs to work that has run out of time. */
export function isPastCallLimit(): boolean {
  return limits.getStore()?.expired === true;
}

export function limited(transport: () => DesktopTransport): DesktopTransport {
  return {
    callSync(request) {
      const limit = limits.getStore();
      if (!limit) return transport().callSync(request);
      const admitted = limit.admit(request);
      if (!admitted) throw limit.error;
      const reply = transport().callSync(admitted);
      limit.judge(reply);
      return reply;
    },
    async call(request) {
      const limit = limits.getStore();
      if (!limit) return transport().call(request);
      const admitted = limit.admit(request);
      if (!admitted) {
        await new Promise((resolve) => setTimeout(resolve, REFUSAL_DELAY_MS).unref());
        throw limit.error;
      }
      const reply = await limit.track(transport().call(admitted));
      limit.judge(reply);
      return reply;
    },
  };
}
