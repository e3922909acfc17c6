import { objectSchema, type Tool, type ToolArguments, type ToolCall } from '@terminator-kit/core';
import { ToolRegistry, type ToolResult } from '@terminator-kit/core';
import { setTimeout as sleep } from 'node:timers/promises';

const STOP_TOOL = 'stop_execution';
const STOP_WAIT_MS = 5000;

/** A registry that knows which calls are running, and has the tool that cancels them. */
export class StoppableRegistry extends ToolRegistry {
  readonly #running = new Map<AbortController, Promise<unknown>>();

  constructor(tools: Iterable<Tool> = []) {
    super(tools);
    this.add({
      name: STOP_TOOL,
      description: 'Cancel every sequence, script and action that is running.',
      effect: 'read',
      alwaysAdmitted: true,
      input: objectSchema({}),
      run: (_args, call) => this.#stopAll(call),
    });
  }

  override async call(name: string, given: ToolArguments, call: ToolCall): Promise<ToolResult> {
    // A step ends with the sequence that it is part of.
    if (call.sequence || name === STOP_TOOL) return super.call(name, given, call);
    const stop = new AbortController();
    const result = call.progress.within({ signal: stop.signal }, (progress) =>
      super.call(name, given, { ...call, progress }),
    );
    this.#running.set(stop, result);
    try {
      return await result;
    } finally {
      this.#running.delete(stop);
    }
  }

  async #stopAll(call: ToolCall): Promise<ToolResult> {
    const before = this.#running.size;
    const ended = Promise.allSettled(this.#running.values());
    for (const stop of this.#running.keys()) stop.abort();
    // As a step it would be waiting for its own sequence.
    if (!call.sequence) await Promise.race([ended, sleep(STOP_WAIT_MS, undefined, { ref: false })]);
    return { data: { active_before: before, active_after: this.#running.size } };
  }
}
