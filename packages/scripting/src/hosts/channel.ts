import { readSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { Worker } from 'node:worker_threads';
import type { DesktopReply, DesktopRequest, DesktopTransport } from '../desktop-link.ts';
import { BLOCKING_FD, EVENT_FD, type HostEvent, type HostMessage, type JobEnd } from '../protocol.ts';
import { MAX_SCRIPT_MEMORY_MB, type ScriptError, type HostJob, toLine, UNANSWERED } from '../protocol.ts';

const NEWLINE = 10;
const { parse, stringify } = JSON;
const awaited = new Map<number, (reply: DesktopReply) => void>();
let lastCallId = 0;

// It has its own thread because a script in an endless loop would never let it run.
const MEMORY_WATCH = `
  const { limit } = require('node:worker_threads').workerData;
  setInterval(() => {
    if (process.memoryUsage.rss() < limit) return;
    require('node:fs').writeSync(2, 'out of memory\\n');
    process.kill(process.pid, 'SIGKILL');
  }, 100);`;

function send(message: HostMessage): void {
  const bytes = Buffer.from(toLine(message));
  for (let written = 0; written < bytes.length;) written += writeSync(BLOCKING_FD, bytes, written);
}

function readReply(): DesktopReply {
  const chunks: Buffer[] = [];
  while (chunks.at(-1)?.at(-1) !== NEWLINE) {
    const chunk = Buffer.allocUnsafe(64 * 1024);
    const length = readSync(BLOCKING_FD, chunk);
    if (length === 0) process.exit(1);
    chunks.push(chunk.subarray(0, length));
  }
  return parse(Buffer.concat(chunks).toString()) as DesktopReply;
}

export const transport: DesktopTransport = {
  callSync(request) {
    send({ type: 'call', request });
    return readReply();
  },
  call: (request) =>
    new Promise((resolve) => {
      send({ type: 'call', id: ++lastCallId, request });
      awaited.set(lastCallId, resolve);
    }),
};

/** Sends a request in its turn among the calls, and waits for nothing. */
export function post(request: DesktopRequest): void {
  send({ type: 'call', id: UNANSWERED, request });
}

export function hasUnansweredCalls(): boolean {
  return awaited.size > 0;
}

/** Keeps the frames that are in the user's own code. */
export function toScriptError(thrown: unknown, { filename }: HostJob): ScriptError {
  const { name, message, stack } = (thrown ?? {}) as Partial<Error>;
  if (typeof message !== 'string')
    return { message: typeof thrown === 'string' ? thrown : `The script threw ${stringify(thrown)}` };
  const frames = String(stack)
    .split('\n')
    .filter((line) => line.includes(`${filename}:`) && !message.includes(line))
    .map((line) => `    at ${line.trim().replace(/^at (?:async )?/, '')}`);
  return { message: name ? `${name}: ${message}` : message, stack: frames.join('\n') };
}

export function serveJobs<Job extends HostJob>(
  run: (job: Job) => Promise<Omit<JobEnd, 'type'>>,
  { limitsMemory = true } = {},
): void {
  const workerData = { limit: MAX_SCRIPT_MEMORY_MB * 2 ** 20 };
  if (limitsMemory)
    new Worker(MEMORY_WATCH, { eval: true, execArgv: ['--input-type=commonjs'], workerData }).unref();
  const writers = [process.stdout, process.stderr].map((stream) => stream.write.bind(stream));
  const finish = (job: HostJob, end: Omit<JobEnd, 'type'>): void => {
    try {
      send({ type: 'end', ...end });
    } catch (error) {
      send({
        type: 'end',
        error: { message: `The script's result is not JSON: ${(error as Error).message}` },
      });
    }
    for (const write of writers) write(job.endMark);
  };
  createInterface({ input: new Socket({ fd: EVENT_FD, writable: false }) })
    .on('close', () => process.exit())
    .on('line', (line) => {
      const event = parse(line) as HostEvent;
      if (event.type === 'reply') {
        awaited.get(event.id)?.(event.reply);
        awaited.delete(event.id);
        return;
      }
      void run(event.job as Job)
        .catch((error: unknown) => ({ error: toScriptError(error, event.job) }))
        .then((end) => finish(event.job, end));
    });
}
