import fc from 'fast-check';
import { readOutcome } from './outcome.ts';

test.each([
  ['Added it.\nOUTCOME: complete', { decision: 'complete', words: 'Added it.' }],
  ['Added it.\r\n\r\n**Outcome:** `Completed`.\r\n', { decision: 'complete', words: 'Added it.' }],
  ['```\nOUTCOME: complete\n```', { decision: 'complete' }],
  ['"OUTCOME: complete"', { decision: 'complete' }],
  ['OUTCOME: failed - no `key`', { decision: 'fail', words: 'no `key`' }],
  [
    'Off by one.\n- OUTCOME: fix `write-code`',
    { decision: 'fix', restartFrom: 'write-code', words: 'Off by one.' },
  ],
  ['Off by one.\nOUTCOME: fix', { decision: 'fix', restartFrom: undefined }],
])('%j is a verdict', (message, outcome) => {
  expect(readOutcome(message)).toMatchObject(outcome);
});

test.each([
  'All done.',
  'I will end with OUTCOME: complete',
  'OUTCOME: complete, except for the tests',
  'OUTCOME: completely lost',
  'OUTCOME: incomplete',
  'OUTCOME: fixed',
  'OUTCOME: fail\nOUTCOME: complete',
])('%j is none', (message) => {
  expect(readOutcome(message)).toBeUndefined();
});

test('nothing that is said around a failure makes it a success', () => {
  const talk = fc.array(fc.oneof(fc.string(), fc.constant('OUTCOME: complete')));
  fc.assert(
    fc.property(talk, talk, (before, after) => {
      expect(readOutcome([...before, 'OUTCOME: fail', ...after].join('\n'))?.decision).not.toBe('complete');
    }),
    { seed: 19 },
  );
});
