import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tidiedFolder } from '../applications/tasks/files.ts';
import { doTask } from '../applications/tasks/task.ts';
import { OFFLINE_FLAGS } from '../browser/site.ts';
import { eventually, type Mcp, startMcp, temporaryFolder } from '../support/index.ts';
import { fixture, fixtureLog, open, quietHome } from './testing/applications.ts';
import { rounds } from './testing/rounds.ts';

const PATIENT = { timeout_ms: 30_000 };
let mcp: Mcp;
beforeEach(async () => {
  mcp = await startMcp({ env: quietHome().env });
});
afterEach(() => mcp.close());

test.each(rounds)('Thunar renames a file, moves two and copies one (%i)', (round) =>
  doTask(tidiedFolder, round),
);

test("Chromium's own file dialog, whose tree is empty, is given the very file that was named", async () => {
  const folder = temporaryFolder();
  for (const name of ['list', 'list of others.txt']) writeFileSync(join(folder, name), name);
  const page = join(folder, 'page.html');
  writeFileSync(
    page,
    '<input type=file aria-label=Attach onchange="document.title = `Got ${files[0].name}!`">',
  );
  const flags = [...OFFLINE_FLAGS, '--no-sandbox', '--no-first-run', `--user-data-dir=${temporaryFolder()}`];
  const app = await open(mcp, 'chromium', ...flags, page);
  await app.call('click_element', 'role:Button && name:Attach', PATIENT);
  await app.refused('choose_file', undefined, { path: join(folder, 'lost'), ...PATIENT });
  await app.call('choose_file', undefined, { path: join(folder, 'list'), ...PATIENT });
  await app.call('wait_for_element', 'role:Window && name:Got list!', PATIENT);
});

describe.each(['3', '4', 'qt'])('on toolkit %s', (toolkit) => {
  async function openWorkbench() {
    const { log, reports } = fixtureLog();
    return { ...(await open(mcp, '/usr/bin/python3', fixture('workbench.py'), toolkit, log)), reports };
  }

  test('rows are selected together, a tooltip shows, and the window is placed', async () => {
    const app = await openWorkbench();
    const chosen = () => app.reports('Rows').at(-1);
    await app.call('set_selected', 'name:Beech', { state: true, add_to_selection: true });
    await app.call('set_selected', 'name:Ash || name:Elm', { state: true, all_matches: true });
    expect(chosen()).toEqual(['Ash', 'Elm']);
    await app.call('set_selected', 'name:Cedar', { state: true, add_to_selection: true });
    await app.call('set_selected', 'name:Ash', { state: false, add_to_selection: true });
    expect(chosen()).toEqual(['Cedar', 'Elm']);
    await app.call('click_element', 'name:Beech');
    await app.call('click_element', 'name:Elm', { modifiers: ['Shift'] });
    expect(chosen()).toEqual(['Beech', 'Cedar', 'Elm']);

    await app.call('click_element', 'role:Button && name:Save', { click_type: 'hover' });
    await app.call('wait_for_element', 'ocr:"Asks about Save"', PATIENT);
    await app.call('maximize_window');
    const frame = { x: 30, y: 50, width: 520, height: 440 };
    expect((await app.call('activate_element', undefined, frame)).frame).toEqual(frame);
    const { bounds } = (await app.call('validate_element', 'role:Button && name:Save')).element;
    expect([bounds.x < 60, bounds.width > 480]).toEqual([true, true]);
  });

  test('file dialogs are answered, and a file is replaced only on request', async () => {
    const app = await openWorkbench();
    const folder = temporaryFolder();
    const [old, fresh] = [join(folder, 'old näme.txt'), join(folder, 'old')];
    writeFileSync(old, '');
    await app.refused('choose_file', undefined, { path: old, timeout_ms: 0 });
    const ask = (name: string) => app.call('click_element', `role:Button && name:"${name}"`, PATIENT);
    for (const [name, path] of [
      ['Open', old],
      ['Save', fresh],
      ['Folder', folder],
      ['Save', old],
    ]) {
      await ask(name);
      await app.call('choose_file', undefined, { path, overwrite: true, ...PATIENT });
      await eventually(() => app.reports(name).at(-1) === path);
    }
    await ask('Save');
    const refusal = await app.refused('choose_file', undefined, { path: old, ...PATIENT });
    expect([JSON.stringify(refusal), app.reports('Save')]).toEqual([
      expect.stringContaining('already exists'),
      [fresh, old],
    ]);
  });
});
