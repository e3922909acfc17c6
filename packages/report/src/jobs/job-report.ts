import {
  describeCaveats,
  readAgentLog,
  readRepairs,
  readSequenceRuns,
  type SequenceRun,
  titled,
} from '@terminator-kit/job-runner';
import { readComparisons } from '../comparisons/comparison.ts';
import type { Entry, EntryStatus, Report } from '../model.ts';
import {
  formatUsage,
  isLive,
  readWorkflowProgress,
  type RunRecord,
  type Span,
  spansOf,
  statusOf,
} from '@terminator-kit/run-registry';
import type { RunRecord as SequenceRecord } from '@terminator-kit/workflow';
import { basename, join } from 'node:path';
import { agentEvidence } from './agent-evidence.ts';
import { fileExcerpt, stepLogs } from './job-logs.ts';
import { sequenceEntries } from '../sequences/sequence-entries.ts';

const STATUSES: Record<string, EntryStatus> = { completed: 'passed', failed: 'failed', skipped: 'skipped' };
const VERDICTS = {
  success: 'passed',
  skipped: 'skipped',
  failed: 'failed',
  interrupted: 'cancelled',
  waiting: 'unfinished',
} as const;

/** Reads a run's directory, finished or not. What is in it was masked when it was written. */
export function jobReport(record: RunRecord, directory: string): Report {
  const events = readWorkflowProgress(directory);
  const origin = Math.min(Date.parse(record.startedAt), Date.parse(events[0]?.at ?? record.startedAt));
  const end = isLive(record)
    ? Date.now()
    : Date.parse(record.finishedAt ?? events.at(-1)?.at ?? record.startedAt);
  const log = join(directory, 'output.log');
  const sequences = readSequenceRuns(directory);
  const agentEvents = readAgentLog(directory);
  const spans = spansOf(events);
  const logOf = stepLogs(log, spans);
  const entryOf = (span: Span, latestEnd = end): Entry => ({
    name: titled(span.name, span.last.title),
    status: span.last.reason?.endsWith('(continue-on-error)')
      ? 'tolerated'
      : (STATUSES[span.last.status] ?? 'running'),
    startMs: span.from - origin,
    durationMs: (span.to ?? latestEnd) - span.from,
    message: span.last.reason,
  });
  const stepEntry = (span: Span, job: Span): Entry => {
    const isOwn = ({ job: jobName, step, startedAt }: SequenceRun): boolean =>
      jobName === job.name &&
      step === span.name &&
      Date.parse(startedAt) >= span.from &&
      Date.parse(startedAt) <= (span.to ?? end);
    const sequence = sequences.find(isOwn);
    const locate = (path: string): string | undefined => sequence && join(sequence.folder, basename(path));
    const entry = entryOf(span, job.to);
    const parts = span.parts.map((part) => stepEntry(part, job));
    if (parts.length > 0) return { ...entry, children: parts, isCause: parts.some(({ isCause }) => isCause) };
    const ran = sequence?.record as SequenceRecord | undefined;
    // Its process takes a moment to start.
    const startMs = entry.startMs + Math.max(0, entry.durationMs - (ran?.total_duration_ms ?? 0));
    const { note, excerpts } = agentEvidence(agentEvents, span, job);
    return {
      ...entry,
      note,
      excerpts: [...excerpts, ...logOf(span, job)],
      children: ran && sequenceEntries(ran, startMs, locate),
      isCause: job.last.reason?.startsWith(`Step "${span.name}"`),
    };
  };

  // A job that calls a workflow has no log. The evidence is with the called job that failed.
  const failed = spans.filter(({ last }) => last.status === 'failed');
  const caller = record.failedJob ?? failed[0]?.name;
  const called = failed.filter(({ name, steps }) => name.startsWith(`${caller} / `) && steps.length > 0);
  const jobs = spans.map((span) => {
    const children = span.steps.filter(({ isPart }) => !isPart).map((step) => stepEntry(step, span));
    // A job that passed is folded, so its row says what its agents did.
    const notes = [span.attempt > 1 && `attempt ${span.attempt}`, ...children.map(({ note }) => note)];
    return {
      ...entryOf(span),
      note: notes.filter(Boolean).join('; ') || undefined,
      children,
      isSuperseded: span.isSuperseded,
      isCause: called.length > 0 ? called.includes(span) : span.name === record.failedJob,
    };
  });
  const verdict = record.outcome ? VERDICTS[record.outcome] : 'unfinished';
  const repairs = repairEntries(directory, spans, origin, end);
  const repaired =
    repairs.length > 0 ? ` after ${repairs.length} repair${repairs.length > 1 ? 's' : ''}` : '';
  return {
    title: record.workflowName ?? basename(record.workflowPath),
    verdict,
    message:
      record.errorMessage ??
      (verdict === 'passed' ? `The run passed${repaired}.` : `The run is ${statusOf(record)}.`),
    startedAt: new Date(origin),
    durationMs: end - origin,
    facts: {
      Run: record.runKey,
      Branch: record.worktreeBranch,
      Runner: record.runner,
      Used: record.usage && formatUsage(record.usage),
      Prompt: record.prompt,
    },
    caveats: [
      ...describeCaveats(record),
      ...(record.testChanges ?? []).map((change) => `Changed in the tests: ${change}`),
    ],
    comparisons: readComparisons(directory),
    // A repair opens in the same millisecond as the job that it restarts may.
    entries: [...jobs, ...repairs].sort((a, b) => order(a) - order(b)),
    excerpts: fileExcerpt('The whole log', log),
  };
}

const order = ({ startMs, status }: Entry): number => startMs - (status === 'repair' ? 0.5 : 0);

function repairEntries(directory: string, jobs: Span[], origin: number, end: number): Entry[] {
  return readRepairs(directory).flatMap((repair) => {
    if (!repair.createdAt) return [];
    const folder = join(directory, 'repairs', repair.id);
    const from = Date.parse(repair.createdAt);
    const judged = jobs.find((job) => job.name === repair.raisedBy && job.from >= from);
    return {
      name: `Repair ${repair.id}`,
      note: `raised by ${repair.raisedBy}, restarts from ${repair.restartFrom}; ${repair.status}`,
      status: 'repair',
      startMs: from - origin,
      durationMs: (judged?.to ?? end) - from,
      excerpts: fileExcerpt('The issue', join(folder, 'issue.md')),
    };
  });
}
