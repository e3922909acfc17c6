import { DEADLINE_MS } from './lane.ts';
import { explain, figures, optionsFromEnvironment, plainActions, soak } from './soak.ts';

const options = optionsFromEnvironment();

test(
  `${options.count} actions, disturbed at random, each do what they say or say that they did not`,
  async () => {
    const verdicts = await soak(options);
    const { all, missed } = plainActions(verdicts);
    const explained = (some: typeof verdicts) => some.map((verdict) => explain(options.seed, verdict));
    process.stderr.write(`${[...explained(missed), figures(verdicts)].join('\n')}\n`);
    expect(explained(verdicts.filter(({ violations }) => violations.length > 0))).toEqual([]);
    expect(missed.length).toBeLessThan(Math.max(1, all.length / 100));
  },
  120_000 + (options.count * DEADLINE_MS) / 10,
);
