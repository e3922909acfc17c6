import { centerOf, parseKeys } from '@terminator-kit/accessibility';
import { Scope, ToolRegistry } from '@terminator-kit/core';
import { Desktop } from '@terminator-kit/desktop';
import { desktopTools } from '@terminator-kit/desktop-tools';
import { Recorder } from '@terminator-kit/recorder';
import { executeSequenceTool } from '@terminator-kit/workflow';
import { join } from 'node:path';
import { eventually, temporaryFolder } from '../support/index.ts';
import { buildMac, soon } from './mac.ts';

const mac = buildMac();
const [desktop, person] = [new Desktop(mac.open()), mac.open()];
const registry = new ToolRegistry(desktopTools({ desktop: async () => desktop }));
registry.add(executeSequenceTool(registry));

async function call(name, args) {
  const run = new Scope();
  const calling = soon((progress) =>
    registry.call(name, args, { progress, connection: run, run, emit() {} }),
  );
  return (await calling.finally(() => run.close())).data;
}
const middleOf = async (selector) =>
  centerOf((await call('wait_for_element', { selector, timeout_ms: 20_000 })).element.bounds);
const click = async (selector) => {
  const at = await middleOf(selector);
  await soon((progress) => person.input.click(at, 'left', 1, progress));
};
const press = (keys) => soon((progress) => person.input.sendKeys(parseKeys(keys), progress));
const start = (options) =>
  soon((progress) =>
    Recorder.start(desktop, { path: join(temporaryFolder(), 'flow.yml'), registry, ...options }, progress),
  );

afterAll(async () => {
  await Promise.all([desktop.close(), person.close()]);
  expect([mac.leaks(), mac.faults()]).toEqual([[], []]);
});

test('a form is recorded through the tap, and replays with other inputs', async () => {
  const [said, drawn] = [[], mac.watch('patch')];
  const recorder = await start({ applications: ['Widgets'], say: (line) => said.push(line) });
  const told = (text) => eventually(() => said.some((line) => line.includes(text)));
  await click('role:Edit && name:Passphrase');
  await press('{Shift}swordfish');
  await told('secret');
  await click('role:Edit && name:Customer');
  await press('{Cmd}aZoë Kx{Backspace}');
  await told('Zoë K');
  mac.control('tap_timed_out', 1);
  await eventually(() => mac.control('tap_works') === '1');
  await click('role:CheckBox && name:Express');
  await click('role:Button && name:Keep');
  await told('Keep');
  const keys = mac.watch('key');
  await press('{F8}');
  expect(keys().filter(([way]) => way === 'down')).toEqual([]);
  const { path, steps, yaml } = await recorder.stop();
  expect(steps).toEqual([
    'open Widgets',
    'type a secret into Edit "Passphrase"',
    'type "Zoë K" into Edit "Customer"',
    'select CheckBox "Express"',
    'click Button "Keep"',
    'expect Button "Delete"',
  ]);
  expect(yaml).not.toContain('wordfish');
  expect(JSON.stringify(drawn())).toContain('Recording Widgets');

  mac.control('quit', (await call('wait_for_element', { selector: 'name:Customer' })).element.process_id);
  const before = mac.events().length;
  const replay = await call('execute_sequence', {
    url: path,
    inputs: { customer: 'Grace', passphrase: 'other' },
  });
  expect([replay.status, Object.fromEntries(mac.events().slice(before))]).toEqual([
    'success',
    { Customer: 'Grace', Passphrase: 'other', Express: true, Keep: true },
  ]);
});

test('without the permission it does not start', async () => {
  mac.control('untrusted', 1);
  await expect(start({})).rejects.toMatchObject({ code: 'PermissionDenied' });
  mac.control('untrusted', 0);
});
