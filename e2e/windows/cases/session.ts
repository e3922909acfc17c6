import { runningSince } from '@terminator-kit/win32';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, runBin, temporaryFolder } from './support.ts';

async function terminator(...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await runBin('terminator', args);
  assert.equal(code, 0, stderr);
  return stdout;
}

test('shell commands share a session over a named pipe, which leaves Notepad open and survives a kill', async () => {
  const pid = JSON.parse(await terminator('open', 'notepad', '--json')).application.process_id;
  try {
    const [field] = /@\d+(?= \[Edit\])/.exec(await terminator('tree'))!;
    await terminator('type', field, 'Zoë');
    assert.equal(await terminator('read', 'role:Edit'), 'Zoë\n');
    const file = join(temporaryFolder(), 'note.yml');
    await terminator('save', file);
    assert.match(readFileSync(file, 'utf8'), /notepad.*Zoë/s);
    await terminator('close');
    assert.equal(await terminator('sessions', '--json'), '[]\n');

    await Promise.all([terminator('windows'), terminator('windows')]);
    const [session] = JSON.parse(await terminator('sessions', '--json'));
    process.kill(session.pid);
    await eventually(() => runningSince(session.pid) === undefined);
    assert.match(await terminator('windows'), /Notepad/);
  } finally {
    await terminator('close');
    process.kill(pid);
  }
});
