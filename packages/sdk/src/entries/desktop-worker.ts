import { Scope } from '@terminator-kit/core';
import type { DesktopReply, DesktopRequest } from '@terminator-kit/scripting';
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import {
  classicError,
  type FromWorker,
  HEARTBEAT_MS,
  serveScript,
  Slot,
  type ToWorker,
  type WorkerSetup,
} from '@terminator-kit/classic';
import { Caller } from '../library/calls.ts';
import { createRuntime } from '../runtime.ts';

const STDERR = 2;

const { blockingPort, shared } = workerData as WorkerSetup;

// A worker's own stderr goes through the main thread, which may be blocked.
const runtime = createRuntime({ record: false, notify: (text) => void writeSync(STDERR, `${text}\n`) });
const caller = new Caller(runtime);

setInterval(() => Atomics.add(shared, Slot.heartbeat, 1), HEARTBEAT_MS);
process.once('exit', () => {
  Atomics.store(shared, Slot.ended, 1);
  Atomics.notify(shared, Slot.replied);
});

function answer(id: number | undefined, reply: DesktopReply): void {
  if (id !== undefined) return parentPort?.postMessage({ id, reply } satisfies FromWorker);
  blockingPort.postMessage(reply);
  Atomics.store(shared, Slot.replied, 1);
  Atomics.notify(shared, Slot.replied);
}

function close(): Promise<DesktopReply> {
  return caller.close().then(
    () => ({}),
    (error: unknown) => ({ error: classicError(error) }),
  );
}

void caller.run(undefined, async (call) => {
  // Relative paths follow the script's current folder, which may change.
  const serve = serveScript(runtime, { ...call, directory: undefined });
  // The script may live for days, so it keeps the keyboard and pointer for one method at a time.
  const inOwnTurn = (request: DesktopRequest): Promise<DesktopReply> => {
    const turn = new Scope();
    return serve(request, turn).finally(() => turn.close());
  };
  parentPort?.on(
    'message',
    ({ id, request }: ToWorker) =>
      void (request ? inOwnTurn(request) : close()).then((reply) => answer(id, reply)),
  );
  await once(call.progress.signal, 'abort');
});
