import { schemaNodes, type Step } from '@terminator-kit/job-model';
import { allFinished } from '../run/slots.ts';
import { runStep } from '../steps/run-step.ts';
import type { ActiveStep, Failure, StepKind, StepList } from '../steps/step-types.ts';

interface Group {
  members: Step[];
}

const { listOf, ref } = schemaNodes;

/** Steps that run at once, and are judged when all have ended. */
export const parallel: StepKind<Group> = {
  markers: ['parallel'],
  sharedKeys: { parallel: { ...listOf(ref('step'), 'Steps that run at once.'), minItems: 1 } },
  read: ({ shell, 'working-directory': directory }, membersOf) => ({
    members: membersOf('parallel').map((member) => ({ shell, 'working-directory': directory, ...member })),
  }),
  check(_step, check) {
    if (check.inGroup) check.refuse('is in a parallel group, where another group is not allowed');
  },
  defaultCondition: (step) => (defersToMembers(step) ? '!cancelled()' : undefined),
  members: ({ members }) => members,
  note: 'at once',
  describe: ({ members }, { describeSteps }) => describeSteps(members),
  run: runGroup,
};

/** A group with no condition leaves the choice to its members; one whose condition held starts them afresh. */
function defersToMembers(step: Step<Group>): boolean {
  return step.if === undefined && step.members.some((member) => member.if !== undefined);
}

async function runGroup({
  list,
  step,
  label,
  env,
  progress,
}: ActiveStep<Group>): Promise<Failure | undefined> {
  const { members } = step;
  const inner: StepList = {
    ...list,
    failure: defersToMembers(step) ? list.failure : undefined,
    cleanUp: undefined,
    signal: progress.signal,
    outerEnv: env,
  };
  const failures = await allFinished(
    members.map((member, index) => runStep(inner, member, { index, total: members.length, group: label })),
  );
  const failed = failures.filter((failure) => failure !== undefined);
  return failed.find(({ final }) => final) ?? failed.find(({ isRequest }) => isRequest) ?? failed[0];
}
