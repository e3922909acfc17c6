import { headOf, objectSchema } from '@terminator-kit/core';
import { WorkflowTerminalService } from '@terminator-kit/job-runner';
import { pageOf, type RunRecord, statusOf, suggestCommand } from '@terminator-kit/run-registry';
import { listedRuns } from '../overview/run-list.ts';
import { overviewOf } from '../overview/run-overview.ts';
import { asOnScreen, tailOutput } from '../run-output.ts';
import type { Session } from '../session.ts';
import { defineJobTool, pageFields, selectorFields } from './define.ts';

const ERROR_CHARS = 1000;
const PROMPT_CHARS = 4000;
const SHOWN_FILES = 200;

function shortened(text: string | undefined, length: number): string | undefined {
  return text && text.length > length
    ? `${headOf(text, length)}… (the rest is in run.json in runDirectory)`
    : text;
}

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
    error: shortened(error, ERROR_CHARS),
    asks: shortened(record.waitingFor?.message, ERROR_CHARS),
    testChanges: record.testChanges,
    ...{ notRun: record.notRun, resumedAt: record.resumedAt, keptWorkspaces: record.keptWorkspaces },
    review: worktreeBranch && suggestCommand('diff', record),
  };
}

export const workflowRuns = defineJobTool({
  name: 'workflow_runs',
  description:
    'List runs, newest first, with the stage and step that each is at, or how it ended, and whether its work is merged.',
  effect: 'read',
  input: objectSchema({
    workspace: { type: 'string', description: 'Only this workspace.' },
    here: { type: 'boolean', description: "Only the runs of the working directory's repository." },
    ...pageFields,
  }),
  async run({ workspace, here, page, pageSize }, { session }) {
    const { registry, cwd } = session;
    const all = await session.list(workspace);
    const wanted = here ? await listedRuns(registry, all, cwd) : all;
    const { items, hasPreviousPage, ...position } = pageOf(wanted, page, pageSize);
    const runs = (await listedRuns(registry, items)).map((run) => {
      const { repository, durationMs, landing } = run;
      return { ...describeRun(session, run), repository, durationMs, landing };
    });
    return { data: { ...position, runs } };
  },
});

export const showWorkflow = defineJobTool({
  name: 'show_workflow',
  description:
    "Describe one run: its prompt, each job's result and time, its repairs, its changed files, and what to do next.",
  effect: 'read',
  input: objectSchema(selectorFields, ['runKey']),
  async run(args, { session }) {
    const overview = await overviewOf(session.registry, await session.find(args));
    const { prompt, error, changedFiles } = overview;
    return {
      data: {
        ...overview,
        prompt: shortened(prompt, PROMPT_CHARS),
        error: shortened(error, ERROR_CHARS),
        changedFiles: changedFiles.slice(0, SHOWN_FILES),
        changedFileCount: changedFiles.length,
      },
    };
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
      job: { type: 'string', description: "Only this job's output." },
      failed: { type: 'boolean', description: 'Only the output of the steps that failed.' },
      before: {
        type: 'integer',
        minimum: 0,
        description: 'To read further back: the number that the last reply gave.',
      },
    },
    ['runKey'],
  ),
  async run({ lines, before, job, failed, ...selector }, { session }) {
    const record = await session.find(selector);
    const heading = `Run ${record.runKey} in workspace ${record.workspace}: ${statusOf(record)}`;
    const terminal = new WorkflowTerminalService();
    // An interactive step draws on its terminal, and not in the log. The pane closes as the run ends.
    const isWhole = job === undefined && !failed;
    const screen =
      before === undefined &&
      isWhole &&
      (await terminal.screen(record, { lines: Math.min(lines, 100) }).catch(() => undefined));
    const log = tailOutput(session.registry, record, screen ? 0 : lines, before, { job, failed });
    const shown = screen ? screen.map(asOnScreen) : log.lines;
    const rest =
      log.start > 0
        ? [`[For ${screen ? 'the log' : 'earlier output'}, call tail_workflow with before: ${log.start}]`]
        : [];
    return {
      data: [
        heading,
        ...rest,
        ...(shown.length > 0 ? shown : [failed ? '(nothing has failed)' : '(no output yet)']),
      ].join('\n'),
    };
  },
});
