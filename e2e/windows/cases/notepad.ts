import { runningSince } from '@terminator-kit/win32';
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { PNG } from 'pngjs';
import { eventually, runBin, temporaryFolder, tool } from './support.ts';

const TEXT = 'Zoë paid 5 € in 東京 🙂\nsecond line';
const notepad = { process: 'notepad' };
const inDialog = (selector: string) => ({
  ...notepad,
  selector: `role:Window && name:"Save As" >> ${selector}`,
});

describe("the installed command line, on Wine's Notepad,", () => {
  const file = join(temporaryFolder(), 'my notes.txt');
  let pid: number;
  after(() => void (runningSince(pid) && process.kill(pid)));

  test('says in doctor that MSAA is in use, and why', async () => {
    const { stdout } = await runBin('terminator', ['doctor']);
    assert.match(stdout, /warn +Accessibility +MSAA, because CUIAutomation8 cannot be created/);
    assert.match(stdout, /Ready to drive applications/);
  });

  test('opens it, and reads its tree', async () => {
    pid = (await tool('open_application', { app_name: 'notepad' })).application.process_id;
    const { ui_tree } = await tool('get_window_tree', notepad);
    assert.match(ui_tree, /^#1 \[Window\] Untitled - Notepad.*\n +#2 \[Edit\].*focused/);
  });

  test('types Unicode over what was there, and saves it through the dialog', async () => {
    await tool('type_into_element', { ...notepad, selector: 'role:Edit', text_to_type: 'draft' });
    const typed = await tool('type_into_element', { ...notepad, selector: 'role:Edit', text_to_type: TEXT });
    assert.equal(typed.effect, 'confirmed');
    await tool('press_key', { ...notepad, selector: 'role:Edit', key: '{Ctrl}s' });
    await tool('type_into_element', { ...inDialog('role:Edit'), text_to_type: file, timeout_ms: 30_000 });
    // The last encoding in the list is UTF-8.
    await tool('click_element', inDialog('role:ComboBox && name:ANSI'));
    await tool('press_key_global', { ...notepad, key: '{End}{Enter}' });
    await tool('click_element', inDialog('role:Button && name:"Save"'));
    await eventually(() => existsSync(file) && readFileSync(file).length > 3);
    assert.equal(readFileSync(file, 'utf8'), `\uFEFF${TEXT.replace('\n', '\r\n')}`);
  });

  test('pastes a text on request, and puts the clipboard back', async () => {
    const field = { ...notepad, selector: 'role:Edit' };
    const pasted = `Pasted ${TEXT}`;
    await tool('set_clipboard', { text: 'mine' });
    await tool('type_into_element', { ...field, text_to_type: pasted, use_clipboard: true });
    assert.equal((await tool('read_text', field)).text.replace('\r', ''), pasted);
    assert.equal((await tool('get_clipboard', {})).text, 'mine');
    await tool('press_key', { ...field, key: '{Ctrl}s' });
    await eventually(() => readFileSync(file, 'utf8').replace('\r', '') === `\uFEFF${pasted}`);
  });

  test('replaces a passage, and opens another file through the dialog', async () => {
    const field = { ...notepad, selector: 'role:Edit' };
    await tool('select_text', { ...field, text: 'second', replace_with: 'last' });
    assert.match((await tool('read_text', field)).text, /🙂\r?\nlast line$/);
    await tool('press_key', { ...field, key: '{Ctrl}s' });
    const path = join(temporaryFolder(), 'other notes.txt');
    writeFileSync(path, 'from the other file');
    await tool('press_key', { ...field, key: '{Ctrl}o' });
    await tool('choose_file', { ...notepad, path, timeout_ms: 30_000 });
    assert.equal((await tool('read_text', field)).text, 'from the other file');
  });

  test('moves and resizes its window', async () => {
    const frame = { x: 120, y: 90, width: 800, height: 600 };
    await tool('activate_element', { ...notepad, selector: 'role:Window', ...frame });
    const { elements } = await tool('find_elements', { ...notepad, selector: 'role:Window' });
    assert.deepEqual(elements[0].bounds, frame);
  });

  test('takes a screenshot of its window', async () => {
    const { original_size, screen_area } = await tool('capture_screenshot', notepad);
    assert.deepEqual([original_size.width, original_size.height], [screen_area.width, screen_area.height]);
    const { window_screenshot_path } = await tool('wait_for_element', {
      ...notepad,
      selector: 'role:Edit',
      include_window_screenshot: true,
    });
    const { width, height, data } = PNG.sync.read(readFileSync(window_screenshot_path));
    assert.deepEqual([width, height], [screen_area.width, screen_area.height]);
    const darkIn = (row: number) =>
      data.subarray(4 * (row * width + 8), 4 * (row * width + 200)).some((level) => level < 100);
    // The text is at the top of a white page.
    assert.deepEqual([darkIn(10), darkIn(height >> 1)], [true, false]);
  });

  test('closes it', async () => {
    await tool('close_element', { ...notepad, selector: 'role:Window' });
    await eventually(() => runningSince(pid) === undefined);
  });

  test("passes the editor's half of doctor --self-test", async () => {
    const { stdout } = await runBin('terminator', ['doctor', '--self-test']);
    assert.deepEqual(
      stdout.match(/^\w+ +Editor: \w+/gm),
      ['open', 'type', 'save', 'close'].map((step) => `ok    Editor: ${step}`),
      stdout,
    );
    assert.deepEqual(
      stdout.match(/(?<=^ok +Open question: )\w+( \w+)?/gm),
      ['tree', 'scale', 'scroll bar', 'file dialog', 'frozen window'],
      stdout,
    );
  });
});
