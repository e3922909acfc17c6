import { entryPath, messageOf } from '@terminator-kit/core/basics';
import type { DesktopReply, DesktopRequest, DesktopTransport } from '@terminator-kit/scripting';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { type FromWorker, HEARTBEAT_MS, Slot, type ToWorker, type WorkerSetup } from './worker-protocol.ts';

/** A blocked thread gets no events, so a worker that dies without a word shows only by its silence. */
const MOST_MISSED_BEATS = 60;

/** The desktop lives on a worker thread, started by the first call, so that this thread can block on it. */
export function workerTransport(): DesktopTransport {
  let worker: DesktopWorker | undefined;
  return {
    callSync: (request) => (worker ??= new DesktopWorker()).callSync(request),
    call: (request) => (worker ??= new DesktopWorker()).call(request),
  };
}

class DesktopWorker {
  readonly #channel = new MessageChannel();
  readonly #shared = new Int32Array(
    new SharedArrayBuffer(Object.keys(Slot).length * Int32Array.BYTES_PER_ELEMENT),
  );
  readonly #pending = new Map<number, (reply: DesktopReply) => void>();
  readonly #worker: Worker;
  #lastId = 0;
  #failure: DesktopReply | undefined;

  constructor() {
    const workerData: WorkerSetup = { blockingPort: this.#channel.port2, shared: this.#shared };
    // The script's own flags, such as --eval's, would stop a worker from starting.
    this.#worker = new Worker(entryPath('desktop-worker'), {
      workerData,
      transferList: [this.#channel.port2],
      execArgv: [],
    })
      .on('message', ({ id, reply }: FromWorker) => this.#answer(id, reply))
      .on('error', (error) => this.#fail(messageOf(error)))
      .on('exit', (code) => this.#fail(`it exited with code ${code}`));
    this.#worker.unref();
    process.once('exit', () => this.callSync(undefined));
  }

  call(request: DesktopRequest): Promise<DesktopReply> {
    if (this.#failure) return Promise.resolve(this.#failure);
    const id = ++this.#lastId;
    this.#worker.postMessage({ id, request } satisfies ToWorker);
    this.#worker.ref();
    return new Promise((resolve) => this.#pending.set(id, resolve));
  }

  callSync(request: DesktopRequest | undefined): DesktopReply {
    if (this.#failure) return this.#failure;
    Atomics.store(this.#shared, Slot.replied, 0);
    this.#worker.postMessage({ request } satisfies ToWorker);
    for (let missed = 0; missed < MOST_MISSED_BEATS;) {
      if (Atomics.load(this.#shared, Slot.ended)) return this.#fail('it crashed');
      const beats = Atomics.load(this.#shared, Slot.heartbeat);
      Atomics.wait(this.#shared, Slot.replied, 0, HEARTBEAT_MS);
      if (Atomics.load(this.#shared, Slot.replied))
        return receiveMessageOnPort(this.#channel.port1)?.message as DesktopReply;
      missed = beats === Atomics.load(this.#shared, Slot.heartbeat) ? missed + 1 : 0;
    }
    void this.#worker.terminate();
    return this.#fail('it no longer answers');
  }

  #answer(id: number, reply: DesktopReply): void {
    this.#pending.get(id)?.(reply);
    this.#pending.delete(id);
    if (this.#pending.size === 0) this.#worker.unref();
  }

  #fail(reason: string): DesktopReply {
    const failure = (this.#failure ??= {
      error: {
        name: 'InternalError',
        code: 'Internal',
        message: `The desktop's thread has ended: ${reason}`,
      },
    });
    for (const id of this.#pending.keys()) this.#answer(id, failure);
    return failure;
  }
}
