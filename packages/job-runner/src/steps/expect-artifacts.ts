import { faultOf, type OwedFile } from '../decisions/owed-files.ts';
import type { ActiveStep, Failure, StepBody, StepKind } from './step-types.ts';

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

/** The kind's `run`, held to the step's `artifacts`. */
export function bodyOf(kind: StepKind): StepBody {
  return async (active) => {
    const artifacts = kind.judgesArtifacts ? undefined : await expectArtifacts(active);
    return (await kind.run(active)) ?? artifacts?.check();
  };
}
