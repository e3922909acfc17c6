import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fixture, fixtureLog } from '../desktop/testing/applications.ts';
import { eventually, succeeded, temporaryFolder } from '../support/index.ts';
import { type Person, personAtDesktop } from './testing/person.ts';

let person: Person;
beforeEach(async () => (person = await personAtDesktop()));
afterEach(() => person.close());

test('an application that is started from a terminal is opened by the recording, and nothing else is in it', async () => {
  const { click, type, press, xdotool } = person;
  const { log, reports } = fixtureLog();
  await person.open(['/usr/bin/python3', fixture('widgets.py'), '3', log]);
  await person.open(['xterm', '-geometry', '+0+600']);
  const recorder = await person.record([]);
  await xdotool('mousemove', 100, 700, 'click', 1);
  await type('galculator');
  await press('Return');
  const { process_id: pid } = await person.find('process:galculator >> role:Window');
  await xdotool('getactivewindow', 'windowmove', '--sync', 100, 100);
  await click('process:galculator >> role:Button && name:"7"', '--repeat', 2, '--delay', 250, 1);
  await click('process:galculator >> role:Button && name:"+"');
  await xdotool('type', '--delay', 250, '12');
  await press('Return');
  await person.pointAt('process:galculator >> name:"89"');
  await press('F8');
  await person.mcp.call('activate_element', { process: 'python3', selector: 'role:Window' });
  await click('role:Edit && name:Customer');
  await type('private');
  await eventually(() => reports('Customer').at(-1) === 'private');
  const { lines, yaml } = await recorder.finish();
  expect(lines).toEqual([
    'open galculator',
    ...['7', '7', '+'].map((name) => `click Button "${name}"`),
    'type "12"',
    'press {Enter}',
    'expect Text "89"',
  ]);
  expect(yaml).not.toMatch(/private|xterm|python/);
  await person.quit(pid);
  await succeeded(person.replay(recorder.file));
  await person.find('process:galculator >> name:"89"');
});

test('files are renamed through a context menu, dragged and opened', async () => {
  const { click, type, press, xdotool, pointAt } = person;
  const folderOf = () => {
    const folder = temporaryFolder();
    mkdirSync(join(folder, 'Archive'));
    for (const name of ['april.txt', 'draft.txt', 'june.txt']) writeFileSync(join(folder, name), name);
    return folder;
  };
  const isTidied = (folder, name) =>
    eventually(
      () =>
        existsSync(join(folder, name)) &&
        readdirSync(join(folder, 'Archive')).join() === 'april.txt,june.txt',
    );
  const first = folderOf();
  const pid = await person.open(['thunar', first]);
  // The icon view shows no items to the accessibility API.
  await press('ctrl+2');
  await person.find('name:"draft.txt"');
  const recorder = await person.record(['thunar']);
  await click('name:"draft.txt"', 3);
  await eventually(() => recorder.saved().includes('role:MenuItem'));
  await click('role:MenuItem && name:Rename && visible:true');
  await eventually(() => recorder.saved().includes('role:dialog'));
  await press('ctrl+a');
  await type('final.txt');
  await press('Return');
  await person.find('name:"final.txt"');
  await click('name:"april.txt"');
  await xdotool('keydown', 'ctrl');
  await click('name:"june.txt"');
  await xdotool('keyup', 'ctrl');
  const to = await pointAt('role:DataItem && name:"Archive"');
  await pointAt('name:"june.txt"');
  const moves = [10, 20, 30].flatMap((by) => ['mousemove', to.x + by, to.y, 'sleep', 0.2]);
  await xdotool('sleep', 0.6, 'mousedown', 1, 'sleep', 0.1, ...moves, 'mouseup', 1);
  await isTidied(first, 'final.txt');
  await click('role:DataItem && name:"Archive"', '--repeat', 2, '--delay', 80, 1);
  await person.find('role:Window && name:Archive');
  const { lines, sequence } = await recorder.finish();
  expect(lines).toEqual([
    'right click DataItem "draft.txt"',
    'click MenuItem "Rename..."',
    expect.stringMatching(/^type "final.txt" into/),
    expect.stringMatching(/^press \{Enter\} in/),
    'click DataItem "april.txt"',
    'Ctrl+click DataItem "june.txt"',
    'drag from DataItem "june.txt" to DataItem "Archive"',
    'double click DataItem "Archive"',
  ]);

  await person.quit(pid);
  const second = folderOf();
  await person.open(['thunar', second], true);
  await press('ctrl+2');
  await succeeded(person.replay(recorder.file, { [Object.keys(sequence.variables)[0]]: 'last.txt' }));
  await isTidied(second, 'last.txt');
  await person.find('role:Window && name:Archive');
});

test('in a window with no tree, typing is not kept and a click is warned of', async () => {
  const { type, press, xdotool, home } = person;
  const recorder = await person.record([
    '--',
    'xterm',
    '-e',
    `read -r word; echo "$word" > ${home}/word; sleep 600`,
  ]);
  await xdotool('getactivewindow', 'mousemove', '--window', '%1', 50, 50, 'click', 1);
  await type('hunter2');
  await press('Return');
  await eventually(() => existsSync(join(home, 'word')));
  const { lines, yaml, stdout } = await recorder.finish();
  expect(lines.slice(1)).toEqual([
    'click the window of xterm',
    'type a secret into the window of xterm',
    'press {Enter}',
  ]);
  expect(stdout).toMatch(/click the window.*\n +Warning: Nothing with a name/);
  expect(yaml + stdout).not.toContain('hunter');
  await person.quit((await person.find('role:Window')).process_id);
  await succeeded(person.replay(recorder.file, { password: 'other' }));
  await eventually(() => readFileSync(join(home, 'word'), 'utf8') === 'other\n');
});

test('a field that is corrected after a box was ticked has one variable', async () => {
  const { click, type, press } = person;
  const { log, reports } = fixtureLog();
  await person.open(['/usr/bin/python3', fixture('widgets.py'), '3', log]);
  const recorder = await person.record(['python3']);
  await click('role:Edit && name:Customer');
  await type('Ad');
  await click('role:CheckBox && name:Express');
  await recorder.printed(/CheckBox "Express"/);
  await click('role:Edit && name:Customer');
  await press('End', 'a');
  await recorder.printed(/type "Ada"/);
  const { sequence } = await recorder.finish();
  expect(sequence.variables).toEqual({ customer: { type: 'string', default: 'Ada' } });
  await succeeded(person.replay(recorder.file, { customer: 'Grace' }));
  expect(reports('Customer').at(-1)).toBe('Grace');
});

test('a recording whose display goes away is saved, and says so', async () => {
  const own = await personAtDesktop();
  await own.open(['/usr/bin/python3', fixture('widgets.py'), '3', fixtureLog().log]);
  const recorder = await own.record(['python3']);
  await own.click('role:CheckBox && name:Express');
  await recorder.printed(/select CheckBox/);
  await own.close();
  const { code, stdout, stderr } = await recorder.finished;
  expect([code, stdout, stderr]).toEqual([
    1,
    expect.stringContaining('Saved 1 step'),
    expect.stringContaining('ended early'),
  ]);
  expect(recorder.saved()).toContain('set_selected');
});
