import { AutomationError, describeError, headOf, Secrets } from '@terminator-kit/core';
import type { Ending, RunMessage, RunOrder } from '../worker/run-process.ts';
import type { Execution, RunLog } from './execution.ts';

const MAX_TEXT_LENGTH = 4000;
const MAX_OUTPUT_BYTES = 64 * 1024;

interface Host {
  log: RunLog;
  signal: AbortSignal;
  /** Tells the worker where the run is. */
  tell(message: RunMessage): void;
}

/** Carries out a worker's order in this process. The ending is masked, and small enough for Temporal. */
export async function executeOrder(order: RunOrder, { log, signal, tell }: Host): Promise<Ending> {
  const secrets = new Secrets();
  const text = (given: string): string => headOf(secrets.maskText(given), MAX_TEXT_LENGTH);
  const execute = async (): Promise<Ending> => {
    const execution: Execution = {
      order,
      secrets,
      secretValues: Object.fromEntries(order.secrets.map((name) => [name, readSecret(name, secrets)])),
      log,
      signal,
      onStep: (step) => tell({ step: text(step) }),
      onRegistered: (registered) => tell({ registered }),
    };
    return order.kind === 'job'
      ? (await import('./execute-job.ts')).executeJob(execution)
      : (await import('./execute-sequence.ts')).executeSequence(execution);
  };
  const { message, step, output, ...ending } = await execute().catch((error: unknown): Ending => {
    log.write(`${secrets.maskText(describeError(error))}\n`);
    return { status: signal.aborted ? 'interrupted' : 'failed', message: describeError(error) };
  });
  const masked = secrets.mask(output);
  const fits = Buffer.byteLength(JSON.stringify(masked) ?? '') <= MAX_OUTPUT_BYTES;
  const note = fits ? '' : ' (Its output is too large to send, and is in the record.)';
  return {
    ...ending,
    message: text(message) + note,
    step: step && text(step),
    output: fits ? masked : undefined,
  };
}

function readSecret(name: string, secrets: Secrets): string {
  const value = process.env[name];
  if (!value)
    throw new AutomationError('NotFound', `The secret ${name} is not set in this worker's environment`);
  secrets.add(value, name);
  return value;
}
