// One run of a comparison. A process of its own gives it a working folder, a home and a display.
import { writeAtomically } from '@terminator-kit/core';
import { json } from 'node:stream/consumers';
import type { RunOrder } from '../run-account.ts';
import { watchRun } from '../watch-run.ts';

void json(process.stdin).then(async (sent) => {
  const order = sent as RunOrder;
  writeAtomically(order.accountFile, JSON.stringify(await watchRun(order)));
  process.exit();
});
