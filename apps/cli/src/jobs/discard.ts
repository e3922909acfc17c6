import { AutomationError } from '@terminator-kit/core';
import { discard, namedRun, type RunFlags } from '@terminator-kit/job-tools';
import { suggestCommand } from '@terminator-kit/run-registry';
import { askLine } from './ask-line.ts';

export async function discardNamed(name: string, options: RunFlags & { yes?: boolean }): Promise<void> {
  const { registry, record } = await namedRun(name, options);
  const discarded = await discard(registry, record, async (notice) => {
    console.log(notice);
    if (options.yes) return true;
    if (process.stdin.isTTY) return /^y(es)?$/i.test((await askLine('Discard it? [y/N] ')).trim());
    throw new AutomationError(
      'InvalidArgument',
      'Nothing was removed, since there is no terminal to ask on',
      {
        hint: `To go ahead: ${suggestCommand('discard', record, '--yes')}`,
      },
    );
  });
  console.log(`${discarded ? 'Discarded' : 'Kept'} run ${record.runKey}.`);
  if (!discarded) process.exitCode = 1;
}
