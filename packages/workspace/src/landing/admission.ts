import { AutomationError } from '@terminator-kit/core';
import {
  answerHint,
  hasFailed,
  isWaiting,
  type RunRecord,
  shellWord,
  statusOf,
  suggestCommand,
  type WorkflowRegistryService,
} from '@terminator-kit/run-registry';
import { existsSync } from 'node:fs';
import { repositoryAt, repositoryOf } from '../checkout/repository.ts';
import type { Git } from '../git.ts';
import { latestNamesake } from '../namesakes.ts';
import { mergeCommand, type MergeRequest } from './request.ts';

/** What git is in the middle of, by the file that it keeps meanwhile. */
const UNDER_WAY = Object.entries({
  'rebase-merge': 'a rebase',
  'rebase-apply': 'a rebase',
  MERGE_HEAD: 'a merge',
  CHERRY_PICK_HEAD: 'a cherry-pick',
  REVERT_HEAD: 'a revert',
  BISECT_LOG: 'a bisection',
});

/** Refuses when the user may well have meant another run. */
export async function assertMeant(
  registry: WorkflowRegistryService,
  record: RunRecord,
  request: MergeRequest,
): Promise<void> {
  const [here, there] = await Promise.all([repositoryAt(request.cwd), repositoryOf(record)]);
  const namesake = request.byId
    ? undefined
    : await latestNamesake(registry, record, here, (run) => Boolean(run.worktreeBranch));
  const latest = namesake?.run;

  if (here !== undefined && there !== undefined && here !== there) {
    const command = `cd ${shellWord(record.originalRepoPath ?? there)} && ${mergeCommand(record, request)}`;
    const ours = latest ? `This repository's run of that name: ${mergeCommand(latest, request)}\n` : '';
    throw new AutomationError('Conflict', `Run ${record.runKey} belongs to another repository, ${there}`, {
      hint: `${ours}To merge it there: ${command}`,
    });
  }
  if (!latest || !namesake.later) return;
  throw new AutomationError('Conflict', namesake.later, {
    hint: `To merge the latest: ${mergeCommand(latest, request)}\nTo merge the earlier one: ${mergeCommand(record, { ...request, byId: true })}`,
  });
}

export function hasPassed(record: RunRecord): boolean {
  // The oldest of workflow-mcp's records have only a stage.
  return (
    (record.effectiveOutcome ?? record.outcome ?? (record.stage === 'completed' && 'success')) === 'success'
  );
}

export function assertPassed(record: RunRecord, request: MergeRequest): void {
  if (request.force || hasPassed(record)) return;
  if (isWaiting(record))
    throw new AutomationError('Conflict', `Run ${record.runKey} is waiting for approval`, {
      hint: answerHint(record),
    });
  const recover = hasFailed(record) ? `To resume it: ${suggestCommand('recover-workflow', record)}\n` : '';
  throw new AutomationError('Conflict', `Run ${record.runKey} did not pass (${statusOf(record)})`, {
    hint: `${recover}To merge it all the same: ${mergeCommand(record, request, '--force')}`,
  });
}

export async function assertAtRest(git: Git): Promise<void> {
  const folder = await git.run('rev-parse', '--absolute-git-dir');
  const [, what] = UNDER_WAY.find(([name]) => existsSync(`${folder}/${name}`)) ?? [];
  const conflicts = await conflictsIn(git);
  if (!what && conflicts.length === 0) return;
  const state = what ? `is in the middle of ${what}` : `has unresolved conflicts in ${conflicts.join(', ')}`;
  throw new AutomationError('Conflict', `${git.directory} ${state}`, { hint: 'Finish or abort that first.' });
}

export function conflictsIn(git: Git): Promise<string[]> {
  return git.differences('--diff-filter=U');
}
