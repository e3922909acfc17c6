import type { ToolCall } from '@terminator-kit/core';
import type { PiContext } from './pi-api.ts';

/** Puts tools' questions to the user. Pi runs calls side by side but shows one dialog, so they take turns. */
export class Asker {
  #last: Promise<unknown> = Promise.resolve();

  /** Nothing, in a mode that has no user. */
  for(context: PiContext | undefined, signal: AbortSignal | undefined): ToolCall['ask'] {
    if (context?.mode !== 'tui' && context?.mode !== 'rpc') return undefined;
    return ({ message, choices = [] }) => {
      const answer = this.#last.then(() => context.ui.select(message, [...choices], { signal }));
      this.#last = answer.catch(() => undefined);
      return answer;
    };
  }
}
