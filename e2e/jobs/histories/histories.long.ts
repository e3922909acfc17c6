import { playHistories } from './history.ts';

// HISTORIES_COMMAND names another build's workflow-mcp, to see what the oracle finds in that.
const seed = Number(process.env.HISTORIES_SEED ?? 1);
const count = Number(process.env.HISTORIES ?? 300);

test(`${count} histories lose nothing that was written, and land only what passed`, async () => {
  const { landings, failures } = await playHistories(seed, count);
  if (failures.length > 0) throw new Error(`${failures.length} failed:\n\n${failures.join('\n\n')}`);
  // Refusing every merge would satisfy the oracle too.
  expect(landings).toBeGreaterThanOrEqual(Math.floor(count / 10));
}, 3_600_000);
