import pMap from 'p-map';
import { countWrites, survive } from './testing/mishaps.ts';

/** MISHAP_STRIDE=1 tries every write. */
const stride = Number(process.env.MISHAP_STRIDE ?? 5);

test.each(['kill', 'full disk'] as const)(
  'a run survives a %s at any of its writes',
  async (mishap) => {
    const writes = Array.from(
      { length: Math.ceil((await countWrites()) / stride) },
      (_, n) => 1 + n * stride,
    );
    const attempt = (write: number) => survive(mishap, write).catch((error) => error.message);
    expect((await pMap(writes, attempt, { concurrency: 2 })).filter(Boolean)).toEqual([]);
  },
  1_800_000,
);
