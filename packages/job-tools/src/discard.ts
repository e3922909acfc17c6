import { AutomationError } from '@terminator-kit/core';
import type { RunRecord, WorkflowRegistryService } from '@terminator-kit/run-registry';
import { assertIdle, discardRun, workAtStake } from '@terminator-kit/workspace';
import { isDeepStrictEqual } from 'node:util';
import { asOnScreen } from './run-output.ts';

/** Removes a run once `confirm`, which is told what would be lost, has agreed. Gives whether it did. */
export async function discard(
  registry: WorkflowRegistryService,
  record: RunRecord,
  confirm: (notice: string) => Promise<boolean>,
): Promise<boolean> {
  assertIdle(registry, record);
  const losses = await workAtStake(registry, record);
  if (!(await confirm(noticeOf(record, losses)))) return false;
  // An answer can take minutes, and holds only for what was named.
  const now = await registry.findRun({
    runKey: record.runKey,
    workspace: record.workspace,
    runId: record.runId,
  });
  if (!isDeepStrictEqual(await workAtStake(registry, now), losses))
    throw new AutomationError(
      'Conflict',
      `The work of run ${record.runKey} changed meanwhile, so it was kept`,
    );
  await discardRun(registry, now);
  return true;
}

function noticeOf({ runKey, worktreeBranch, originalRepoPath }: RunRecord, losses: string[]): string {
  const removed = worktreeBranch
    ? `its logs and files, its worktree, and the branch ${worktreeBranch} in ${originalRepoPath}`
    : 'its logs and files';
  const stake = losses.length > 0 ? ['Work would be lost:', ...losses.map((loss) => `- ${loss}`)] : [];
  const safe = worktreeBranch && losses.length === 0 ? ['It has no unmerged work.'] : [];
  return asOnScreen([`Discarding run ${runKey} removes ${removed}.`, ...stake, ...safe].join('\n'));
}
