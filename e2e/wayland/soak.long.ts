import { openLinuxDriver } from '@terminator-kit/driver-linux';
import { soon } from '../native/witness.ts';
import { explain, figures, optionsFromEnvironment, plainActions, soak } from '../soak/soak.ts';
import { allowInput, startMutter } from './testing/compositors.ts';

const STEPS_EACH = 14;
const options = optionsFromEnvironment();

async function stage() {
  const { env, close } = await startMutter().then(allowInput);
  const person = await soon((progress) => openLinuxDriver({ env }, progress));
  return { person, env, close };
}

test.each(options.toolkits)(
  'on mutter, disturbed actions in %s each do what they say or say that they did not',
  async (toolkit) => {
    const count = process.env.SOAK_COUNT ? options.count : STEPS_EACH;
    const verdicts = await soak({ ...options, toolkits: [toolkit], count, stage });
    const { all, missed } = plainActions(verdicts);
    const explained = (some: typeof verdicts) =>
      some.map((verdict) => explain(options.seed, verdict).replace('e2e/soak', 'e2e/wayland/soak'));
    process.stderr.write(`${[...explained(missed), figures(verdicts).split('\n')[0]].join('\n')}\n`);
    expect(explained(verdicts.filter(({ violations }) => violations.length > 0))).toEqual([]);
    expect(missed.length).toBeLessThan(Math.max(1, all.length / 100));
  },
  900_000,
);
