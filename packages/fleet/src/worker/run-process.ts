import { startProcess } from '@terminator-kit/process';
import { entryPath } from '@terminator-kit/core';
import { type RunAddress, WorkflowRegistryService } from '@terminator-kit/run-registry';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import type { RunResult, Submission } from '../protocol.ts';

/** How long a run that was asked to stop has for its clean-up steps. */
const STOP_GRACE_MS = 60_000;

export type Display = 'private' | 'current';

/** What a run's process is told first. Any later message, or the loss of its worker, stops it. */
export interface RunOrder extends Omit<Submission, 'files'> {
  id: string;
  /** The run's own folder; `main` is an absolute path in it. */
  folder: string;
  display: Display;
}

export type Ending = Omit<RunResult, 'attempts' | 'worker'>;

/** What the process says. Secrets are already masked in it. */
export interface RunMessage {
  step?: string;
  /** A job workflow's place in the worker's registry. */
  registered?: RunAddress;
  ending?: Ending;
}

interface ProcessOptions {
  log: string;
  signal: AbortSignal;
  onStep(step: string): void;
}

/** Runs it in a process of its own, so that displays stay apart and a crash ends only this run. */
export async function runInProcess(
  order: RunOrder,
  { log, signal, onStep }: ProcessOptions,
): Promise<Ending> {
  const output = openSync(log, 'a', 0o600);
  const running = startProcess(process.execPath, [entryPath('fleet-run')], {
    env: environmentFor(order.display),
    stdio: ['ignore', output, output, 'ipc'],
    patienceMs: STOP_GRACE_MS,
  });
  const { child } = running;
  closeSync(output);
  const heard: RunMessage = {};
  child.on('message', (message: RunMessage) => {
    Object.assign(heard, message);
    if (message.step !== undefined) onStep(message.step);
  });
  // A process that has gone cannot be told, and its exit says so.
  const tell = (message: object): void => void (child.connected && child.send(message, () => undefined));
  let grace: NodeJS.Timeout | undefined;
  const stop = (): void => {
    tell({ stop: true });
    grace = setTimeout(() => child.kill('SIGKILL'), STOP_GRACE_MS);
  };
  tell(order);
  if (signal.aborted) stop();
  else signal.addEventListener('abort', stop);
  try {
    const [code, killer] = (await once(child, 'close')) as [number | null, string | null];
    if (heard.ending) return heard.ending;
    await running.end();
    if (heard.registered) await closeAbandonedJob(heard.registered);
    return { status: 'interrupted', message: `Its process ended with ${killer ?? `exit code ${code}`}` };
  } finally {
    signal.removeEventListener('abort', stop);
    clearTimeout(grace);
  }
}

function environmentFor(display: Display): NodeJS.ProcessEnv {
  // The worker's own credentials are no business of a run.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^TEMPORAL_(API_KEY|TLS|GRPC_META)/.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    TERMINATOR_HEADLESS: String(display === 'private'),
    // Scripts that were sent lie outside the worker's directory, and would not find its packages.
    NODE_PATH: [resolve('node_modules'), process.env.NODE_PATH].filter(Boolean).join(delimiter),
  };
}

async function closeAbandonedJob(address: RunAddress): Promise<void> {
  const registry = new WorkflowRegistryService();
  const record = await registry.readRun(address);
  if (record) await registry.endOrphans(record);
  await registry.reconcile(address.workspace, address.runKey);
}
