import { shorten } from '@terminator-kit/core';
import { describeCaveats, formatDuration } from '@terminator-kit/job-runner';
import { asOnScreen } from '@terminator-kit/job-tools';
import { type ProgressEvent, type RunRecord, suggestCommand } from '@terminator-kit/run-registry';

const STEP_NAME_LENGTH = 48;
const ERROR_CHARS = 4000;
const TRANSITIONS: Partial<Record<ProgressEvent['status'], string>> = {
  running: 'STARTED',
  completed: 'FINISHED',
  failed: 'FAILED',
  waiting: 'WAITING',
};

export function oneLine(text: string): string {
  return asOnScreen(text.replace(/[\r\n]+/g, ' '));
}

/** Skips and pauses have no report. */
export function stepReport(
  displayName: string,
  { status, job, step = '', at }: ProgressEvent,
  startedAt = at,
): string | undefined {
  const transition = TRANSITIONS[status];
  if (!transition) return undefined;
  const letters = [...oneLine(step)];
  const name =
    letters.length > STEP_NAME_LENGTH
      ? `${letters.slice(0, STEP_NAME_LENGTH - 1).join('')}…`
      : letters.join('');
  const duration = status === 'running' ? [] : [formatDuration(Date.parse(at) - Date.parse(startedAt))];
  return `[${oneLine(displayName)}]: ${oneLine(job)}\n${[transition, ...duration, name].join('::')}`;
}

export function finishNotice(record: RunRecord): string {
  const subject = `Workflow run ${record.runKey} in workspace ${record.workspace}`;
  const outcome = record.effectiveOutcome ?? record.outcome;
  const caveats = describeCaveats(record).map(oneLine);
  if (outcome === 'skipped')
    return [`${subject} completed.\nIt was skipped: no job ran.`, ...caveats].join('\n');
  if (record.waitingFor)
    return `${subject} is waiting for the user's approval: ${oneLine(shorten(record.waitingFor.message, ERROR_CHARS))}\nCall approve_workflow, which shows it to them. If they want changes, pass those to reject_workflow.`;
  if (outcome === 'success') {
    const changes = (record.testChanges ?? []).map(
      (change) => `Tell the user of this change to the tests: ${oneLine(change)}`,
    );
    const review = `Its work is not merged. Review it with \`${suggestCommand('diff', record)}\`; if the user wants it, \`${suggestCommand('merge', record)}\`.`;
    return [`${subject} completed.`, ...caveats, ...changes, ...(record.worktreeBranch ? [review] : [])].join(
      '\n',
    );
  }
  if (outcome === 'interrupted' && !record.stale)
    return `${subject} was stopped.\nTell the user so. There is nothing to diagnose.`;
  const job = record.failedJob ?? (record.stale ? record.executionCursor?.job : undefined);
  const step = record.failedStep ?? (record.stale ? record.executionCursor?.stepName : undefined);
  const error = asOnScreen(record.errorMessage ?? record.staleReason ?? '');
  return [
    `${subject} ended in error.`,
    job && `Failed job: ${oneLine(job)}${step ? ` (step: ${oneLine(step)})` : ''}`,
    error && `Error: ${shorten(error, ERROR_CHARS)}`,
    'Ask the user which of these they want, and do not choose for them:',
    '1. Read the output (tail_workflow).',
    '2. Recover the run from where it failed (recover_workflow).',
    '3. Report the failure and stop.',
  ]
    .filter(Boolean)
    .join('\n');
}
