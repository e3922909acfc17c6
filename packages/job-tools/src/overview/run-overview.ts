import { describeError } from '@terminator-kit/core';
import { type ArchivedRepair, readRepairs } from '@terminator-kit/job-runner';
import {
  durationOf,
  endOf,
  hasFailed,
  isLive,
  readWorkflowProgress,
  type RunCaveats,
  type RunRecord,
  spansOf,
  statusOf,
  suggestCommand,
  type WorkflowRegistryService,
} from '@terminator-kit/run-registry';
import {
  type ChangedFile,
  changedFiles,
  type Landing,
  landingOf,
  repositoryOf,
} from '@terminator-kit/workspace';

/** A job's latest attempt. */
interface JobOverview {
  name: string;
  status: 'running' | 'completed' | 'failed' | 'skipped' | 'interrupted';
  durationMs: number;
  attempts: number;
  reason?: string;
}

interface NextCommand {
  purpose: string;
  command: string;
}

export interface RunOverview
  extends
    RunCaveats,
    Pick<
      RunRecord,
      | 'runKey'
      | 'workspace'
      | 'runId'
      | 'workflowPath'
      | 'prompt'
      | 'startedAt'
      | 'finishedAt'
      | 'worktreeBranch'
    > {
  state: string;
  durationMs: number;
  repository?: string;
  runDirectory: string;
  landing?: Landing;
  error?: string;
  jobs: JobOverview[];
  repairs: ArchivedRepair[];
  changedFiles: ChangedFile[];
  /** Why the run's files could not be looked at. */
  warning?: string;
  next: NextCommand[];
}

export async function overviewOf(registry: WorkflowRegistryService, record: RunRecord): Promise<RunOverview> {
  const { runKey, workspace, runId, workflowPath, prompt, startedAt, finishedAt, worktreeBranch } = record;
  const runDirectory = registry.runDirectoryFor(record);
  // Read before git is asked, since a run that ends meanwhile moves.
  const history = { jobs: jobsOf(record, runDirectory), repairs: readRepairs(runDirectory) };
  const durationMs = durationOf(record, runDirectory);
  const work = await workOf(registry, record);
  return {
    ...{ runKey, workspace, runId, workflowPath, prompt, state: statusOf(record) },
    ...{ startedAt, finishedAt, durationMs, runDirectory, worktreeBranch },
    repository: (await repositoryOf(record)) ?? record.originalRepoPath,
    error: record.errorMessage ?? (hasFailed(record) ? record.staleReason : undefined),
    ...{ notRun: record.notRun, resumedAt: record.resumedAt, keptWorkspaces: record.keptWorkspaces },
    ...history,
    ...work,
    next: nextCommands(record, work.landing),
  };
}

function jobsOf(record: RunRecord, directory: string): JobOverview[] {
  const end = endOf(record, directory);
  const startedAt = Date.parse(record.startedAt);
  return spansOf(readWorkflowProgress(directory))
    .filter(({ isSuperseded }) => !isSuperseded)
    .map(({ name, last, from, to, attempt, steps }) => {
      const isGoing = isLive(record) && from >= startedAt;
      const unfinished = isGoing ? 'running' : 'interrupted';
      const step = steps.at(-1);
      return {
        name,
        status: to === undefined ? unfinished : (last.status as JobOverview['status']),
        durationMs: Math.max(0, (to ?? (from >= startedAt ? end : (step?.from ?? from))) - from),
        attempts: last.status === 'skipped' ? attempt - 1 : attempt,
        reason: to === undefined ? step && `at step "${step.name}"` : last.reason,
      };
    });
}

async function workOf(
  registry: WorkflowRegistryService,
  record: RunRecord,
): Promise<Pick<RunOverview, 'landing' | 'changedFiles' | 'warning'>> {
  try {
    const [landing, changed] = await Promise.all([
      landingOf(registry, record),
      changedFiles(registry, record),
    ]);
    const isLost = record.worktreeBranch && !landing && !isLive(record);
    const warning = isLost
      ? `${record.worktreeBranch} is no longer in ${record.originalRepoPath}`
      : undefined;
    return { landing, changedFiles: changed, warning };
  } catch (error) {
    return { changedFiles: [], warning: describeError(error) };
  }
}

function nextCommands(record: RunRecord, landing: Landing | undefined): NextCommand[] {
  const to = (purpose: string, command: string, ...flags: string[]): NextCommand => ({
    purpose,
    command: suggestCommand(command, record, ...flags),
  });
  if (isLive(record))
    return [
      statusOf(record).startsWith('pause')
        ? to('Resume it', 'control-workflow resume')
        : to('Watch it', 'logs', '--follow'),
    ];
  if (landing === 'merged') return [to('Remove it', 'discard')];
  if (hasFailed(record))
    return [to('See what failed', 'logs', '--failed'), to('Resume it', 'recover-workflow')];
  if (landing === 'empty') return [to('Remove it', 'discard')];
  if (landing === undefined) return [to('Read its output', 'logs')];
  if (statusOf(record) === 'skipped') return [to('Review it', 'diff')];
  return [to('Review it', 'diff'), to(landing === 'conflict' ? 'See what conflicts' : 'Land it', 'merge')];
}
