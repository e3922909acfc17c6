import { printable } from '@terminator-kit/core';
import {
  answerHint,
  type ApprovalRequest,
  formatUsage,
  type RunCaveats,
  shellWord,
  suggestCommand,
} from '@terminator-kit/run-registry';
import { join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { RunResult } from '../run/options.ts';
import type { Annotation } from './events.ts';
import { describeTransition, firstLine, formatDuration } from './plain-lines.ts';

const VERDICTS: Record<string, string> = {
  success: 'passed',
  failed: 'failed',
  skipped: 'was skipped',
  interrupted: 'was interrupted',
  waiting: 'is waiting for approval',
};

const indent = (text: string): string => text.trimEnd().replace(/^(?=.)/gm, '    ');

/** What happened, where the log is and what to do next. Empty for a dry run or a delegated one. */
export function formatSummary(result: RunResult): string {
  const { record, run, jobs, annotations = [], stepSummaries = [], skippedActions = [] } = result;
  if (!record || !run) return '';
  const sections: string[][] = [
    jobs.flatMap((job) => [describeTransition(job), ...(job.tail ? [indent(job.tail)] : [])]),
    annotations.map(describeAnnotation),
    ...stepSummaries.map(({ job, markdown }) => [`Summary of ${job}:`, indent(markdown)]),
    skippedActions.map((action) => `Not run, because of --skip-uses: ${action}`),
    record.testChanges?.length
      ? ['Look at what changed in the tests:', indent(record.testChanges.join('\n'))]
      : [],
    record.waitingFor ? [describeApproval(record.waitingFor, run.runDir)] : [],
  ];

  const { outcome, failedJob, failedStep, errorMessage, worktreeKept } = result;
  const ending = [`Run ${run.runKey} ${VERDICTS[outcome]} after ${formatDuration(result.durationMs ?? 0)}.`];
  if (failedJob) {
    const label = outcome === 'failed' ? 'Failed job' : 'Stopped in';
    ending.push(`${label}: ${failedJob}${failedStep ? ` (step: ${failedStep})` : ''}`);
  }
  if (errorMessage) {
    const rest = errorMessage.slice(firstLine(errorMessage).length).replace(/^\n+/, '');
    ending.push(`${outcome === 'failed' ? 'Error' : 'Reason'}: ${firstLine(errorMessage)}`);
    if (rest) ending.push(indent(rest));
  }
  if (record.usage) ending.push(`Used: ${formatUsage(record.usage)}`);
  ending.push(`Log: ${join(run.runDir, 'output.log')}`);
  if (record.worktreeBranch) {
    ending.push(`Branch: ${record.worktreeBranch}`);
    if (worktreeKept) ending.push(`Worktree: ${record.worktreePath} (kept: ${worktreeKept})`);
    ending.push(`Review: ${suggestCommand('diff', record)}`);
    if (outcome === 'success') ending.push(`Merge: ${suggestCommand('merge', record)}`);
  }
  ending.push(...describeWorkspaces(record));
  if (outcome === 'waiting') ending.push(answerHint(record));
  if (record.stage === 'error') ending.push(`Recover: ${suggestCommand('recover-workflow', record)}`);
  if (record.stage === 'error' && record.keptWorkspaces)
    ending.push(
      `Go on at the failed step: ${suggestCommand('recover-workflow', record, '--from-failed-step')}`,
    );
  ending.push(...describeCaveats(record));
  return [...sections, ending]
    .filter((lines) => lines.length > 0)
    .map((lines) => `\n${lines.join('\n')}\n`)
    .join('');
}

export function describeWorkspaces({ keptWorkspaces = [] }: RunCaveats): string[] {
  return keptWorkspaces.map(({ job, path }) => `Workspace of ${job}: ${path}`);
}

/** A line for each way in which the verdict says less than GitHub's would. */
export function describeCaveats({ resumedAt, notRun }: RunCaveats): string[] {
  const resumed = resumedAt?.map(({ job, step }) => `${job} went on at "${step}"`).join(', ');
  const left = notRun?.map(({ job, runsOn }) => (job.includes(runsOn) ? job : `${job} on ${runsOn}`));
  const count = left?.length === 1 ? '1 job was' : `${left?.length} jobs were`;
  const override = `--platform ${shellWord(`${notRun?.[0]?.runsOn}=host`)}`;
  return [
    resumed && `This was not a clean run: ${resumed}, in a kept workspace.`,
    left &&
      `${count} not run, for want of another system: ${left.join(', ')}. To run on this one: ${override}`,
  ].filter((line) => line !== undefined);
}

/** What a person needs in order to answer. An agent wrote some of it, so none of it can steer a terminal. */
export function describeApproval(
  { message, file, content = '' }: ApprovalRequest,
  runDirectory: string,
): string {
  const shown = file === undefined ? [] : [`${resolve(runDirectory, file)}:`, indent(content), ''];
  return printable(stripVTControlCharacters([...shown, message].join('\n')));
}

function describeAnnotation({ level, job, file, line, title, message }: Annotation): string {
  const place = [file, file && line].filter(Boolean).join(':');
  return [`${level} in ${job}`, place, title, message].filter(Boolean).join(': ');
}
