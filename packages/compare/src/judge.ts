import type { ComparedStep, Comparison, Difference } from '@terminator-kit/report/comparison';
import { align } from './align.ts';
import type { RunAccount, SeenStep } from './run-account.ts';
import { screenDifferences } from './screen-differences.ts';

type Judgement = Pick<Comparison, 'verdict' | 'message' | 'notes' | 'steps' | 'workFailure'>;

const pairSteps = (left: RunAccount, right: RunAccount): ReturnType<typeof align<SeenStep>> =>
  align(left.steps, right.steps, [({ place, name }) => `${place} ${name}`]);
const outcomeOf = (step: SeenStep | undefined): string =>
  !step ? 'was not run' : step.failed ? 'failed' : 'passed';
const showedWindow = ({ steps }: RunAccount): boolean => steps.some(({ controls }) => controls.length > 0);
/** Past its first line, an error on screen says what the differences say better. */
const causeOf = (run: RunAccount): string | undefined =>
  showedWindow(run) ? run.failure?.split('\n', 1)[0] : run.failure;
const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** `again` is a second run of the base, which tells what changes by itself. */
export function judge(base: RunAccount, work: RunAccount, again: RunAccount = base): Judgement {
  const steps = compareSteps(base, work, again);
  const count = (list: 'differences' | 'leftOut'): number =>
    steps.flatMap((step) => step[list]).filter(({ isRepeated }) => !isRepeated).length;
  const seen = [base, work, again].flatMap((run) => run.steps);
  const gaps = (kind: 'unread' | 'readInPart'): string[] => [
    ...new Set(seen.flatMap((one) => one[kind] ?? [])),
  ];
  const notes = [
    base.failure && `The base failed. ${causeOf(base)}`,
    work.failure && `The working tree failed. ${causeOf(work)}`,
    again.failure && !base.failure && `The second run of the base failed. ${causeOf(again)}`,
    ...gaps('unread'),
    ...gaps('readInPart'),
    count('leftOut') > 0 &&
      `Left out, since two runs of the base differ there too: ${counted(count('leftOut'), 'difference')}.`,
  ].filter((note) => typeof note === 'string');
  const conclude = (verdict: Judgement['verdict'], message: string): Judgement => ({
    verdict,
    message,
    notes,
    steps,
    workFailure: work.failure,
  });

  const obstacle = obstacleTo(base, work, again);
  if (obstacle) return conclude('failed', `Could not compare: ${obstacle}.`);
  const differing = steps.filter(({ differences }) => differences.length > 0).length;
  if (differing > 0) {
    const where = `${differing} of ${counted(steps.length, 'step')}`;
    return conclude('different', `${counted(count('differences'), 'difference')}, in ${where}.`);
  }
  if (base.failure ?? work.failure)
    return conclude('different', 'The screens are alike, but only one of the runs passed.');
  if (gaps('unread').length > 0)
    return conclude('failed', 'Could not compare: nothing differs in what was read, but not all was.');
  return conclude('same', `Nothing differs in ${counted(steps.length, 'step')}.`);
}

function obstacleTo(base: RunAccount, work: RunAccount, again: RunAccount): string | undefined {
  if (base.unbuilt) return 'the build failed on the base';
  if (work.unbuilt) return 'the build failed on the working tree';
  if (!showedWindow(base)) return 'the base showed no window';
  if (!showedWindow(work)) return 'the working tree showed no window';
  if (base.failure && work.failure) return 'the sequence fails on both';
  if (!base.failure !== !again.failure) return 'the base passed in one run, and failed in the other';
  return undefined;
}

function compareSteps(base: RunAccount, work: RunAccount, again: RunAccount): ComparedStep[] {
  const repeats = pairSteps(base, again);
  const twins = new Map(repeats);
  // A loop that waits for something takes more turns in one run than in another.
  const uneven = new Set(
    repeats.flatMap(([one, other]) => (one && other ? [] : ((one ?? other)?.place ?? []))),
  );
  let earlier = new Map<string, number>();
  return pairSteps(base, work).map(([was, now]) => {
    const { name, place } = (was ?? now) as SeenStep;
    const twin = was && twins.get(was);

    const { differences, leftOut } =
      was && now
        ? screenDifferences(was.controls, now.controls, twin?.controls)
        : { differences: [], leftOut: [] };
    const outcome: Difference = { what: 'step', base: outcomeOf(was), work: outcomeOf(now) };
    const isRestless = was && now ? twin && twin.failed !== was.failed : uneven.has(place);
    if (outcome.base !== outcome.work) (isRestless ? leftOut : differences).unshift(outcome);

    const before = earlier;
    earlier = new Map();
    const mark = (difference: Difference, identity: unknown[]): void => {
      const key = JSON.stringify(identity);
      const alike = (earlier.get(key) ?? 0) + 1;
      earlier.set(key, alike);
      if (alike <= (before.get(key) ?? 0)) difference.isRepeated = true;
    };
    for (const one of differences) mark(one, [one.what, one.role, one.name, one.base, one.work]);
    // What changes by itself reads differently at every step.
    for (const one of leftOut) mark(one, [one.what, one.role]);
    return { name, basePicture: was?.picture, workPicture: now?.picture, differences, leftOut };
  });
}
