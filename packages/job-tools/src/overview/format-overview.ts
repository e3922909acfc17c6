import {
  describeApproval,
  describeAgentWork,
  describeCaveats,
  describeTransition,
  describeWorkspaces,
  firstLine,
  formatDuration,
} from '@terminator-kit/job-runner';
import { formatUsage } from '@terminator-kit/run-registry';
import { asOnScreen } from '../run-output.ts';
import type { RunOverview } from './run-overview.ts';

const SHOWN_FILES = 50;
const SHOWN_ERROR_LINES = 20;
const LANDINGS = {
  merged: 'merged',
  unmerged: 'not merged',
  conflict: 'in conflict with the checkout',
  empty: 'no changes',
};

const linesOf = (text = ''): string[] => (text.trim() ? text.trimEnd().split('\n') : []);

function firstOf(lines: string[], count: number): string[] {
  return lines.length > count ? [...lines.slice(0, count), `… and ${lines.length - count} more`] : lines;
}

/** For a person, on a terminal that nothing in the run can steer. */
export function formatOverview(run: RunOverview): string {
  const { worktreeBranch, landing, waitingFor, failedRetest } = run;
  const facts = {
    Workflow: run.workflowPath,
    Repository: run.repository,
    Branch: worktreeBranch && `${worktreeBranch}${landing ? ` (${LANDINGS[landing]})` : ''}`,
    Files: run.runDirectory,
    Used: run.usage && formatUsage(run.usage),
    Warning: run.warning,
  };
  const sections = {
    Prompt: linesOf(run.prompt),
    Revisions: run.revisions.flatMap((comment, index) => linesOf(`${index + 1}. ${comment}`)),
    Jobs: run.jobs.map(describeJob),
    Agents: (run.agentSteps ?? []).map((work) => `${work.job} › ${work.step}: ${describeAgentWork(work)}`),
    Repairs: run.repairs.flatMap(({ id, raisedBy = '?', restartFrom = '?', status = 'damaged', issue }) => [
      `${id}. ${raisedBy} sent the work back to ${restartFrom} (${status})`,
      `   ${firstLine(issue)}`,
    ]),
    'Changed files': firstOf(
      run.changedFiles.map(({ path, status }) => `${status.padEnd(8)}  ${path.replaceAll('\n', '\\n')}`),
      SHOWN_FILES,
    ),
    Notes: [...describeWorkspaces(run), ...describeCaveats(run)],
    'Changes to the tests': run.testChanges,
    [`Failed retest${failedRetest?.into ? `, together with ${failedRetest.into}` : ''}`]: firstOf(
      linesOf(failedRetest?.failure),
      SHOWN_ERROR_LINES,
    ),
    'Waiting for approval': linesOf(waitingFor && describeApproval(waitingFor, run.runDirectory)),
    Reason: firstOf(linesOf(run.error), SHOWN_ERROR_LINES),
    Next: run.next.map(({ purpose, command }) => `${purpose}: ${command}`),
  };
  const lines = [
    `Run ${run.runKey}: ${run.state}, ${formatDuration(run.durationMs)}`,
    ...Object.entries(facts).flatMap(([name, value]) => (value ? `${`${name}:`.padEnd(12)}${value}` : [])),
    ...Object.entries(sections).flatMap(([title, body]) =>
      body.length > 0 ? ['', title, ...body.map((line) => `  ${asOnScreen(line)}`.trimEnd())] : [],
    ),
  ];
  return asOnScreen(lines.join('\n'));
}

function describeJob({ name, status, durationMs, attempts, reason }: RunOverview['jobs'][number]): string {
  const isCut = status === 'interrupted';
  return describeTransition({
    job: attempts > 1 ? `${name}, attempt ${attempts}` : name,
    status: isCut ? 'failed' : status,
    durationMs: status === 'skipped' ? undefined : durationMs,
    reason: isCut ? `interrupted ${reason ?? ''}` : reason,
  });
}
