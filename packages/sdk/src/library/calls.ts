import {
  AutomationError,
  Progress,
  Scope,
  type ToolArguments,
  type ToolCall,
  type ToolResult,
} from '@terminator-kit/core';
import type { Runtime } from '../runtime.ts';
import type { CallOptions, Effect, ElementInfo, Image } from './types.ts';

export type Reply = Record<string, unknown>;

/** One caller's use of a runtime: its tree indexes, the applications it opened, and its calls under way. */
export class Caller {
  readonly #runtime: Runtime;
  readonly #scope = new Scope();
  readonly #closing = new AbortController();
  readonly #running = new Set<Promise<unknown>>();
  #closed: Promise<void> | undefined;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** Runs `work` as a call. With `ownRun`, its window changes are undone when it ends and not at `close`. */
  async run<T>(
    signal: AbortSignal | undefined,
    work: (call: ToolCall) => Promise<T>,
    ownRun = false,
  ): Promise<T> {
    const turn = new Scope();
    const run = ownRun ? turn : this.#scope;
    const result = Progress.run({ signal: this.#closing.signal }, (open) =>
      open.within({ signal }, (progress) =>
        work({ progress, connection: this.#scope, run, turn, emit() {}, directory: process.cwd() }),
      ),
    ).finally(() => turn.close());
    this.#running.add(result);
    try {
      return await result;
    } finally {
      this.#running.delete(result);
    }
  }

  /** `options` are the tool's further arguments, in camel case. */
  result(tool: string, args: ToolArguments, { signal, ...options }: CallOptions = {}): Promise<ToolResult> {
    const given = {
      ...renameKeys(options, (key) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)),
      ...args,
    };
    return this.run(signal, (call) => this.#runtime.registry.call(tool, given, call));
  }

  async reply<T = Reply>(tool: string, args: ToolArguments, options?: CallOptions): Promise<T> {
    return camelCased((await this.result(tool, args, options)).data as Reply);
  }

  async act(tool: string, args: ToolArguments, options?: CallOptions): Promise<Effect> {
    const reply = await this.reply<Partial<Effect> & { uiDiff?: string; hasUiChanges?: boolean }>(
      tool,
      args,
      options,
    );
    const {
      effect = 'unconfirmed',
      uiDiff = '',
      openedWindows = [],
      closedWindows = [],
      warnings = [],
      element,
    } = reply;
    const changes = reply.hasUiChanges ? uiDiff.split('\n') : [];
    return {
      effect,
      changes,
      openedWindows,
      closedWindows,
      warnings,
      element: element && elementInfo(element),
    };
  }

  async image(args: ToolArguments, options?: CallOptions): Promise<Image> {
    const [image] = (await this.result('capture_screenshot', args, options)).images ?? [];
    if (image) return image;
    throw new AutomationError('Internal', 'capture_screenshot gave no image');
  }

  close(): Promise<void> {
    this.#closing.abort(new AutomationError('Cancelled', 'The desktop has been closed'));
    return (this.#closed ??= Promise.allSettled(this.#running)
      .then(() => this.#scope.close())
      .finally(() => this.#runtime.close()));
  }
}

export function elementInfo(summary: unknown): ElementInfo {
  const info = camelCased<ElementInfo>(summary as Reply);
  // An empty field's text is empty, whatever its label says.
  return {
    ...info,
    text: info.text || (['Edit', 'Document', 'ComboBox', 'Spinner'].includes(info.role) ? '' : info.name),
  };
}

export function camelCased<T>(record: object): T {
  return renameKeys(record, (key) =>
    key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()),
  ) as T;
}

function renameKeys(record: object, rename: (key: string) => string): Reply {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [rename(key), value]));
}
