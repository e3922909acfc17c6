import { AutomationError, movePath } from '@terminator-kit/core';
import {
  type ActiveRun,
  hasFailed,
  isLive,
  type RunRecord,
  suggestCommand,
  type WorkflowRegistryService,
} from '@terminator-kit/run-registry';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { JobFolders } from '../hosted/job-folders.ts';
import { isMerged } from '../landing/standing.ts';
import { listSome } from '../paths.ts';
import { workBesideTree } from './changes.ts';
import { worktreeOf } from './locate.ts';
import { clearRemains } from './open.ts';
import { RunFiles } from './run-files.ts';
import { type Survey, survey } from './survey.ts';

/** Removes the folder of a run that has passed, or says why it stays. The branch stays in any case. */
export async function closeWorktree(run: ActiveRun): Promise<string | undefined> {
  const files = await RunFiles.find(run.record, run.directory);
  if (!files?.worktree) return 'it does not exist';
  const found = await survey(files);
  const [reason] = await workOnlyInFolder(files, found);
  if (reason) return reason;
  if (found.status?.branch !== files.branch) return `it is no longer on ${files.branch}`;
  if (found.hasBuilt && found.tip !== found.base && files.manifest.judges?.length)
    return 'a retest would need what its jobs installed or built';
  // Some of it can be recognised only while the folder is there.
  files.note({ brought: found.brought });
  run.update({ worktreeClosed: true });
  await removeFolder(files);
  return undefined;
}

/** What would be lost with the run's worktree and branch, a phrase each. */
export async function workAtStake(registry: WorkflowRegistryService, record: RunRecord): Promise<string[]> {
  if (!record.worktreeBranch) return [];
  const files = await RunFiles.find(record, registry.runDirectoryFor(record));
  if (!files) {
    const isLeft = existsSync(record.worktreePath ?? '');
    return isLeft ? [`${record.originalRepoPath} is gone, so its worktree cannot be checked`] : [];
  }
  if (!(await files.findTip())) return [];
  if (files.manifest.trial) return [`a merge of ${files.branch} has not finished`];
  const found = await survey(files);
  const { base, tip, status } = found;
  const atStake = await workOnlyInFolder(files, found);
  if (tip === base || (await isMerged(files, tip))) return atStake;
  const isAway = status && status.branch !== files.branch;
  const unmerged = isAway
    ? `it is no longer on ${files.branch}, and ${status.branch || tip.slice(0, 12)} is not merged`
    : `${files.branch} is not merged`;
  return [...atStake, unmerged];
}

/** Removes a run with its worktree and its branch, whatever they hold. */
export function discardRun(registry: WorkflowRegistryService, record: RunRecord): Promise<void> {
  return removeRun(registry, record, async () => undefined);
}

/** `check` runs once nothing else can touch the run, and throws to keep it. */
export async function removeRun(
  registry: WorkflowRegistryService,
  found: RunRecord,
  check: (record: RunRecord) => Promise<void>,
): Promise<void> {
  await whileIdle(registry, found, async (record, claimId) => {
    const files = await RunFiles.find(record, registry.runDirectoryFor(record));
    const remove = async (): Promise<void> => {
      await assertNotReopened(registry, record);
      await check(record);
      if (files) await removeFolderAndBranch(files);
      else if (worktreeOf(record)) await rm(record.worktreePath as string, { recursive: true });
      await new JobFolders(registry.home).releaseAll(record);
      await registry.removeRun(record, claimId);
    };
    await (files ? files.alone(remove) : remove());
  });
}

export function assertIdle(registry: WorkflowRegistryService, record: RunRecord): void {
  if (!isLive(record) && !registry.hasOrphans(record)) return;
  throw new AutomationError('Conflict', `Run ${record.runKey} is still at work`, {
    hint: `Wait for it, or stop it: ${suggestCommand('stop-workflow', record)}`,
  });
}

/** Refuses a run that is at work, and keeps a recovery from starting in one that has failed. */
export async function whileIdle<T>(
  registry: WorkflowRegistryService,
  record: RunRecord,
  work: (record: RunRecord, claimId?: string) => Promise<T>,
): Promise<T> {
  const { workspace, runKey, runId } = record;
  assertIdle(registry, record);
  if (!hasFailed(record)) return work(record);
  const { claimId } = await registry.claimRunRecovery(workspace, runKey, undefined, runId);
  try {
    // Claiming a stale run moves its folder.
    return await work((await registry.readRun(record)) ?? record, claimId);
  } finally {
    if (await registry.readRun(record)) await registry.releaseRunRecoveryClaim(workspace, runKey, claimId);
  }
}

/** Call while the run's files are held `alone`, which a reopening needs too. */
export async function assertNotReopened(registry: WorkflowRegistryService, record: RunRecord): Promise<void> {
  if ((await registry.readRun(record))?.runId !== record.runId)
    throw new AutomationError('Conflict', `Run ${record.runKey} has just been reopened or removed`);
}

async function workOnlyInFolder(files: RunFiles, found: Survey): Promise<string[]> {
  const { work } = found;
  return [
    ...(work.length > 0 ? [`it has uncommitted changes: ${listSome(work)}`] : []),
    ...(await workBesideTree(files, found)),
  ];
}

async function removeFolder({ checkout, record }: RunFiles): Promise<void> {
  const path = record.worktreePath as string;
  if (existsSync(await checkout.at(path).pathOf('locked')))
    throw new AutomationError('Conflict', `${path} is locked with "git worktree lock"`);
  // A folder that a kill left half deleted would read as the run's work, so it is first moved aside.
  await rm(binOf(path), { recursive: true, force: true });
  await checkout.exclusively(() => {
    movePath(path, binOf(path));
    return checkout.run('worktree', 'remove', '--force', path);
  });
  await rm(binOf(path), { recursive: true, force: true });
}

const binOf = (worktreePath: string): string => `${worktreePath}.workflow-mcp-removed`;

async function removeFolderAndBranch(files: RunFiles): Promise<void> {
  const { checkout, record, branch } = files;
  if (worktreeOf(record)) await removeFolder(files);
  else if (record.worktreePath) {
    await rm(binOf(record.worktreePath), { recursive: true, force: true });
    await checkout.exclusively(() =>
      clearRemains(checkout, record.worktreePath as string, branch, !!record.worktreeIncomplete),
    );
  }
  if (await checkout.commitOf(`refs/heads/${branch}`))
    await checkout.exclusively(() => checkout.run('branch', '-D', branch));
}
