import { Progress } from '@terminator-kit/core';
import { prepareSequence } from '../prepare.ts';
import { readRows } from '../rows/read-rows.ts';
import { say, workbench, writeTemporary } from './sequence.ts';

/** Reads `content` as a file of rows for a sequence with the given fields. */
export async function tableFor(sequence, content, format = {}, warn = undefined) {
  const options = { registry: workbench().registry, readOnly: false, inputsPending: true };
  const prepared = await Progress.run({}, (progress) =>
    prepareSequence({ steps: [say('a')], ...sequence }, { ...options, progress }),
  );
  return readRows(writeTemporary('rows.csv', content), prepared, format, warn);
}
