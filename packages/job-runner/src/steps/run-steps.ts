import { isControlStep, type Step } from '@terminator-kit/job-model';
import { allFinished } from '../run/slots.ts';
import { BackgroundSteps } from './background.ts';
import { expectArtifacts } from './expect-artifacts.ts';
import { runCommandStep } from '../kinds/command/run-command.ts';
import { runStep } from './run-step.ts';
import type { ActiveStep, Failure, StepBody, StepList, StepPlace } from './step-types.ts';

/** Runs the steps in order. The first failure stays on the list, where later conditions see it. */
export async function runSteps(list: StepList, steps: readonly Step[]): Promise<void> {
  const background = new BackgroundSteps(list);
  for (const [index, step] of steps.entries()) {
    const place = { index, total: steps.length, isLast: !list.action && index === steps.length - 1 };
    if (step.background) {
      background.start(step, (own, cancel) => runOfKind(own, step, { ...place, cancel }));
      continue;
    }
    const failure = isControlStep(step)
      ? await runStep(list, { if: 'always()', ...step }, place, (active) => background.control(active))
      : await runOfKind(list, step, place);
    list.failure ??= failure;
  }
  const failure = await background.finish();
  list.failure ??= failure;
  if (!list.action && !list.signal.aborted && steps.some((step) => step.background)) takeLateFix(list);
}

/** A background step may write `fix.md` after the last step that would have read it. */
function takeLateFix({ attempt }: StepList): void {
  const { restartTargets } = attempt.frame.setting;
  const request = attempt.session.fixes.watch((target) => restartTargets.includes(target))();
  if (request) attempt.requests.push(request);
}

function runOfKind(list: StepList, step: Step, place: StepPlace): Promise<Failure | undefined> {
  const { uses, parallel } = step;
  if (uses !== undefined) {
    const use: StepBody = async (active) =>
      (await import('../actions/run-action.ts')).runAction(active, uses);
    return runStep(list, step, place, owingArtifacts(use));
  }
  if (!parallel) return runStep(list, step, place, runCommandStep);
  // A group with no condition leaves the choice to its members; one whose condition held starts them afresh.
  const defers = step.if === undefined && parallel.some((member) => member.if !== undefined);
  const group = owingArtifacts((active) => runGroup(active, defers ? list.failure : undefined));
  return runStep(list, defers ? { ...step, if: '!cancelled()' } : step, place, group);
}

function owingArtifacts(body: StepBody): StepBody {
  return async (active) => {
    const { check } = await expectArtifacts(active);
    return (await body(active)) ?? check();
  };
}

async function runGroup(active: ActiveStep, earlier: Failure | undefined): Promise<Failure | undefined> {
  const { list, step, label, env, progress } = active;
  const members = step.parallel ?? [];
  const inner: StepList = {
    ...list,
    failure: earlier,
    cleanUp: undefined,
    signal: progress.signal,
    outerEnv: env,
  };
  const failures = await allFinished(
    members.map((member, index) => {
      const inherited = { shell: step.shell, 'working-directory': step['working-directory'], ...member };
      return runOfKind(inner, inherited, { index, total: members.length, group: label });
    }),
  );
  const failed = failures.filter((failure) => failure !== undefined);
  return failed.find(({ final }) => final) ?? failed.find(({ isRequest }) => isRequest) ?? failed[0];
}
