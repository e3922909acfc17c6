import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isGroupRunning, send } from './ending.ts';
import { Progress } from '@terminator-kit/core';

test('a group whose members have ended is not running, though nobody has collected them', async () => {
  // The shell becomes a cat, which never waits for the child that it inherits.
  const parent = spawn('sh', ['-c', `setsid sh -c 'echo $$; exec sleep 100' & exec cat`]);
  try {
    const leader = Number((await once(parent.stdout, 'data'))[0]);
    expect(isGroupRunning(leader)).toBe(true);
    send(-leader, 'SIGKILL');
    await Progress.run({ timeoutMs: 30_000 }, (progress) => progress.poll(10, () => !isGroupRunning(leader)));
    expect(send(-leader, 0)).toBe(true);
  } finally {
    parent.kill();
  }
});
