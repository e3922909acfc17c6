import type { Step } from '@terminator-kit/job-model';
import { collect, startInBackground } from './background.ts';
import { runStep } from './run-step.ts';
import type { StepList } from './step-types.ts';

/** Runs the steps in order. The first failure stays on the list, where later conditions see it. */
export async function runSteps(
  list: StepList,
  steps: readonly Step[],
  from = 0,
  beforeStep?: (index: number) => void,
): Promise<void> {
  for (const [index, step] of [...steps.entries()].slice(from)) {
    beforeStep?.(index);
    const place = { index, total: steps.length, isLast: !list.action && index === steps.length - 1 };
    if (step.background) {
      startInBackground(list, step, place);
      continue;
    }
    const failure = await runStep(list, step, place);
    if (failure?.isWaiting) break;
    // A question that its step did not live to ask is withdrawn.
    list.attempt.wait = undefined;
    list.failure ??= failure;
  }
  // A background step that failed fails the job, whether or not a step waited for it.
  const failure = await collect(list.background);
  list.failure ??= failure;
  if (!list.action && !list.signal.aborted && list.background.length > 0) takeLateFix(list);
}

/** A background step may write `fix.md` after the last step that would have read it. */
function takeLateFix({ attempt }: StepList): void {
  const { restartTargets } = attempt.frame.setting;
  const request = attempt.session.fixes.watch(restartTargets)();
  if (request) attempt.requests.push(request);
}
