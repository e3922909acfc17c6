import { mergeRun, showChanges } from '@terminator-kit/workspace';
import { statusOf } from '@terminator-kit/run-registry';
import { namedRun, type RunFlags } from './named-run.ts';

export async function printDiff(name: string, options: RunFlags & { stat?: boolean }): Promise<void> {
  const form = options.stat ? 'stat' : process.stdout.isTTY ? 'review' : 'patch';
  const { succeeded, leftOut } = await showChanges((await namedRun(name, options)).record, form);
  for (const work of leftOut) console.error(`warning: not shown: ${work}`);
  process.exitCode = succeeded ? 0 : 1;
}

export async function merge(name: string, options: RunFlags): Promise<void> {
  const { registry, record } = await namedRun(name, options);
  const { into, changed, committedLeftovers, earlierCommits } = await mergeRun(registry, record);
  if (committedLeftovers) console.log('Committed what the run had left uncommitted.');
  console.log(
    changed
      ? `Merged run ${record.runKey} into ${into} in ${record.originalRepoPath}.`
      : `Nothing to merge: ${into} already has all of run ${record.runKey}.`,
  );
  if (earlierCommits > 0)
    console.error(
      `warning: the merge also brought ${earlierCommits} earlier commit(s) that the run started from.`,
    );
  if (changed && record.outcome !== 'success')
    console.error(`warning: the run had not succeeded (${statusOf(record)}).`);
}
