import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning, shellIn } from './shell.ts';

test('commands share a display, its indexes and its history, until it is closed', async () => {
  const shell = shellIn();
  const { application } = await shell.json('open', 'galculator');
  const [seven] = /@\d+(?= \[Button\] 7$)/m.exec(await shell.sh('echo "$(terminator tree)"'))!;
  expect(await shell.ok('click', seven)).toMatch(/^ok: \[Button\] 7\n- \[Text\] 0.*\n\+ \[Text\] 7\n/);
  await shell.ok('type', '*6', '--enter');
  await shell.ok('wait', 'role:Text && name:"42"', '--timeout-ms', '60000');
  expect(await shell.attempt('click', 'name:Nope', '--timeout-ms', '0')).toMatchObject({
    code: 1,
    stdout: '',
  });
  expect(await shell.attempt('click', seven, '--timeout')).toMatchObject({ code: 2 });
  const [picture] = (await shell.ok('screenshot')).split('\n');
  expect(readFileSync(picture).subarray(0, 2).toString('hex')).toBe('ffd8');
  await shell.ok('save', 'sum.yml');
  expect(shell.read('sum.yml')).toMatch(/app_name: galculator.*name:"7".*\*6\{Enter\}/s);

  const [session] = await shell.json('sessions');
  expect(session).toMatchObject({ name: 'default', hidden: true, windows: ['galculator'] });
  await shell.ok('close');
  expect([session.pid, application.process_id].filter(isRunning)).toEqual([]);
  expect(await shell.attempt('save', 'late.yml')).toMatchObject({ code: 1 });
  expect(existsSync(join(shell.path, 'late.yml'))).toBe(false);
});
