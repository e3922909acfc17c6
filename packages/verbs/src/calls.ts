import { AutomationError, messageOf, Scope, type ToolEvent, type ToolResult } from '@terminator-kit/core';
import { openedPids } from '@terminator-kit/desktop-tools';
import type { Runtime } from '@terminator-kit/sdk';
import type { Caller, Exchange } from '@terminator-kit/session';
import { ActionLog } from '@terminator-kit/watch';
import { Narrator, type RunRecord } from '@terminator-kit/workflow';
import { homedir } from 'node:os';
import { parse } from 'node:path';
import { describeFailure } from './output.ts';
import { describeReply } from './replies.ts';
import type { PlannedCall } from './table.ts';

const STEPS_SHOWN = 12;
const MOST_OPENED = 20;

/** A session's tool calls, which share one set of indexes and one history. */
export class Calls {
  readonly log = new ActionLog();
  /** Something has been done that ending the session would lose. */
  holdsWork = false;
  readonly #runtime: Runtime;
  readonly #hidden: boolean;
  readonly #connection = new Scope();
  readonly #executing = new Set<Caller>();
  #opened: number[] = [];

  constructor(runtime: Runtime, hidden: boolean) {
    this.#runtime = runtime;
    this.#hidden = hidden;
  }

  /** `title` names the call for someone who is watching. */
  async call(
    title: string,
    planned: PlannedCall,
    exchange: Exchange,
    onEvent: (event: ToolEvent) => void,
  ): Promise<ToolResult> {
    const { name, effect } = this.#runtime.registry.get(planned.tool);
    const note = this.log.begin(title);
    const steps: string[] = [];
    const narrator = new Narrator((line) => {
      if (steps.push(line) > STEPS_SHOWN) steps.shift();
      note('running', steps.join('\n'));
    });
    const work = (): Promise<ToolResult> =>
      this.#run(planned, exchange, (event) => {
        narrator.onEvent(event);
        onEvent(event);
      });
    this.holdsWork ||= effect !== 'read';
    try {
      const result = await (effect === 'execute' ? this.asCaller(exchange.caller, work) : work());
      const { text, failed } = describeReply(name, result.data);
      if (name === 'execute_sequence') narrator.conclude(result.data as unknown as RunRecord);
      // What was read, or a program printed, is not on the screen that the watcher was let see.
      const shown = typeof result.data !== 'string' && 'effect' in result.data ? text : steps.join('\n');
      note(failed ? 'failed' : 'done', shown);
      return result;
    } catch (error) {
      note('failed', describeFailure(error).split('\n', 1).join());
      throw error;
    }
  }

  /** Programs start in the caller's folder, and `from_env` reads the caller's variables. A process has one of each. */
  async asCaller<T>(caller: Caller, work: () => Promise<T>): Promise<T> {
    const other = [...this.#executing].find(({ cwd }) => cwd !== caller.cwd);
    if (other) {
      throw new AutomationError('Conflict', `This session is running a command from ${other.cwd}`, {
        hint: 'Wait for it, run this from that folder, or use another session.',
      });
    }
    process.chdir(caller.cwd);
    for (const name of Object.keys(process.env))
      if (!Object.hasOwn(caller.env, name)) Reflect.deleteProperty(process.env, name);
    Object.assign(process.env, caller.env);
    this.#executing.add(caller);
    try {
      return await work();
    } finally {
      this.#executing.delete(caller);
      if (this.#executing.size === 0) leaveFolder();
    }
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  async #run(
    { tool, args, data }: PlannedCall,
    { caller, progress }: Exchange,
    emit: (event: ToolEvent) => void,
  ): Promise<ToolResult> {
    const run = new Scope();
    // On a person's desktop, the window in front is the terminal that they typed the command in.
    if (!this.#hidden) openedPids(run).push(...this.#opened);
    const dataIn = data && { [data.argument]: [[0, data.length] as const] };
    const call = { progress, connection: this.#connection, run, emit, directory: caller.cwd, dataIn };
    try {
      return await this.#runtime.registry.call(tool, args, call);
    } finally {
      this.#opened = [...new Set([...openedPids(run), ...this.#opened])].slice(0, MOST_OPENED);
      // What the tool did stands, so this must not make the caller repeat it.
      await run
        .close()
        .catch((error: unknown) => emit({ type: 'warning', message: `Cleaning up: ${messageOf(error)}` }));
    }
  }
}

/** A process that stays in a folder keeps it from being unmounted, and on Windows from being removed. */
export function leaveFolder(): void {
  process.chdir(parse(homedir()).root);
}
