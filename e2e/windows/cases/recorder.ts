import { centerOf, type HandInput, parseKeys } from '@terminator-kit/accessibility';
import { entryPath } from '@terminator-kit/core';
import { openWindowsDriver } from '@terminator-kit/driver-windows';
import { startProcess } from '@terminator-kit/process';
import { runningSince } from '@terminator-kit/win32';
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { eventually, runBin, temporaryFolder, tool, within } from './support.ts';

const person = await within((progress) => openWindowsDriver({}, progress));
after(() => person.close());

const press = (keys: string) => within((progress) => person.input.sendKeys(parseKeys(keys), progress));
const find = async (selector: string) =>
  (await tool('wait_for_element', { process: 'notepad', selector, condition: 'visible', timeout_ms: 30_000 }))
    .element;

async function closeNotepad() {
  const { process_id: pid } = await find('role:Window');
  process.kill(pid);
  await eventually(() => runningSince(pid) === undefined);
}

test('the hooks give keys as they were typed, buttons and the wheel, and keep the hotkey from the application', async () => {
  await tool('open_application', { app_name: 'notepad' });
  const at = centerOf((await find('role:Edit')).bounds);
  const capture = await within((progress) => person.capture!.start('F5', progress));
  // In Notepad, F5 would add the time.
  for (const keys of ['a', '{Shift}b', 'é', '{Ctrl}{Shift}{Left}', '{Ctrl}c', '{F5}']) await press(keys);
  await within(async (progress) => {
    await person.input.click(at, 'left', 1, progress, ['Shift']);
    await person.input.wheel(at, 'down', 1, progress);
  });
  const seen: HandInput[] = [];
  await within((progress) =>
    progress.poll(20, async () => seen.push(...(await capture.take(progress))) >= 9),
  );
  await capture.close();
  assert.deepEqual(
    seen.slice(0, 6).map(({ stroke }) => [...stroke.modifiers, stroke.key ?? stroke.character].join('+')),
    ['a', 'B', 'é', 'Ctrl+Shift+Left', 'Ctrl+c', 'F5'],
  );
  assert.deepEqual(
    seen.slice(6).map(({ ageMs: _, ...input }) => input),
    [
      { kind: 'button', button: 'left', down: true, modifiers: ['Shift'], at },
      { kind: 'button', button: 'left', down: false, modifiers: ['Shift'], at },
      { kind: 'wheel', direction: 'down', at },
    ],
  );
  assert.equal((await find('role:Edit')).text, 'aBé');
  await closeNotepad();
});

test('a note that was written and saved is written again with other inputs, though the recorder was killed', async () => {
  const folder = temporaryFolder();
  const [flow, first, second] = ['flow.yml', 'first.txt', 'second.txt'].map((name) => join(folder, name));
  const { child } = startProcess(
    process.execPath,
    [entryPath('terminator'), 'record', 'notepad', '-o', flow],
    { stdio: ['ignore', 'pipe', 'inherit'] },
  );
  let said = '';
  child.stdout!.setEncoding('utf8').on('data', (text) => (said += text));
  const told = (text: string) =>
    eventually(() => said.includes(text)).catch(() => assert.fail(`No "${text}" in:\n${said}`));
  try {
    await told('Ctrl+C');
    await press('Dear alk{Backspace}l');
    await told('type "Dear all"');
    await press('{Ctrl}s');
    const save = centerOf((await find('role:Window && name:"Save As" >> role:Button && name:"Save"')).bounds);
    await told('press {Ctrl}s');
    await press(`{Ctrl}a${first}`);
    await told('4  type');
    await within((progress) => person.input.click(save, 'left', 1, progress));
    await told('5  click Button "Save"');
  } finally {
    child.kill();
  }
  assert.equal(readFileSync(first, 'utf8'), 'Dear all');
  await closeNotepad();

  const [text, name] = [...readFileSync(flow, 'utf8').matchAll(/^ {2}(\w+):$/gm)].map(
    ([, variable]) => variable,
  );
  const { code, stdout, stderr } = await runBin('terminator', [
    'mcp',
    'run',
    flow,
    '--inputs',
    JSON.stringify({ [text]: 'Hello again', [name]: second }),
  ]);
  assert.equal(code, 0, stdout + stderr + readFileSync(flow, 'utf8'));
  await eventually(() => existsSync(second) && readFileSync(second, 'utf8') === 'Hello again');
  await closeNotepad();
});
