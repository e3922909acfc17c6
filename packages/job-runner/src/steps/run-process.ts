import { messageOf, Progress, unlessMissing } from '@terminator-kit/core';
import { readFileSync } from 'node:fs';
import type { StepExecution } from './host-executor.ts';
import type { ProcessRequest, StepProcess } from './processes.ts';
import { statusFile } from './step-environment.ts';
import type { ActiveStep } from './step-types.ts';

const STATUS_POLL_MS = 50;
/** An agent that has said it is done gets this long to print its last words and exit by itself. */
export const LAST_WORDS_MS = { onTerminal: 300, piped: 1500 };
const HOST_STOP_MS = 5000;
const EXIT_ON_CTRL_C = 130;

type ProcessLaunch = Omit<ProcessRequest, 'read'> & Partial<Pick<ProcessRequest, 'read'>>;

/** With `lastWordsMs`, the status file can end the step too. */
export async function runProcess(
  active: ActiveStep,
  launch: ProcessLaunch,
  lastWordsMs?: number,
): Promise<number> {
  const { session, stdout } = active.list.attempt;
  active.progress.throwIfEnded();
  const process = await session.processes.start({ stdout, read: () => active.output.reader(), ...launch });
  return awaitEnd(active, process, lastWordsMs);
}

export function runOnTerminal(active: ActiveStep, launch: ProcessLaunch): Promise<number> {
  const { session } = active.list.attempt;
  return session.terminal.use(async () => {
    session.reporter.emit({ type: 'terminal', held: true });
    try {
      const exitCode = await runProcess(active, { ...launch, onTerminal: true }, LAST_WORDS_MS.onTerminal);
      // The terminal sent its Ctrl+C to the step alone, but the user meant the run.
      if (exitCode === EXIT_ON_CTRL_C) session.stop('Interrupted by SIGINT');
      return exitCode;
    } finally {
      session.reporter.emit({ type: 'terminal', held: false });
    }
  });
}

/** Gives the exit code of a step that a host executes. */
export function awaitHost(
  active: ActiveStep,
  execution: StepExecution,
  lastWordsMs?: number,
): Promise<number> {
  if (execution.ref) active.report({ status: 'running', ref: execution.ref });
  const exited = execution.completion.then((result) => {
    if ('error' in result && result.error !== undefined) throw new Error(messageOf(result.error));
    return 'exitCode' in result ? result.exitCode : 1;
  });
  const stop = async (): Promise<unknown> => Promise.all([execution.stop(), exited]);
  const end = (): Promise<void> =>
    Progress.run({ timeoutMs: HOST_STOP_MS }, (progress) => progress.race(stop())).then(
      () => undefined,
      () => undefined,
    );
  return awaitEnd(active, { exited, end }, lastWordsMs);
}

async function awaitEnd(
  active: ActiveStep,
  process: StepProcess,
  lastWordsMs: number | undefined,
): Promise<number> {
  const { progress, directory } = active;
  const saidDone = (): boolean =>
    lastWordsMs !== undefined &&
    /^\s*yes\s*$/i.test(unlessMissing(() => readFileSync(statusFile(directory), 'utf8')) ?? '');
  let timer: NodeJS.Timeout | undefined;
  const done = new Promise<'done'>((resolve) => {
    const look = (): void => {
      timer = saidDone() ? setTimeout(resolve, lastWordsMs, 'done') : setTimeout(look, STATUS_POLL_MS);
    };
    if (lastWordsMs !== undefined) look();
  });
  try {
    const ending = await progress.race(Promise.race([process.exited, done]));
    if (ending === 'done') await process.end(false);
    return ending === 'done' || saidDone() ? 0 : ending;
  } catch (error) {
    await process.end(true);
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
