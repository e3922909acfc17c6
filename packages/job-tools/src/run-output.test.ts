import type { RunRecord, WorkflowRegistryService } from '@terminator-kit/run-registry';
import fc from 'fast-check';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { tailOutput } from './run-output.ts';

const folder = mkdtempSync(join(tmpdir(), 'log-'));
afterAll(() => rmSync(folder, { recursive: true }));

function tail(count: number, before?: number) {
  const registry = { runDirectoryFor: () => folder } as unknown as WorkflowRegistryService;
  return tailOutput(registry, {} as RunRecord, count, before);
}

test('the pages of a log hold each of its characters once, and whole', () => {
  const run = fc.tuple(fc.constantFrom('a', 'é', '漢', '😀', '\uFEFF'), fc.integer({ min: 1, max: 9000 }));
  const line = fc
    .array(run, { maxLength: 3 })
    .map((runs) => runs.map(([text, times]) => text.repeat(times)).join(''));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 5 }), fc.integer({ min: 1, max: 4 }), (lines, count) => {
      writeFileSync(join(folder, 'output.log'), `${lines.join('\n')}\n`);
      let read = '';
      for (let before: number | undefined; before !== 0;) {
        const page = tail(count, before);
        read = page.lines.join('') + read;
        before = page.start;
      }
      return read === lines.join('');
    }),
    { seed: 15, numRuns: 100 },
  );
});

test('a character that is still being written is left for the next read', () => {
  writeFileSync(join(folder, 'output.log'), Buffer.from('one\ntwo 😀').subarray(0, -1));
  expect(tail(5)).toEqual({ lines: ['one', 'two '], start: 0 });
});
