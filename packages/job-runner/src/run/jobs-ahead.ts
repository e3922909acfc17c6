import { AutomationError, hasCode } from '@terminator-kit/core';
import { conditionHolds, matchesAny, own, parseReference, skipHint } from '@terminator-kit/job-model';
import { join } from 'node:path';
import { otherSystemOf } from '../hosted/platform.ts';
import { openCall } from '../jobs/open-call.ts';
import type { Position } from '../repair/machine.ts';
import { type Call, type JobPlace, jobScope, placeOf } from './frames.ts';
import type { Setting } from './setting.ts';

/** A job that has steps, and that the run has yet to reach. */
export interface JobAhead {
  place: JobPlace;
  /** The jobs that lead to it, from the launched file's to itself. */
  trail: JobPlace[];
}

/** Looks into every call, and refuses a launch that would come to one which cannot run here. */
export async function jobsAhead(given: Setting, { results }: Position): Promise<JobAhead[]> {
  const setting = { ...given, isDescribed: true };
  const { jobs, workflow } = setting.launch;
  const owed = [...jobs.filter(({ id }) => !own(results, id)), ...Object.values(workflow.blocks)];
  return (await Promise.all(owed.map((job) => walk(placeOf(setting, job), [])))).flat();
}

async function walk(place: JobPlace, callers: JobPlace[]): Promise<JobAhead[]> {
  const { job, label, setting } = place;
  const { uses } = job;
  const trail = [...callers, place];
  // A dry run lists such things.
  const refuses = (): boolean => !setting.launch.options.dryRun && trail.every(mayRun);
  const caller = callers.at(-1)?.job.uses;
  if (caller !== undefined && (job.container || job.services) && refuses()) {
    throw new AutomationError(
      'UnsupportedOperation',
      `job "${label}" needs Docker. Steps run on this host.`,
      {
        hint: skipHint(caller),
      },
    );
  }
  if (uses === undefined) return [{ place, trail }];
  const isCircular = callers.some((one) => one.job.uses === uses);
  if (isCircular || matchesAny(uses, setting.launch.settings.skipUses)) return [];
  let call: Call;
  try {
    const reference = parseReference(uses);
    if (reference.kind === 'remote' && !refuses()) return [];
    const root =
      reference.kind === 'remote'
        ? await (await import('../actions/fetch-repository.ts')).fetchAhead(setting, reference)
        : place.call.root;
    call = openCall(place, root, join(root, reference.path));
  } catch (error) {
    if (hasCode(error, 'UnsupportedOperation') && refuses()) throw error;
    // Earlier jobs may yet mend any other fault. If not, the job itself will name it.
    return [];
  }
  const inner = call.workflow.jobs.map((one) => ({ ...place, call, job: one, label: call.prefix + one.id }));
  return (await Promise.all(inner.map((one) => walk(one, trail)))).flat();
}

/** What only running can tell counts as true. */
function mayRun(place: JobPlace): boolean {
  try {
    return conditionHolds(place.job.if, jobScope(place)) && otherSystemOf(place) === undefined;
  } catch {
    return true;
  }
}
