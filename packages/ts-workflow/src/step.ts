import { withCallLimit } from '@terminator-kit/classic/client';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { annotate, asError, type StepError } from './errors.ts';
import { isMarker } from './markers.ts';
import type { StepOutcome, Tally } from './supervision.ts';
import { surroundings } from './surroundings.ts';
import type {
  AnyStep,
  ErrorRecoveryResult,
  Step,
  StepConfig,
  StepContext,
  StepResult,
  Unchecked,
  Values,
} from './types.ts';

const DEFAULT_RETRY_DELAY_MS = 1000;

const ownRuns = new WeakSet<object>();
/** The stack at the time each step was made, which says where it was written. */
const origins = new WeakMap<object, Error>();

export function createStep<
  Input = Unchecked,
  Output = Unchecked,
  StateIn extends Values = Values,
  StateOut extends Values = Values,
>(config: StepConfig<Input, Output, StateIn, StateOut>): Step<Input, Output, StateIn, StateOut> {
  if (typeof config?.execute !== 'function')
    throw new TypeError(`The step "${config?.id}" needs an execute function`);
  const step: AnyStep = {
    config,
    async run(args) {
      const { marker, data } = await new Visit(config, args, { attempts: 0 }).run();
      return marker ?? data;
    },
    getMetadata: () => ({ id: config.id, name: config.name, description: config.description }),
  };
  ownRuns.add(step.run);
  origins.set(config, new Error());
  return step;
}

export function originOf({ config }: AnyStep): string | undefined {
  return origins.get(config)?.stack;
}

export async function visitStep(step: AnyStep, args: StepContext, tally: Tally): Promise<StepOutcome> {
  if (ownRuns.has(step.run)) return new Visit(step.config, args, tally).run();
  // A file may wrap a step's `run`, as for logging.
  const result: unknown = await step.run(args);
  return isMarker(result) && !('__retry' in result) ? { marker: result } : { data: result };
}

/** One visit to a step: its condition, its attempts and its recovery. */
class Visit {
  readonly #config: AnyStep['config'];
  readonly #args: StepContext;
  readonly #tally: Tally;
  readonly #started = Date.now();
  #failures = 0;

  constructor(config: AnyStep['config'], args: StepContext, tally: Tally) {
    this.#config = config;
    this.#args = args;
    this.#tally = tally;
  }

  async run(): Promise<StepOutcome> {
    const { condition } = this.#config;
    const { input, context } = this.#args;
    // A promise is always truthy, so a condition that was written as async would never skip its step.
    if (condition && !(await condition({ input, context }))) return { skipped: true };
    return this.#attemptUntilDone();
  }

  async #attemptUntilDone(): Promise<StepOutcome> {
    const { onError, retries = 0, retryDelayMs = DEFAULT_RETRY_DELAY_MS } = this.#config;
    for (;;) {
      let outcome: StepOutcome | 'again';
      try {
        outcome = await this.#attempt();
      } catch (thrown) {
        const error = this.#described(asError(thrown));
        const attempt = this.#failures++;
        if (onError) outcome = await this.#recover(onError, error, attempt);
        else if (attempt < retries) outcome = await sleep(retryDelayMs * 2 ** attempt, 'again' as const);
        else if (retries > 0) throw annotate(error, { recoverable: false, code: 'MAX_RETRIES_EXCEEDED' });
        else throw annotate(error, { recoverable: error.recoverable ?? false });
      }
      if (outcome !== 'again') return outcome;
      // A step that never waits would keep timers from firing.
      await nextTurn();
    }
  }

  async #attempt(): Promise<StepOutcome | 'again'> {
    const { id, expect } = this.#config;
    const { context } = this.#args;
    this.#tally.attempts++;
    const result = await this.#execute();
    if (isMarker(result)) return '__retry' in result ? 'again' : { marker: result };
    const returned: Values = typeof result === 'object' && result !== null ? result : {};
    const { state, data }: StepResult =
      'state' in returned || 'data' in returned ? returned : { state: returned };
    if (typeof state === 'object') Object.assign(context.state, state);
    if (data !== undefined) context.data[id] = data;
    const verdict = expect && (await expect({ ...this.#args, result: data }));
    if (expect && !verdict?.success)
      throw new Error(`Expectation failed: ${verdict?.message || 'Expectation not met'}`);
    return { data };
  }

  async #execute(): Promise<unknown> {
    const { timeout } = this.#config;
    if (!timeout) return this.#config.execute(this.#args);
    const error = Object.assign(new Error(`Step timeout after ${timeout}ms`), { name: 'StepTimeout' });
    const over = surroundings.onTimeLimit?.(timeout);
    return withCallLimit(timeout, error, () => this.#config.execute(this.#args)).finally(over);
  }

  async #recover(
    onError: NonNullable<AnyStep['config']['onError']>,
    error: StepError,
    attempt: number,
  ): Promise<StepOutcome | 'again'> {
    let rerun: Promise<StepOutcome> | undefined;
    let retried: StepOutcome | undefined;
    let isRunning = false;
    const retry = (): Promise<unknown> => {
      isRunning = true;
      retried = undefined;
      rerun = nextTurn()
        .then(() => this.#attemptUntilDone())
        .finally(() => (isRunning = false));
      const data = rerun.then((outcome) => (retried = outcome).data);
      data.catch(() => undefined);
      return data;
    };
    const answer: unknown = await onError({ ...this.#args, error, attempt, retry });
    // A retry that the handler did not await still decides the step.
    if (isRunning) retried = await rerun;
    if (isMarker(answer))
      return '__retry' in answer ? 'again' : { marker: answer, swallowed: retried ? undefined : error };
    const { recoverable, reason } = Object(answer) as Partial<ErrorRecoveryResult>;
    if (retried && (answer === retried.data || recoverable !== false)) return retried;
    if (answer == null || recoverable) return { swallowed: error };
    const metadata = { ...error.metadata, ...(reason !== undefined && { reason }) };
    throw annotate(error, { recoverable: false, code: error.code ?? 'RECOVERY_FAILED', metadata });
  }

  #described(error: StepError): StepError {
    const { id: stepId, name: step } = this.#config;
    const own = { step, stepId, duration: Date.now() - this.#started, timestamp: new Date().toISOString() };
    return annotate(error, { metadata: error.metadata ?? own });
  }
}
