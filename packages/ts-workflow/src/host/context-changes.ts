import { isRecord } from '@terminator-kit/core/basics';
import type { ContextChanges } from '@terminator-kit/ts-project';
import type { WorkflowContext } from '../types.ts';
import { savedData } from '../values.ts';

/** Says what has changed in a context. A loop over a table must not send and save the table for each row. */
export class ContextWatch {
  #known: Map<string, string | undefined> | undefined;

  changesIn({ data, state }: WorkflowContext): ContextChanges {
    const context = { data: savedData(data), state: savedData(state) };
    const known = this.#known;
    const now = new Map<string, string | undefined>();
    const changedIn = (part: 'data' | 'state'): Record<string, unknown> =>
      Object.fromEntries(
        Object.entries(context[part] as object).filter(([key, value]) => {
          const path = `${part}.${key}`;
          now.set(path, JSON.stringify(value));
          return known?.get(path) !== now.get(path);
        }),
      );
    // A step may put anything in the place of `data`.
    const patch =
      isRecord(context.data) && isRecord(context.state)
        ? { data: changedIn('data'), state: changedIn('state') }
        : undefined;
    this.#known = patch && now;
    const hasLostKeys = [...(known ?? [])].some(
      ([path, text]) => text !== undefined && now.get(path) === undefined,
    );
    if (!patch || !known || hasLostKeys) return { context };
    return Object.keys({ ...patch.data, ...patch.state }).length > 0 ? { patch } : {};
  }
}
