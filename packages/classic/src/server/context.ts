import type { UiNode } from '@terminator-kit/accessibility';
import {
  AutomationError,
  hasCode,
  type Progress,
  Scope,
  type ToolArguments,
  type ToolCall,
  type ToolRegistry,
} from '@terminator-kit/core';
import {
  type AppView,
  DEFAULT_PATIENCE_MS,
  type Desktop,
  detached,
  type Element as LiveElement,
  findAgain,
  readApp,
  takeTurn,
  withInputLock,
} from '@terminator-kit/desktop';
import type { DesktopAccess } from '@terminator-kit/desktop-tools';
import { selectorLink } from '@terminator-kit/selector';
import type { Remote, RemoteElement } from './remote.ts';

/** A run of reads, such as the name of each match, shares one reading of the application for this long. */
const FRESH_MS = 100;
/** A slow reading is kept longer, so that rereading never takes most of a loop's time. */
const FRESH_PER_READ_MS = 4;

export interface Host extends DesktopAccess {
  registry: ToolRegistry;
}

export type Readings = Map<number, { app: AppView; until: number }>;

/** What serving one method call needs. */
export class Context {
  readonly call: ToolCall & DesktopAccess & { sandboxed?: boolean };
  readonly progress: Progress;
  readonly #registry: ToolRegistry;
  readonly #readings: Readings;

  constructor({ registry, desktop }: Host, call: ToolCall, readings: Readings) {
    this.call = { ...call, desktop };
    this.progress = call.progress;
    this.#registry = registry;
    this.#readings = readings;
  }

  desktop(): Promise<Desktop> {
    return this.call.desktop(this.progress);
  }

  /** Calls a tool, on `element` if one is given. */
  async tool<Reply = Record<string, unknown>>(
    name: string,
    args: ToolArguments,
    element?: RemoteElement,
  ): Promise<Reply> {
    // The focus goes back when the run ends, and a caller who asks for that means now.
    const run = args.restore_focus === true ? new Scope() : this.call.run;
    // A tool has its own `desktop`, which for a script is another thing, and ours would replace it.
    const { desktop: _desktop, ...own } = this.call;
    const call = { ...own, run, turn: this.call.turn ?? this.call.run, within: element?.remembered };
    try {
      const given = element ? { ...args, selector: selectorLink(element.node) } : args;
      return (await this.#registry.call(name, given, call)).data as Reply;
    } finally {
      this.#readings.clear();
      if (run !== this.call.run) await run.close();
    }
  }

  /** Calls a tool whose events are not the script's own, so that only its warnings are passed on. */
  quietly<Reply>(name: string, args: ToolArguments): Promise<Reply> {
    const emit: ToolCall['emit'] = (event) => void (event.type === 'warning' && this.call.emit(event));
    const host = { registry: this.#registry, desktop: this.call.desktop };
    return new Context(host, { ...this.call, emit }, this.#readings).tool(name, args);
  }

  /** Terminator has one set of options for every action, and each takes those that apply to it. */
  takenBy(tool: string, args: ToolArguments): ToolArguments {
    const { properties } = this.#registry.get(tool).input;
    return Object.fromEntries(Object.entries(args).filter(([name]) => Object.hasOwn(properties, name)));
  }

  /** Sends input that no tool sends. */
  async input<T>(work: (desktop: Desktop) => Promise<T>): Promise<T> {
    const desktop = await this.desktop();
    await takeTurn(desktop, this.call.turn ?? this.call.run, this.progress);
    return withInputLock(desktop, this.progress, () => work(desktop)).finally(() => this.#readings.clear());
  }

  /** The element as it is now. */
  async read(element: RemoteElement): Promise<LiveElement> {
    const desktop = await this.desktop();
    const { node, remembered } = element;
    const kept = this.#readings.get(node.owner.pid);
    const app = kept && performance.now() < kept.until ? kept.app : await this.#readAfresh(desktop, node);
    const found = await findAgain(desktop, remembered, app, this.progress);
    if (!found) throw detached(node);
    return found;
  }

  async #readAfresh(desktop: Desktop, node: UiNode): Promise<AppView> {
    const started = performance.now();
    try {
      const app = await readApp(desktop, node.owner, DEFAULT_PATIENCE_MS, this.progress);
      this.keep(app, performance.now() - started);
      return app;
    } catch (error) {
      throw hasCode(error, 'WindowNotFound') ? detached(node) : error;
    }
  }

  keep(app: AppView, readMs = 0): void {
    this.#readings.set(app.owner.pid, {
      app,
      until: performance.now() + Math.max(FRESH_MS, FRESH_PER_READ_MS * readMs),
    });
  }

  /** A sandboxed script drives the desktop, and gets no shell or files through it. */
  refuseInSandbox(what: string): void {
    if (this.call.sandboxed)
      throw new AutomationError('PermissionDenied', `${what} is not available in the sandbox`, {
        hint: 'Use the javascript engine.',
      });
  }
}

type Arguments<List> = { [Index in keyof List]: Exclude<Remote<List[Index]>, null> };

/** The handlers for an interface's methods. Null arguments arrive as undefined. */
export type Served<Api, Self extends unknown[] = []> = {
  [Method in keyof Api]: Api[Method] extends (...args: infer List) => infer Result
    ? (
        context: Context,
        ...args: [...Self, ...Arguments<List>]
      ) => Remote<Awaited<Result>> | Promise<Remote<Awaited<Result>>>
    : never;
};

export function unsupported(name: string): () => never {
  return () => {
    throw new AutomationError('UnsupportedOperation', `${name} is not supported`);
  };
}
