import { describeError } from '@terminator-kit/core';
import { own, resolveFlag } from '@terminator-kit/job-model';
import { otherSystemOf } from '../hosted/platform.ts';
import { isPartOf } from '../report/events.ts';
import { jobScope } from '../run/frames.ts';
import { sendBack } from './send-back.ts';
import { guarded } from './guards.ts';
import { combine, type Outcome, outcomeOf } from './outcome.ts';
import { runAttempts } from './run-attempts.ts';
import { type JobRun, reportOutcome, skip, titleOf } from './job-run.ts';
import { allFinished, Slots } from '../run/slots.ts';
import { type Legs, legsOf } from './strategy.ts';

/** Runs a job whose condition has held: its steps, each leg of its matrix, or the workflow that it calls. */
export async function runJob(run: JobRun): Promise<Outcome> {
  const { session, place } = run;
  session.reporter.forget(place.label);
  const { notRun = {} } = session.saved;
  for (const label of Object.keys(notRun))
    if (isPartOf(label, place.label)) Reflect.deleteProperty(notRun, label);
  let legs: Legs | undefined;
  try {
    legs = legsOf(place);
  } catch (error) {
    return fail(run, error);
  }
  if (!legs) return runLeg(run);
  return legs.places.length > 0 ? runMatrix(run, legs) : skip(run, 'its matrix excludes every combination');
}

async function runMatrix(run: JobRun, { places, failFast, maxParallel }: Legs): Promise<Outcome> {
  const giveUp = new AbortController();
  const signal = AbortSignal.any([run.signal, giveUp.signal]);
  const slots = new Slots(Math.min(maxParallel, run.session.launch.settings.parallel));
  const outcomes = await allFinished(
    places.map((place) =>
      slots.use(async () => {
        const outcome = await runLeg({ ...run, place, signal }, ({ status }) => {
          if (!failFast || (status !== 'failure' && status !== 'fix')) return;
          giveUp.abort(`fail-fast cancelled it when "${place.label}" failed`);
        });
        return [place.label, outcome] as const;
      }),
    ),
  );
  return combine(new Map(outcomes));
}

/** `onEnd` hears the outcome before the job's slot goes to another. */
async function runLeg(run: JobRun, onEnd?: (outcome: Outcome) => void): Promise<Outcome> {
  const { session, place, signal, parts } = run;
  const { label, job } = place;
  session.reporter.nameJob(label, titleOf(place));
  const kept = own(parts, label);
  if (kept) {
    session.reporter.kept(label, 'completed');
    return { ...outcomeOf('success'), outputs: kept, kept: true };
  }
  let runsOn: string | undefined;
  try {
    runsOn = otherSystemOf(place);
  } catch (error) {
    return fail(run, error);
  }
  if (runsOn !== undefined) {
    (session.saved.notRun ??= {})[label] = runsOn;
    return skip(run, `not run: it asks for ${runsOn}`);
  }
  const work = async (): Promise<Outcome> => {
    if (signal.aborted) return { ...skip(run, String(signal.reason)), status: 'cancelled' };
    const outcome = await runAndReport(run);
    onEnd?.(outcome);
    return outcome;
  };
  if (job.uses === undefined) return session.jobSlots.use(work);
  // A caller holds no slot, since the jobs that it calls need them.
  return session.omits(job.uses) ? skip(run, 'left out by --skip-uses') : work();
}

function fail({ session, place }: JobRun, error: unknown): Outcome {
  const outcome = outcomeOf('failure', { message: describeError(error) });
  reportOutcome(session, place.label, outcome);
  return outcome;
}

async function runAndReport(run: JobRun): Promise<Outcome> {
  const { session, place, signal, parts, position } = run;
  const { label, job, call } = place;
  const startedAt = performance.now();
  session.reporter.transition({
    type: 'job',
    job: label,
    status: 'running',
    ...position,
    ...(place.approved && { resumes: true }),
  });
  let tolerated = false;
  let outcome: Outcome;
  try {
    if (job.container || job.services) throw new Error(`"${job.id}" in ${call.workflow.path} needs Docker`);
    tolerated = resolveFlag(job['continue-on-error'], jobScope(place), 'continue-on-error') === true;
    const work = async (): Promise<Outcome> =>
      job.uses === undefined
        ? runAttempts(session, place, signal)
        : (await import('./run-call.ts')).runCall(run, job.uses, runJob);
    outcome = await guarded(session, place, work, tolerated);
    if (!tolerated) outcome = sendBack(job, outcome, session.launch.isRetest);
  } catch (error) {
    outcome = outcomeOf(signal.aborted ? 'cancelled' : 'failure', { message: describeError(error) });
  }
  tolerated &&= outcome.status === 'failure';
  if (outcome.status === 'success' && label !== job.id) {
    parts[label] = outcome.outputs;
    session.save();
  }
  reportOutcome(session, label, outcome, performance.now() - startedAt, tolerated);
  return tolerated ? { ...outcome, status: 'success', failure: undefined } : outcome;
}
