import { expand, toText, type Variables } from '@terminator-kit/job-model';
import { firstLine } from '../report/plain-lines.ts';
import { type JobPlace, jobScope } from '../run/frames.ts';
import type { Session } from '../run/session.ts';
import { describeFailure, type Outcome, outcomeOf } from './outcome.ts';

export interface JobRun {
  session: Session;
  place: JobPlace;
  signal: AbortSignal;
  /** The outputs of the parts of the outermost job that have passed, by label. A recovery keeps them. */
  parts: Record<string, Variables>;
  position?: { index: number; total: number };
}

/** The job's `name`, where that says more than its label. */
export function titleOf(place: JobPlace): string | undefined {
  const { job, call } = place;
  if (job.name === undefined || !call.workflow.policy.isHosted) return undefined;
  let title = toText(job.name);
  try {
    title = expand(title, jobScope(place));
  } catch {
    // As on GitHub, a name that cannot be worked out is shown as written.
  }
  title = firstLine(title.trim());
  return title === '' || title === job.id ? undefined : title;
}

export function skip({ session, place }: Pick<JobRun, 'session' | 'place'>, reason: string): Outcome {
  session.reporter.forget(place.label);
  session.reporter.nameJob(place.label, titleOf(place));
  session.reporter.transition({ type: 'job', job: place.label, status: 'skipped', reason });
  return outcomeOf('skipped');
}

export function reportOutcome(
  session: Session,
  job: string,
  outcome: Outcome,
  durationMs?: number,
  tolerated = false,
): void {
  const { status, failure } = outcome;
  const reasons = {
    success: undefined,
    skipped: 'none of its jobs ran',
    cancelled: 'cancelled',
    waiting: outcome.wait?.question.message,
    fix:
      failure?.step === undefined
        ? (failure?.message ?? 'It asked for a repair')
        : `Step "${failure.step}" asked for a repair`,
    failure: `${tolerated ? 'Allowed by continue-on-error. ' : ''}${failure && describeFailure(failure)}`,
  };
  const shown =
    status === 'success' ? 'completed' : status === 'skipped' || status === 'waiting' ? status : 'failed';
  // A called job has shown its own output.
  const tail = status === 'failure' && failure?.part === undefined ? failure?.tail : undefined;
  session.reporter.transition({ type: 'job', job, status: shown, reason: reasons[status], durationMs }, tail);
}
