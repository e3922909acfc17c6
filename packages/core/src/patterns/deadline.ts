import { createContext, Script } from 'node:vm';
import { systemCode } from '../errors.ts';

let runner: { script: Script; context: { work?: () => void } } | undefined;

/** Runs synchronous matching, and stops it wherever it is after `timeoutMs`. Gives false if it had to. */
export function finishesWithin(timeoutMs: number, work: () => void): boolean {
  const { script, context } = (runner ??= { script: new Script('work()'), context: createContext() });
  context.work = work;
  try {
    script.runInContext(context, { timeout: Math.ceil(Math.max(1, timeoutMs)) });
    return true;
  } catch (error) {
    // Deep backtracking can also run out of stack.
    if (systemCode(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' || error instanceof RangeError) return false;
    throw error;
  } finally {
    context.work = undefined;
  }
}
