import { survive } from './testing/mishaps.ts';

test.each([
  ['kill', 12],
  ['full disk', 80],
] as const)('a run that meets a %s at write %i runs its post, and is recovered', survive);
