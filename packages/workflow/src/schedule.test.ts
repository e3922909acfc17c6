import { Progress } from '@terminator-kit/core';
import { prepareSequence } from './prepare.ts';
import { say, workbench } from './testing/sequence.ts';

test('every schedule of a list is followed', async () => {
  const args = { steps: [say('x')], on: { schedule: [{ cron: '0 9 * * *' }, { cron: '0 17 * * *' }] } };
  const { schedule, warnings } = await Progress.run({}, (progress) =>
    prepareSequence(args, { registry: workbench().registry, readOnly: false, progress }),
  );
  const next = (time: string) => schedule!.nextAfter(new Date(time))!.toISOString();
  expect([next('2030-01-01T10:00Z'), next('2030-01-01T18:00Z'), warnings]).toEqual([
    '2030-01-01T17:00:00.000Z',
    '2030-01-02T09:00:00.000Z',
    [],
  ]);
});
