import { plainLines, type RunOptions } from '@terminator-kit/job-runner';
import { mergeWork, namedRun, type RunFlags, type WorkRequest } from '@terminator-kit/job-tools';
import { onInterrupts } from '../interruption.ts';
import { recover } from './recover.ts';

type MergeFlags = RunFlags & Partial<Omit<WorkRequest, 'retest'>> & { retest: boolean };

export async function merge(name: string, flags: MergeFlags, secrets: Partial<RunOptions>): Promise<void> {
  const { registry, record } = await namedRun(name, flags);
  const [stop, force] = [new AbortController(), new AbortController()];
  const onEvent = plainLines((text) => void process.stdout.write(text));
  const result = await mergeWork(registry, record, {
    cwd: process.cwd(),
    byId: name === record.runId,
    ...flags,
    retest: flags.retest
      ? { ...secrets, onEvent, signal: stop.signal, forceSignal: force.signal }
      : undefined,
    // An interrupted retest must still put the worktree back.
    onRetest: () =>
      onInterrupts(
        (signal) => stop.abort(`Interrupted by ${signal}`),
        () => force.abort(),
      ),
    onNotice: (level, message) =>
      level === 'info' ? console.log(message) : console.error(`warning: ${message}`),
  });
  if (typeof result === 'string') return console.log(result);
  const { runKey, workspace } = record;
  await recover(runKey, { workspace, review: result }, secrets);
  // It has been told from its namesakes, and its id has changed.
  if (!process.exitCode) await merge(runKey, { ...flags, workspace, resolve: false, byId: true }, secrets);
}
