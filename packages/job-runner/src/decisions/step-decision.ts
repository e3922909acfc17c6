import { expectArtifacts } from '../steps/expect-artifacts.ts';
import { decisionFile } from '../steps/step-environment.ts';
import type { ActiveStep, Failure } from '../steps/step-types.ts';
import { createStepDecision, readStepDecision } from './decision-file.ts';

export interface StepDecision {
  /** Call before the step's process starts. With `required`, a step that records no outcome is held back. */
  open(required: boolean): void;
  /** The step's verdict, from what it recorded and wrote. `fault` is what else went wrong with its process. */
  judge(fault: Failure | undefined): Failure | undefined;
}

/** For a step that can record its own outcome. Call before the step. */
export async function expectDecision(active: ActiveStep): Promise<StepDecision> {
  const { list, label, directory, place } = active;
  const { session, frame } = list.attempt;
  const { id } = frame.job;
  const artifacts = await expectArtifacts(active);
  let isRequired = false;
  return {
    open(required) {
      isRequired = required;
      createStepDecision(decisionFile(directory), {
        schemaVersion: 1,
        job: id,
        step: label,
        restartTargets: frame.setting.restartTargets,
        required,
        nudges: 0,
        owedFiles: [...artifacts.owed, ...(place.isLast ? session.writes.products(id) : [])],
      });
    },
    judge(fault) {
      const { decision } = readStepDecision(decisionFile(directory)) ?? {};
      const reason = decision?.reason ?? decision?.summary ?? 'It gave no reason.';
      if (decision?.decision === 'fail') return { message: reason, final: true };
      if (decision?.decision === 'fix') {
        active.requests.push({ restartFrom: decision.restartFrom, body: reason });
        return undefined;
      }
      // Judged before the summary goes into changelog.md, which may be an artifact.
      const unwritten = artifacts.check();
      if (decision?.summary) {
        session.reporter.milestone(`${frame.label} › ${label}: ${decision.summary}`);
        session.saved.summary ??= decision.summary;
      }
      if (fault) return fault;
      if (isRequired && !decision)
        return { message: 'ended with no recorded outcome: nothing ran "workflow-mcp step complete"' };
      return unwritten;
    },
  };
}
