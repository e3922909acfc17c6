import { AutomationError, hasCode, systemCode } from '@terminator-kit/core';
import { endFamilies, ProcessScope, type Supervised } from '@terminator-kit/process';
import type { ActiveRun } from '@terminator-kit/run-registry';
import { closeSync, statSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { OutputPipes } from './output-pipes.ts';

/** How long output may trail a shell's exit, as `tee` in a process substitution does. */
const TRAILING_OUTPUT_MS = 100;

export interface ProcessRequest {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  onTerminal?: boolean;
  /** All that it can read from stdin. */
  input?: string;
  /** A descriptor that takes stdout in place of `read`, or `pipe` to read it apart from stderr. */
  stdout?: number | 'pipe';
  /** Gives a reader for one stream. A promise from `write` holds the stream back. */
  read(): { write(chunk: Buffer): unknown; end(): void };
}

export interface StepProcess {
  /** The exit code, once the process itself has exited and its output so far has been read. */
  exited: Promise<number>;
  /** Ends the process and its group; when it is `cutShort`, also what it started in other groups. */
  end(cutShort: boolean): Promise<void>;
}

/** Starts steps and reads their output. What they leave behind lives until the run ends. */
export class Processes {
  readonly #pipes: OutputPipes;
  readonly #streams = new Set<Readable>();
  readonly #scope: ProcessScope;
  /** Every step is given this, and a launch into another terminal drops it. */
  readonly #variable: string;

  constructor(run: ActiveRun, scratch: string) {
    this.#pipes = new OutputPipes(scratch);
    this.#variable = `WORKFLOW_STATUS_FILE=${scratch}`;
    this.#scope = new ProcessScope({ variable: this.#variable, canBeLeft: true, track: run.track.bind(run) });
  }

  async start(request: ProcessRequest): Promise<StepProcess> {
    if (!statSync(request.cwd, { throwIfNoEntry: false })?.isDirectory()) {
      throw new AutomationError('NotFound', `The working directory ${request.cwd} does not exist`);
    }
    const { step, drains } = await this.#spawn(request);
    const exited = step.exited.then(async ({ status }) => {
      await Promise.all(drains.map((drain) => drain()));
      return status;
    });
    const end = async (cutShort: boolean): Promise<void> => {
      await step.end({ groupOnly: !cutShort });
      await exited;
    };
    return { exited, end };
  }

  killAll(): void {
    void this.#scope.kill();
  }

  /** With `inherited`, ends what an earlier runner of this run left behind instead. */
  async endAll(inherited = false): Promise<void> {
    await (inherited ? endFamilies([{ variable: this.#variable, shallow: true }]) : this.#scope.end());
    for (const stream of this.#streams) stream.destroy();
  }

  async #spawn(request: ProcessRequest): Promise<{ step: Supervised; drains: (() => Promise<void>)[] }> {
    const { argv, cwd, env, onTerminal } = request;
    const [program = '', ...args] = argv;
    const pipe = onTerminal ? undefined : await this.#pipes.open();
    const output = onTerminal ? 'inherit' : (pipe?.writer ?? 'pipe');
    const stdin = request.input === undefined ? 'ignore' : 'pipe';
    try {
      const step = this.#scope.start(program, args, {
        cwd,
        env,
        terminal: onTerminal ? 'foreground' : undefined,
        stdio: onTerminal ? [output, output, output] : [stdin, request.stdout ?? output, output],
      });
      await step.started;
      // If it ends before it has read this, its exit says why.
      step.child.stdin?.on('error', () => undefined).end(request.input);
      const streams = [pipe?.reader, step.child.stdout, step.child.stderr].filter((stream) => !!stream);
      return { step, drains: streams.map((stream) => this.#pump(stream, request.read())) };
    } catch (error) {
      pipe?.reader.destroy();
      throw explainSpawnFailure(error, onTerminal ? 'bash' : program, env);
    } finally {
      if (pipe) closeSync(pipe.writer);
    }
  }

  /** Gives a function that reads what is left. A server that still holds the pipe goes on being logged. */
  #pump(stream: Readable, reader: ReturnType<ProcessRequest['read']>): () => Promise<void> {
    let draining = false;
    let fault: unknown;
    const closed = new Promise<void>((resolve) => stream.once('close', resolve));
    void closed.then(() => this.#streams.delete(stream));
    this.#streams.add(stream);
    stream.on('error', (error) => (fault = error));
    stream.on('data', (chunk: Buffer) => {
      try {
        const held = reader.write(chunk);
        if (!(held instanceof Promise) || draining) return;
        const resume = (): void => void stream.resume();
        stream.pause();
        held.then(resume, resume);
      } catch (error) {
        fault = error;
      }
    });
    return async () => {
      draining = true;
      stream.resume();
      await Promise.race([
        closed,
        sleep(TRAILING_OUTPUT_MS, undefined, { ref: false }).then(() => nextTurn()),
      ]);
      draining = false;
      reader.end();
      if (fault) throw fault;
    };
  }
}

function explainSpawnFailure(error: unknown, program: string, env: NodeJS.ProcessEnv): unknown {
  if (hasCode(error, 'MissingDependency') && (error as Error).cause)
    return new AutomationError('MissingDependency', `${program} is not on the step's PATH`);
  // Node's own message for a bad value would quote it.
  const binary = Object.keys(env).find((name) => env[name]?.includes('\0'));
  if (binary) return new AutomationError('InvalidArgument', `The variable ${binary} holds a NUL character`);
  if (systemCode(error) !== 'E2BIG') return error;
  const [largest] = Object.keys(env).sort((a, b) => (env[b]?.length ?? 0) - (env[a]?.length ?? 0));
  return new AutomationError(
    'InvalidArgument',
    `The step's environment is too large to start it; ${largest} is its largest variable`,
  );
}
