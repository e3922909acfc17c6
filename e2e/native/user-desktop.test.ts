import type { Rect } from '@terminator-kit/accessibility';
import { readFileSync } from 'node:fs';
import {
  eventually,
  type Mcp,
  run,
  runBin,
  start,
  type Started,
  startMcp,
  succeeded,
} from '../support/index.ts';
import { soon, userDesktop, witness } from './witness.ts';

const BANNER_STRIP = { x: 940, y: 10, width: 40, height: 30 };

const window = witness();
let user: Awaited<ReturnType<typeof userDesktop>>;
let login: Started;
let mcp: Mcp;
let pid: number;

const seen = async (area: Rect) =>
  Buffer.from((await soon((progress) => user.person.screen.capture(area, progress))).data);
const cornerColor = async ({ x, y }: Rect) =>
  (await seen({ x, y, width: 1, height: 1 })).toString('hex', 0, 3);
const boundsOf = async (selector: string): Promise<Rect> =>
  (await mcp.call('validate_element', { selector, pid })).element.bounds;
const picture = async (args: object) =>
  (await mcp.attempt('capture_screenshot', { pid, ...args })).content[1].data;
const indexOf = (tree: string, word: string) =>
  Number(new RegExp(`#(\\d+) \\[OcrWord\\] "${word}"`).exec(tree)![1]);

beforeAll(async () => {
  user = await userDesktop();
  login = start('sleep', ['600'], { env: user.env, timeoutMs: 600_000 });
  // As some MCP clients start it.
  mcp = await startMcp({ env: { HOME: user.bare.HOME!, PATH: user.bare.PATH! } });
  pid = (await mcp.call('open_application', window.open)).application.process_id;
});
afterAll(async () => {
  await Promise.all([mcp.close(), login.stop()]);
  await user.person.close();
});

test("a server started with only HOME and PATH works on the user's desktop, and says so", () => {
  expect(user.person.windows.list()).toMatchObject([{ title: 'Witness', pid }]);
  expect(mcp.stderr()).toContain(`desktop session on ${user.env.DISPLAY}`);
});

describe('input', () => {
  const keymap = () => succeeded(run('xkbcomp', ['-xkb', user.env.DISPLAY!, '-'], { env: user.env }));

  test.each(['de', 'fr', 'us'])(
    'accents, Han, emoji and braces are typed exactly under the %s layout',
    async (layout) => {
      const text = `${layout}: Qwz é É ñ ß {x} [1] @ 日本語 😀`;
      await succeeded(run('setxkbmap', [layout], { env: user.env }));
      const before = await keymap();
      // Aimed at the window, so that it can only arrive as keys.
      await mcp.call('press_key', { pid, selector: 'name:Notes', key: '{Ctrl}a{Delete}' });
      await mcp.call('type_into_element', { pid, text_to_type: text });
      expect(window.text()).toBe(text);
      expect(await keymap()).toBe(before);
    },
  );

  test('a cancelled call sends nothing more and leaves no key down; a banner names it meanwhile', async () => {
    const [earlier, clear] = [window.events('key').length, await seen(BANNER_STRIP)];
    const stop = new AbortController();
    const key = `{Shift}(${'abcdefghij'.repeat(2000)})`;
    const pressing = mcp.client.callTool({ name: 'press_key', arguments: { pid, key } }, undefined, {
      signal: stop.signal,
    });
    await eventually(() => window.events('key').length > earlier);
    expect(await seen(BANNER_STRIP)).not.toEqual(clear);
    stop.abort();
    await expect(pressing).rejects.toThrow();

    await mcp.call('press_key', { pid, key: '{Ctrl}a{Delete}z' });
    const keys = window.events('key').slice(earlier);
    expect(keys.length).toBeLessThan(40_000);
    expect(keys.filter(({ down }) => down).length).toBe(keys.length / 2);
    expect(keys.at(-1)).toMatchObject({ name: 'z', state: 0 });
    expect(window.text()).toBe('z');
    expect(await seen(BANNER_STRIP)).toEqual(clear);
  });

  test('the clipboard carries text both ways', async () => {
    await mcp.call('set_clipboard', { text: 'né 日本' });
    await mcp.call('press_key', { pid, selector: 'name:Notes', key: '{Ctrl}(av)' });
    await eventually(() => window.text() === 'né 日本');
    await mcp.call('press_key', { pid, key: '!{Ctrl}(ax)' });
    expect((await mcp.call('get_clipboard')).text).toBe('né 日本!');
  });
});

describe('overlays', () => {
  const label = 'name:Invoice total';

  test('a highlight is on screen, in no screenshot or tree, and lets a click through', async () => {
    const [bounds, clean] = [await boundsOf(label), await picture({ selector: label })];
    const { ui_tree: tree } = await mcp.call('get_window_tree', { pid });
    await mcp.call('highlight_element', {
      pid,
      selector: label,
      color: 0x0080ff,
      duration_ms: 60_000,
      text: 'Here',
      text_position: 'Inside',
    });
    expect(await cornerColor({ ...bounds, y: bounds.y + bounds.height - 1 })).toBe('ff8000');
    expect(await picture({ selector: label })).toBe(clean);
    expect((await mcp.call('get_window_tree', { pid })).ui_tree).toBe(tree);
    const earlier = window.events('button-press').length;
    await mcp.call('click_element', { x: bounds.x + 5, y: bounds.y + 5 });
    expect(window.events('button-press').slice(earlier)).toMatchObject([
      { x: bounds.x + 5, y: bounds.y + 5 },
    ]);
    expect((await mcp.call('stop_highlighting')).highlights_stopped).toBe(1);
    await eventually(async () => (await cornerColor(bounds)) === '2060c0');
  });

  test('highlight_before_action outlines the element, in its old form too', async () => {
    await mcp.call('invoke_element', {
      pid,
      selector: 'name:Approve',
      highlight_before_action: { duration_ms: 60_000 },
    });
    expect(await cornerColor(await boundsOf('name:Approve'))).toBe('00ff00');
    await mcp.call('stop_highlighting');
  });

  test('show_overlay boxes every showing element until it is hidden', async () => {
    const bounds = await boundsOf(label);
    const shown = await mcp.call('get_window_tree', { pid, show_overlay: 'ui_tree' });
    expect(shown).toMatchObject({
      overlay_shown: 'ui_tree',
      ui_tree: expect.stringMatching(/#\d+ \[Text\] Invoice total/),
    });
    expect(await cornerColor(bounds)).toBe('00e060');
    await mcp.call('hide_inspect_overlay');
    await eventually(async () => (await cornerColor(bounds)) === '2060c0');
    expect((await mcp.call('get_window_tree', { pid, show_overlay: 'gemini' })).overlay_error).toContain(
      'not supported',
    );
  });
});

describe('pictures', () => {
  test('are of an element, a window or a monitor, scaled down on request', async () => {
    const { width, height } = await boundsOf('name:Approve');
    const take = (args: object) => mcp.call('capture_screenshot', { pid, ...args });
    expect(await take({ selector: 'name:Approve' })).toMatchObject({
      capture_mode: 'element',
      final_size: { width, height },
      resized: false,
    });
    expect(await take({})).toMatchObject({ capture_mode: 'window', final_size: { width: 500, height: 400 } });
    expect(await take({ entire_monitor: true, max_dimension: 480 })).toMatchObject({
      capture_mode: 'monitor',
      final_size: { width: 480, height: 270 },
      resized: true,
    });
  });

  test('are saved after a call that asks', async () => {
    const reply = await mcp.call('validate_element', {
      pid,
      selector: 'name:Approve',
      include_window_screenshot: true,
      include_monitor_screenshots: true,
    });
    const widths = [reply.window_screenshot_path, ...reply.monitor_screenshot_paths].map((path) =>
      readFileSync(path).readUInt32BE(16),
    );
    expect(widths).toEqual([500, 1920]);
  });

  test('OCR reads a covered window that has no tree, clicks its words, and refuses one that has gone', async () => {
    const mute = witness('Mute');
    const program = start(mute.open.app_name, mute.open.arguments, {
      env: { ...user.env, NO_AT_BRIDGE: '1' },
    });
    try {
      await eventually(() =>
        user.person.windows.list().find(({ title, active }) => title === 'Mute' && active),
      );
      await mcp.call('activate_element', { pid });
      const read = () =>
        mcp.call('get_window_tree', { pid: program.child.pid, include_ocr: true, timeout_ms: 0 });
      const { ocr_tree: tree, tree_error } = await read();
      expect(tree_error).toContain('accessibility');
      expect(tree).toContain('[OcrLine] "Invoice total"');
      await mcp.call('click_element', { index: indexOf(tree, 'Approve'), vision_type: 'ocr' });
      await eventually(() => mute.events('approved').length === 1);

      await soon((progress) =>
        user.person.windows.command(user.person.windows.list()[0]!.handle, 'maximize', progress),
      );
      const stale = await mcp.attempt('click_element', {
        index: indexOf(tree, 'Invoice'),
        vision_type: 'ocr',
      });
      expect(stale.text).toContain('no longer where it was listed');
      expect((await mcp.call('capture_screen')).text).toContain('Invoice total');
    } finally {
      await program.stop();
    }
  });
});

test("doctor finds the user's desktop too", async () => {
  const { stdout, code } = await runBin('terminator', ['doctor'], { env: user.bare });
  expect(stdout).toMatch(new RegExp(`ok +Display +X11 ${user.env.DISPLAY}, 1920x1080`));
  expect(code).toBe(0);
});

test('a dialog that a command has opened and left still takes keys', async () => {
  const editor = start('mousepad', [], { env: user.env });
  const exec = async (tool, args) => {
    const json = JSON.stringify({ process: 'mousepad', timeout_ms: 20_000, ...args });
    return succeeded(runBin('terminator', ['mcp', 'exec', tool, json], { env: user.env }));
  };
  try {
    await exec('invoke_element', { selector: 'role:MenuItem && name:Save As' });
    const field = { selector: 'role:Edit && name:Name:' };
    expect(await exec('type_into_element', { ...field, text_to_type: 'kept' })).toContain('"confirmed"');
  } finally {
    await editor.stop();
  }
});

test("an application on the user's desktop outlives the server", async () => {
  await mcp.close();
  const handle = user.person.windows.list().find((other) => other.pid === pid)!.handle;
  await soon(async (progress) => {
    await user.person.windows.command(handle, 'activate', progress);
    await user.person.input.sendKeys([{ character: 'k', modifiers: [] }], progress);
  });
  await eventually(() => window.text() === 'k');
});
