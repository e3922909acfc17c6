import { AutomationError, parseJson, type Progress } from '@terminator-kit/core';
import type { Exit, Supervised } from '@terminator-kit/process';
import { createInterface } from 'node:readline';
import type { Socket } from 'node:net';
import type { Duplex, Readable } from 'node:stream';
import { DRAIN_MS, startChild } from './child.ts';
import type { DesktopReply, DesktopRequest } from './desktop-link.ts';
import { linesOf, Output } from './output.ts';
import { BLOCKING_FD, EVENT_FD, type HostEvent, type HostMessage, type JobEnd } from './protocol.ts';
import { MAX_SCRIPT_MEMORY_MB, type HostJob, toLine, UNANSWERED } from './protocol.ts';

export type ServeDesktop = (request: DesktopRequest) => Promise<DesktopReply>;

export interface JobReport extends JobEnd {
  logs: string[];
  stderr: string[];
}

/** A child process that runs scripts, one at a time. */
export class ScriptHost {
  readonly #host: Supervised;
  readonly #exited: Promise<Exit>;
  #onMessage: ((message: HostMessage) => void) | undefined;
  #alive = true;

  private constructor(host: Supervised) {
    this.#host = host;
    this.#exited = host.drained(DRAIN_MS);
    host.child.once('exit', () => (this.#alive = false));
    // A broken pipe means that the host has died, and its exit says why.
    for (const pipe of host.child.stdio) pipe?.on('error', () => undefined);
    createInterface({ input: this.#pipe(BLOCKING_FD) })
      .on('error', () => undefined)
      .on('line', (line) => this.#receive(line));
  }

  static async start(command: string, args: string[], env: NodeJS.ProcessEnv): Promise<ScriptHost> {
    const stdio = ['ignore', 'pipe', 'pipe', 'pipe', 'pipe'] as const;
    return new ScriptHost(await startChild(command, args, { env, stdio: [...stdio] }));
  }

  get alive(): boolean {
    return this.#alive;
  }

  /** A script's failure, a crash included, is in the report. Only a timeout or a cancellation throws. */
  async run(job: HostJob, serve: ServeDesktop, progress: Progress): Promise<JobReport> {
    const stdout = collectUntil(this.#pipe(1), job.endMark);
    const stderr = collectUntil(this.#pipe(2), job.endMark);
    const reported = new Promise<JobEnd>((resolve) => {
      this.#onMessage = (message) => {
        if (message.type === 'end') resolve(message);
        else void serve(message.request).then((reply) => this.#answer(message.id, reply));
      };
    });
    const finished = Promise.all([reported, stdout.marked, stderr.marked]).then(([end]) => end);
    this.#send(EVENT_FD, {
      type: 'job',
      job: { ...job, processEnv: { ...job.processEnv, ...this.#host.marks } },
    });
    try {
      const end = await progress.race(Promise.race([finished, this.#exited]));
      const printed = { logs: stdout.lines(), stderr: stderr.lines() };
      if ('type' in end) {
        // A program that this script left running would be ended with a later script that is cut short.
        const reusable = end.reusable && !(end.startedPrograms && this.#host.hasOffspring());
        return { ...end, ...printed, reusable };
      }
      await this.#host.end();
      return { type: 'end', error: { message: describeDeath(end, printed.stderr) }, ...printed };
    } catch (error) {
      await this.#host.end();
      if (!(error instanceof AutomationError)) throw error;
      const data = { logs: stdout.lines(), stderr: stderr.lines() };
      throw new AutomationError(error.code, error.message, { data });
    } finally {
      this.#onMessage = undefined;
    }
  }

  /** Whether this process is kept from exiting by the host, which ends by itself once we are gone. */
  holdsProgram(holds: boolean): void {
    const { child } = this.#host;
    for (const handle of [child, ...(child.stdio as (Socket | null)[])]) handle?.[holds ? 'ref' : 'unref']();
  }

  /** Ends the host alone: a program that a script started in the background is the user's to keep. */
  async close(): Promise<void> {
    this.#host.child.kill('SIGKILL');
    await this.#exited;
  }

  #pipe(descriptor: number): Duplex {
    return this.#host.child.stdio[descriptor] as Duplex;
  }

  #receive(line: string): void {
    const message = parseJson(line) as HostMessage | undefined;
    if (message) this.#onMessage?.(message);
    // The host died in the middle of a line, or the script wrote to our descriptor.
    else this.#host.child.kill('SIGKILL');
  }

  #answer(id: number | undefined, reply: DesktopReply): void {
    if (id === undefined) this.#send(BLOCKING_FD, reply);
    else if (id !== UNANSWERED) this.#send(EVENT_FD, { type: 'reply', id, reply });
  }

  #send(descriptor: number, message: HostEvent | DesktopReply): void {
    if (this.#alive) this.#pipe(descriptor).write(toLine(message));
  }
}

function collectUntil(stream: Readable, mark: string): { marked: Promise<void>; lines(): string[] } {
  const output = new Output();
  let tail = '';
  let found = (): void => undefined;
  const listen = (chunk: Buffer): void => {
    output.add(chunk);
    tail = tail.slice(-mark.length) + chunk.toString('latin1');
    if (tail.includes(mark)) found();
  };
  stream.on('data', listen);
  return {
    marked: new Promise((resolve) => (found = resolve)),
    lines() {
      stream.off('data', listen);
      return linesOf(output.take().replace(mark, ''));
    },
  };
}

function describeDeath({ code, signal }: Exit, stderr: string[]): string {
  if (stderr.some((line) => /out of memory/i.test(line)))
    return `The script ran out of memory (the limit is ${MAX_SCRIPT_MEMORY_MB} MB)`;
  return signal
    ? `The script's process was ended by ${signal}`
    : `The script's process exited with code ${code} before the script returned`;
}
