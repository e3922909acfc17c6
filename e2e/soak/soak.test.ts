import { TOOLKITS } from './form.ts';
import { explain, plainActions, soak } from './soak.ts';

test('a few disturbed actions on each toolkit do what they say, or say that they did not', async () => {
  const verdicts = await soak({ seed: 'short', count: 20, toolkits: TOOLKITS });
  const wrong = [
    ...verdicts.filter(({ violations }) => violations.length > 0),
    ...plainActions(verdicts).missed,
  ];
  expect(wrong.map((verdict) => explain('short', verdict))).toEqual([]);
  expect(verdicts.filter(({ disturbance }) => disturbance).length).toBeGreaterThan(4);
});
