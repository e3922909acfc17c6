import type { CallToolResult } from '@modelcontextprotocol/server';
import { AutomationError } from '@terminator-kit/core';
import type { CallOrigin } from '../tool-call.ts';

/** One POST, from its admission until the work that it started has stopped. */
export class Exchange implements CallOrigin {
  readonly requestId: string;
  readonly directory: string | undefined;
  readonly #controller = new AbortController();
  readonly #timer: NodeJS.Timeout | undefined;
  readonly #work: Promise<void>[] = [];
  /** Why a call was cut short. A call that finished in spite of a cancellation keeps its own result. */
  interruption: AutomationError | undefined;

  constructor(requestId: string, directory: string | undefined, timeoutMs: number) {
    this.requestId = requestId;
    this.directory = directory;
    if (timeoutMs === 0) return;
    this.#timer = setTimeout(() => {
      this.#controller.abort(new AutomationError('Timeout', `The request timed out after ${timeoutMs} ms`));
    }, timeoutMs);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  cancel(message: string): void {
    this.#controller.abort(new AutomationError('Cancelled', message));
  }

  onWork(outcome: Promise<CallToolResult>): void {
    const note = ({ isError }: CallToolResult): void => {
      if (isError && this.signal.aborted) this.interruption = this.signal.reason as AutomationError;
    };
    this.#work.push(outcome.then(note, () => undefined));
  }

  async stopped(): Promise<void> {
    await Promise.all(this.#work);
    clearTimeout(this.#timer);
  }
}
