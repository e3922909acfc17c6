// The process of a `terminator/compare` step. Its request may hold secrets, so it comes on standard input.
import { Progress, writeAtomically } from '@terminator-kit/core';
import { describeComparison, keepComparison, renderComparison } from '@terminator-kit/report/comparison';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { compare } from '../compare.ts';
import type { CompareRequest } from '../request.ts';

void json(process.stdin).then(async (sent) => {
  const { folder, origin, ...request } = sent as CompareRequest & { folder: string; origin: string };
  const found = await Progress.run({}, (progress) =>
    compare({ ...request, say: console.log }, folder, progress),
  );
  const kept = { comparison: { ...found, origin }, folder };
  const text = describeComparison(found);
  writeAtomically(join(folder, 'report.html'), renderComparison(kept));
  writeAtomically(join(folder, 'summary.txt'), `${text}\nPictures: report.html, beside this file.\n`);
  keepComparison(kept);
  console.log(text);
});
