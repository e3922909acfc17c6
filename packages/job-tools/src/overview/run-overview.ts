import { describeError } from '@terminator-kit/core';
import {
  agentWork,
  type AgentWork,
  readAgentLog,
  type ArchivedRepair,
  readRepairs,
  revisionsOf,
} from '@terminator-kit/job-runner';
import {
  durationOf,
  endOf,
  hasFailed,
  isLive,
  isWaiting,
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
  failedRetestOf,
  type Landing,
  landingOf,
  repositoryOf,
} from '@terminator-kit/workspace';

/** A job's latest attempt. */
interface JobOverview {
  name: string;
  status: 'running' | 'completed' | 'failed' | 'skipped' | 'waiting' | 'interrupted';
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
  /** What agents have used in the whole run. */
  usage?: RunRecord['usage'];
  /** Each `agent` step, over all its attempts. */
  agentSteps?: AgentWork[];
  repairs: ArchivedRepair[];
  /** What the user has asked for since the launch. */
  revisions: string[];
  waitingFor?: RunRecord['waitingFor'];
  testChanges: string[];
  failedRetest?: ReturnType<typeof failedRetestOf>;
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
  const agentSteps = agentWork(readAgentLog(runDirectory));
  const durationMs = durationOf(record, runDirectory);
  const revisions = await revisionsOf(registry, record).catch(() => []);
  const work = await workOf(registry, record);
  return {
    ...{ runKey, workspace, runId, workflowPath, prompt, state: statusOf(record) },
    ...{ startedAt, finishedAt, durationMs, runDirectory, worktreeBranch },
    repository: (await repositoryOf(record)) ?? record.originalRepoPath,
    error: record.errorMessage ?? (hasFailed(record) ? record.staleReason : undefined),
    ...{ notRun: record.notRun, resumedAt: record.resumedAt, keptWorkspaces: record.keptWorkspaces },
    ...history,
    ...(agentSteps.length > 0 && { usage: record.usage, agentSteps }),
    ...{ revisions, waitingFor: record.waitingFor, testChanges: record.testChanges ?? [] },
    ...work,
    next: nextCommands(record, work),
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
): Promise<Pick<RunOverview, 'landing' | 'changedFiles' | 'warning' | 'failedRetest'>> {
  try {
    const [landing, changed] = await Promise.all([
      landingOf(registry, record),
      changedFiles(registry, record),
    ]);
    const isLost = record.worktreeBranch && !landing && !isLive(record);
    const warning = isLost
      ? `${record.worktreeBranch} is no longer in ${record.originalRepoPath}`
      : undefined;
    const failedRetest = landing === 'merged' ? undefined : failedRetestOf(registry.runDirectoryFor(record));
    return { landing, changedFiles: changed, warning, failedRetest };
  } catch (error) {
    return { changedFiles: [], warning: describeError(error) };
  }
}

function nextCommands(
  record: RunRecord,
  { landing, failedRetest }: Pick<RunOverview, 'landing' | 'failedRetest'>,
): NextCommand[] {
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
  const comment = "-p 'what to change'";
  if (isWaiting(record)) return [to('Approve it', 'approve'), to('Reject it', 'reject', comment)];
  if (landing === 'merged') return [to('Remove it', 'discard')];
  if (hasFailed(record))
    return [to('See what failed', 'logs', '--failed'), to('Resume it', 'recover-workflow')];
  if (landing === 'empty') return [to('Remove it', 'discard')];
  if (landing === undefined) return [to('Read its output', 'logs')];
  if (statusOf(record) === 'skipped') return [to('Review it', 'diff')];
  const review = to('Review it', 'diff');
  const resolve = to('Hand it to the agent', 'merge', '--resolve');
  if (landing === 'conflict') return [review, to('See what conflicts', 'merge'), resolve];
  if (failedRetest) return [review, failedRetest.into ? resolve : to('Send it back', 'revise', comment)];
  return [review, to('Land it', 'merge')];
}
