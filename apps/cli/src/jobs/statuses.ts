import { describeError } from '@terminator-kit/core';
import { formatDuration } from '@terminator-kit/job-runner';
import { type ListedRun, listedRuns } from '@terminator-kit/job-tools';
import { statusOf, suggestCommand, WorkflowRegistryService } from '@terminator-kit/run-registry';
import { basename } from 'node:path';
import { formatTable, localTime } from '../table.ts';

export async function listStatuses(options: {
  workspace?: string;
  here?: boolean;
  reconcile?: boolean;
  format: string;
}): Promise<void> {
  const registry = new WorkflowRegistryService();
  if (options.reconcile) await registry.reconcile(options.workspace);
  const records = await registry.listRuns(options.workspace, {
    onUnreadable: (error) => console.error(`warning: ${describeError(error)}`),
  });
  const runs = await listedRuns(registry, records, options.here ? process.cwd() : undefined);
  if (options.format === 'json') return console.log(JSON.stringify(runs, null, 2));
  if (runs.length === 0) return console.log(options.here ? 'No runs in this repository.' : 'No runs.');
  const nameOf = repositoryNames(runs);
  const rows = [
    ['RUN', 'WORKSPACE', 'STATUS', 'STARTED', 'TIME', 'WORK', 'REPOSITORY', 'WORKFLOW', 'AT'],
    ...runs.map((run) => cellsOf(run, nameOf(run.repository ?? ''))),
  ];
  console.log(formatTable(rows));
  const stale = runs.find((run) => statusOf(run) === 'stale');
  if (stale)
    console.log(
      `\nA stale run has lost its process. Resume it: ${suggestCommand('recover-workflow', stale)}`,
    );
}

/** A repository goes by its folder's name, unless another in the list has that too. */
function repositoryNames(runs: ListedRun[]): (path: string) => string {
  const paths = [...new Set(runs.map(({ repository = '' }) => repository))];
  return (path) =>
    paths.some((other) => other !== path && basename(other) === basename(path)) ? path : basename(path);
}

function cellsOf(run: ListedRun, repository: string): string[] {
  const { job, stepName, phase } = run.executionCursor ?? {};
  const place = run.stage === 'running' ? [job ?? phase, stepName] : [run.failedJob, run.failedStep];
  return [
    run.runKey,
    run.workspace,
    statusOf(run),
    localTime(run.startedAt),
    formatDuration(run.durationMs),
    run.landing ?? '-',
    repository,
    run.workflowName ?? run.workflowId ?? '',
    place.filter(Boolean).join(' > '),
  ];
}
