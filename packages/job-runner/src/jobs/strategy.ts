import { expandMatrix, resolveFlag, resolveMap, resolvePositive, toText } from '@terminator-kit/job-model';
import { type JobPlace, jobScope } from '../run/frames.ts';

export interface Legs {
  places: JobPlace[];
  failFast: boolean;
  maxParallel: number;
}

/** A place for each leg of the job's matrix, or undefined when it has none. */
export function legsOf(place: JobPlace): Legs | undefined {
  if (place.job.strategy === undefined) return undefined;
  const scope = jobScope(place);
  const strategy = resolveMap(place.job.strategy, scope, 'strategy');
  if (strategy.matrix === undefined) return undefined;
  const legs = expandMatrix(strategy.matrix);
  const failFast = resolveFlag(toText(strategy['fail-fast']), scope, 'fail-fast') ?? true;
  const maxParallel = resolvePositive(toText(strategy['max-parallel']), scope, 'max-parallel') ?? legs.length;
  const shared = { 'fail-fast': failFast, 'job-total': legs.length, 'max-parallel': maxParallel };
  const places = legs.map(({ title, values }, index) => ({
    ...place,
    label: `${place.label} (${title})`,
    contexts: { ...place.contexts, matrix: values, strategy: { ...shared, 'job-index': index } },
  }));
  return { places, failFast, maxParallel };
}
