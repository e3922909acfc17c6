import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fixture, fixtureLog } from '../desktop/testing/applications.ts';
import { soon } from '../native/witness.ts';
import { eventually, runBin } from '../support/index.ts';
import { type Person, personAtDesktop } from './testing/person.ts';

const BANNER = { x: 940, y: 10, width: 40, height: 30 };

const { log, reports } = fixtureLog();
const WIDGETS = ['/usr/bin/python3', fixture('widgets.py'), '3', log];
let person: Person;
let pid: number;
beforeAll(async () => {
  person = await personAtDesktop();
  pid = await person.open(WIDGETS);
});
afterAll(() => person.close());

test('a recording that is killed has every step and no password, and replays with other inputs', async () => {
  const { pointAt, xdotool, type, press } = person;
  const top = async () =>
    Buffer.from((await soon((progress) => person.driver.screen.capture(BANNER, progress))).data);
  const plain = await top();
  const recorder = await person.record(['--expect', 'name:"Not yet"']);
  await eventually(async () => !(await top()).equals(plain));
  await pointAt('role:Edit && name:Customer');
  await xdotool('click', 1);
  await type('Ada\thunter2');
  await pointAt('role:Button && name:Keep');
  await xdotool('click', 1);
  await recorder.printed(/3 {2}click Button "Keep"/);
  await press('F8');
  await eventually(() => recorder.saved().includes('name:"Delete"'));
  recorder.child.kill('SIGKILL');
  const { stdout } = await recorder.finished;
  expect(stdout).toContain('Recording python3.');
  expect(stdout + recorder.saved()).not.toContain('hunter');
  expect(reports('Passphrase').at(-1)).toBe('hunter2');

  // The last check is not worth waiting for.
  writeFileSync(recorder.file, recorder.saved().replace(/10000\n$/, '0\n'));
  await person.quit(pid);
  await person.open(WIDGETS, true);
  const replay = await person.replay(recorder.file, { customer: 'Grace', passphrase: 'other' });
  expect([reports('Customer').at(-1), reports('Passphrase').at(-1), reports('Keep').length]).toEqual([
    'Grace',
    'other',
    2,
  ]);
  expect([replay.code, replay.stdout + replay.stderr]).toEqual([
    1,
    expect.stringMatching(/wait_for_result[^]*Not yet/),
  ]);
});

test('the tool starts once, and saves where it is told on stopping', async () => {
  const { mcp, pointAt, xdotool, home } = person;
  const call = (args) => mcp.call('record_workflow', args);
  const refusal = async (args) => (await mcp.attempt('record_workflow', args)).json.message;
  expect(await call({ action: 'stop' })).toMatchObject({ status: 'success', file_path: null });
  expect(await refusal({ action: 'start' })).toContain('workflow_name');
  const started = await call({
    action: 'start',
    workflow_name: 'Tick',
    low_energy_mode: true,
    enable_highlighting: true,
  });
  expect(started).toMatchObject({ action: 'start', status: 'started', workflow_name: 'Tick' });
  expect(await refusal({ action: 'start', workflow_name: 'Again' })).toContain('already');
  await pointAt('role:CheckBox && name:Express');
  await xdotool('click', 1);
  await eventually(() => existsSync(started.file_path));
  expect(await refusal({ action: 'stop', file_path: log })).toContain('exists');
  const file_path = join(home, 'tick.json');
  expect(await call({ action: 'stop', file_path })).toMatchObject({
    status: 'success',
    file_path,
    mcp_workflow: {
      arguments: { name: 'Tick', items: [{ tool_name: 'set_selected', arguments: { state: true } }] },
    },
  });
  expect([JSON.parse(readFileSync(file_path, 'utf8')).name, existsSync(started.file_path)]).toEqual([
    'Tick',
    false,
  ]);
});

test('what would lose the work is refused before it begins', async () => {
  const { code, stderr } = await runBin('terminator', ['record', '-o', log], { env: person.env });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/exists[^]*--overwrite/)]);
});
