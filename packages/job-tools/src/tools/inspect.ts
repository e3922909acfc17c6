import { headOf, objectSchema } from '@terminator-kit/core';
import { WorkflowTerminalService } from '@terminator-kit/job-runner';
import { pageOf, type RunRecord, statusOf, suggestCommand } from '@terminator-kit/run-registry';
import { printable, tailOutput } from '../run-output.ts';
import type { Session } from '../session.ts';
import { defineJobTool, pageFields, selectorFields } from './define.ts';

const ERROR_CHARS = 1000;

export function describeRun(session: Session, record: RunRecord): Record<string, unknown> {
  const { runKey, workspace, runId, displayName, workflowPath, stage, worktreeBranch } = record;
  const { startedAt, finishedAt, failedJob, failedStep } = record;
  const error = record.errorMessage ?? record.staleReason;
  const runDirectory = session.registry.runDirectoryFor(record);
  return {
    ...{ runKey, workspace, runId, displayName, workflowPath },
    ...{ stage, state: statusOf(record), startedAt, finishedAt },
    at: stage === 'running' ? record.executionCursor : undefined,
    ...{ failedJob, failedStep, runDirectory, worktreeBranch },
    error:
      error && error.length > ERROR_CHARS
        ? `${headOf(error, ERROR_CHARS)}… (the rest is in run.json in runDirectory)`
        : error,
    review: worktreeBranch && suggestCommand('diff', record),
  };
}

export const workflowRuns = defineJobTool({
  name: 'workflow_runs',
  description: 'List runs, newest first, with the stage and step that each is at, or how it ended.',
  effect: 'read',
  input: objectSchema({ workspace: { type: 'string', description: 'Only this workspace.' }, ...pageFields }),
  async run({ workspace, page, pageSize }, { session }) {
    const { items, hasPreviousPage, ...position } = pageOf(await session.list(workspace), page, pageSize);
    return { data: { ...position, runs: items.map((record) => describeRun(session, record)) } };
  },
});

export const tailWorkflow = defineJobTool({
  name: 'tail_workflow',
  description: "Read a run's recent output, once.",
  effect: 'read',
  input: objectSchema(
    {
      ...selectorFields,
      lines: {
        type: 'integer',
        minimum: 1,
        maximum: 1000,
        default: 60,
        description: 'At most 16 kB are given.',
      },
      before: {
        type: 'integer',
        minimum: 0,
        description: 'To read further back: the number that the last reply gave.',
      },
    },
    ['runKey'],
  ),
  async run({ lines, before, ...selector }, { session }) {
    const record = await session.find(selector);
    const heading = `Run ${record.runKey} in workspace ${record.workspace}: ${statusOf(record)}`;
    const terminal = new WorkflowTerminalService();
    // An interactive step draws on its terminal, and not in the log. The pane closes as the run ends.
    const screen =
      before === undefined &&
      (await terminal.screen(record, { lines: Math.min(lines, 100) }).catch(() => undefined));
    const log = tailOutput(session.registry, record, screen ? 0 : lines, before);
    const shown = screen ? screen.map(printable) : log.lines;
    const rest =
      log.start > 0
        ? [`[For ${screen ? 'the log' : 'earlier output'}, call tail_workflow with before: ${log.start}]`]
        : [];
    return { data: [heading, ...rest, ...(shown.length > 0 ? shown : ['(no output yet)'])].join('\n') };
  },
});
