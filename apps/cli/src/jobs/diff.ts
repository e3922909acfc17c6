import { namedRun, type RunFlags } from '@terminator-kit/job-tools';
import { showChanges } from '@terminator-kit/workspace';

export async function printDiff(name: string, options: RunFlags & { stat?: boolean }): Promise<void> {
  const form = options.stat ? 'stat' : process.stdout.isTTY ? 'review' : 'patch';
  const { registry, record } = await namedRun(name, options);
  const { succeeded, leftOut } = await showChanges(registry, record, form);
  for (const work of leftOut) console.error(`warning: not shown: ${work}`);
  process.exitCode = succeeded ? 0 : 1;
}
