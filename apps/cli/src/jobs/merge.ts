import { judgesOf, plainLines, type RunOptions } from '@terminator-kit/job-runner';
import { mergeRun, type MergeRequest } from '@terminator-kit/workspace';
import { onInterrupts } from '../interruption.ts';
import { namedRun, type RunFlags } from './named-run.ts';

interface MergeFlags
  extends RunFlags, Pick<MergeRequest, 'message' | 'squash' | 'force' | 'include' | 'leave' | 'pr'> {
  retest: boolean;
}

export async function merge(name: string, flags: MergeFlags, secrets: Partial<RunOptions>): Promise<void> {
  const { registry, record } = await namedRun(name, flags);
  const judges: MergeRequest['judges'] = async (run) => {
    const [stop, force] = [new AbortController(), new AbortController()];
    const onEvent = plainLines((text) => void process.stdout.write(text));
    const found = await judgesOf(registry, run, {
      ...secrets,
      onEvent,
      signal: stop.signal,
      forceSignal: force.signal,
    });
    return {
      ...found,
      // An interrupted retest must still put the worktree back.
      run: (place) =>
        found.run(place).finally(
          onInterrupts(
            (signal) => stop.abort(`Interrupted by ${signal}`),
            () => force.abort(),
          ),
        ),
    };
  };
  const { into, changed, pullRequest } = await mergeRun(registry, record, {
    ...flags,
    cwd: process.cwd(),
    byId: name === record.runId,
    judges: flags.retest ? judges : undefined,
    onNotice: (level, message) =>
      level === 'info' ? console.log(message) : console.error(`warning: ${message}`),
  });
  if (!changed) console.log(`Nothing to merge: ${into} already has all of run ${record.runKey}.`);
  else if (pullRequest !== undefined)
    console.log(`Pushed ${record.worktreeBranch}. Its pull request: ${pullRequest}`);
  else console.log(`Merged run ${record.runKey} into ${into} in ${record.originalRepoPath}.`);
}
