import { AutomationError } from '@terminator-kit/core';
import type { RunRecord, WorkflowRegistryService } from '@terminator-kit/run-registry';
import { abandonTrial } from '../landing/trial.ts';
import { RunFiles } from './run-files.ts';

/** Has `reopen` make a finished run live again, while no merge or removal is at its files. */
export async function whileReopening<T>(
  registry: WorkflowRegistryService,
  record: RunRecord,
  reopen: () => Promise<T>,
): Promise<T> {
  const files = await RunFiles.find(record, registry.runDirectoryFor(record));
  if (!files) return reopen();
  return files.alone(async () => {
    await abandonTrial(files);
    if (record.worktreeClosed && !(await files.findTip())) {
      const message = `The work of run ${record.runKey} is gone: ${files.branch} no longer exists`;
      throw new AutomationError('NotFound', message, { hint: 'Start a new run.' });
    }
    if (files.manifest.retest) files.note({ retest: undefined });
    return reopen();
  });
}
