import { changesOf, mergeRun } from '@terminator-kit/workspace';
import { statusOf } from '@terminator-kit/run-registry';
import { runOnOurTerminal } from '@terminator-kit/process';
import { namedRun, type RunFlags } from './named-run.ts';

export async function printDiff(name: string, options: RunFlags & { stat?: boolean }): Promise<void> {
  const { directory, from, to, leftOut } = await changesOf((await namedRun(name, options)).record);
  // Git's own output, with the user's pager and colours. Piped, it is a patch that `git apply` takes whole.
  const form = options.stat ? ['--stat'] : process.stdout.isTTY ? [] : ['--binary', '--no-ext-diff'];
  const { code } = await runOnOurTerminal('git', [
    '-C',
    directory,
    'diff',
    '--no-relative',
    ...form,
    from,
    to,
    '--',
  ]);
  for (const work of leftOut) console.error(`warning: not shown: ${work} (in ${directory})`);
  process.exitCode = code ? 1 : 0;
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
