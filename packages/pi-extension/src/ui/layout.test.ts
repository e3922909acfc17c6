import { progressRow } from './layout.ts';

test("a run's row shows its agent's spend and latest call", () => {
  const record = {
    displayName: 'retries',
    stage: 'running',
    usage: { input_tokens: 6000, output_tokens: 300, cost_usd: 0.03 },
    executionCursor: { phase: 'job', job: 'work', stepName: 'Agent', activity: '→ Bash npm test' },
  };
  expect(progressRow(record, 100, { fg: (_, text) => text })).toMatch(
    /^● retries +work · Agent · 6,300 tokens, \$0\.03 · → Bash npm test$/,
  );
});
