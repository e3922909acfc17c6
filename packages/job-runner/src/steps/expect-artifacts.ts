import { faultOf, type OwedFile } from '../decisions/owed-files.ts';
import type { ActiveStep, Failure, StepBody } from './step-types.ts';

/** Call before the step, and `check` after it. */
export async function expectArtifacts({
  step,
  list,
}: ActiveStep): Promise<{ owed: OwedFile[]; check(): Failure | undefined }> {
  const paths = step.artifacts ?? [];
  const owed = await list.attempt.session.writes.artifacts(paths);
  const check = (): Failure | undefined => {
    const faults = owed
      .map(faultOf)
      .flatMap((fault, index) => (fault ? `the artifact ${paths[index]} ${fault}` : []));
    return faults.length > 0 ? { message: faults.join('; ') } : undefined;
  };
  return { owed, check };
}

/** Makes a body fail when it leaves one of the step's `artifacts` unwritten. */
export function owingArtifacts<Own extends object>(body: StepBody<Own>): StepBody<Own> {
  return async (active) => {
    const { check } = await expectArtifacts(active);
    return (await body(active)) ?? check();
  };
}
