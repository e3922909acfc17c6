import { AutomationError, systemCode } from '@terminator-kit/core';
import { confineGroup, endGroup, signalGroup, spawnGroup } from '@terminator-kit/process';
import type { ActiveRun } from '@terminator-kit/run-registry';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, statSync } from 'node:fs';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { releaseGroup, spawnOnTerminal } from './on-terminal.ts';
import { OutputPipes } from './output-pipes.ts';
import { strayGroups } from './strays.ts';

/** How long output may trail a shell's exit, as `tee` in a process substitution does. */
const TRAILING_OUTPUT_MS = 100;

export interface ProcessRequest {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  onTerminal?: boolean;
  /** A descriptor that takes stdout in place of `read`. */
  stdout?: number;
  /** Gives a reader for one stream. A promise from `write` holds the stream back. */
  read(): { write(chunk: Buffer): unknown; end(): void };
}

export interface StepProcess {
  /** The exit code, once the process itself has exited and its output so far has been read. */
  exited: Promise<number>;
  /** Ends the process and its group; when it is `cutShort`, also what it started in other groups. */
  end(cutShort: boolean): Promise<void>;
}

/** Starts steps in groups of their own, and ends what they leave behind when the run ends. */
export class Processes {
  readonly #run: ActiveRun;
  readonly #pipes: OutputPipes;
  readonly #groups = new Map<number, () => void>();
  readonly #streams = new Set<Readable>();
  readonly #scratch: string;

  constructor(run: ActiveRun, scratch: string) {
    this.#run = run;
    this.#scratch = scratch;
    this.#pipes = new OutputPipes(scratch);
  }

  async start(request: ProcessRequest): Promise<StepProcess> {
    if (!statSync(request.cwd, { throwIfNoEntry: false })?.isDirectory()) {
      throw new AutomationError('NotFound', `The working directory ${request.cwd} does not exist`);
    }
    const { child, streams } = await this.#spawn(request);
    const exit = new Promise<number>((resolve) =>
      child.once('exit', (code, signal) => resolve(code ?? 128 + (signal ? constants.signals[signal] : 0))),
    );
    const readers = streams.map((stream) => this.#pump(stream, request.read()));
    const track = (group: number): number => {
      // Known first, so that it is ended even if the registry cannot be written.
      this.#groups.set(group, () => undefined);
      this.#groups.set(group, this.#run.trackGroup(group));
      return group;
    };
    confineGroup(child.pid ?? 0);
    const leader = request.onTerminal ? await releaseGroup(child, track) : track(child.pid ?? 0);

    const exited = exit.then(async (code) => {
      await Promise.all(readers.map((drain) => drain()));
      for (const known of this.#groups.keys()) if (!signalGroup(known, 0)) this.#forget(known);
      return code;
    });
    const end = async (cutShort: boolean): Promise<void> => {
      const mark = request.env.WORKFLOW_STATUS_FILE ?? this.#scratch;
      await this.#end([leader, ...(cutShort && leader > 0 ? strayGroups({ mark, leader }) : [])]);
      await exited;
    };
    return { exited, end };
  }

  killAll(): void {
    for (const leader of this.#groups.keys()) signalGroup(leader, 'SIGKILL');
  }

  /** With `inherited`, also ends what an earlier runner of this run left behind. */
  async endAll(inherited = false): Promise<void> {
    await this.#end([...this.#groups.keys(), ...strayGroups({ mark: this.#scratch, inherited })]);
    for (const stream of this.#streams) stream.destroy();
  }

  async #end(leaders: number[]): Promise<void> {
    const endings = [...new Set(leaders)].map(async (leader) => {
      // A second interrupt kills the known groups, and must reach this one too.
      if (!this.#groups.has(leader)) this.#groups.set(leader, () => undefined);
      await endGroup(leader);
      this.#forget(leader);
    });
    await Promise.all(endings);
  }

  #forget(leader: number): void {
    this.#groups.get(leader)?.();
    this.#groups.delete(leader);
  }

  async #spawn(request: ProcessRequest): Promise<{ child: ChildProcess; streams: Readable[] }> {
    const { argv, cwd, env, onTerminal } = request;
    const [program = '', ...args] = argv;
    const pipe = onTerminal ? undefined : await this.#pipes.open();
    const output = pipe?.writer ?? 'pipe';
    try {
      const child = onTerminal
        ? spawnOnTerminal(argv, cwd, env)
        : spawnGroup(program, args, { cwd, env, stdio: ['ignore', request.stdout ?? output, output] });
      if (child.pid === undefined) await once(child, 'spawn');
      return { child, streams: [pipe?.reader, child.stdout, child.stderr].filter((stream) => !!stream) };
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
  if (systemCode(error) === 'ENOENT')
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
