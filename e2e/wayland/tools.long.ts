import { findProcess } from '@terminator-kit/process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { open, openWidgets } from '../desktop/testing/applications.ts';
import { witness } from '../native/witness.ts';
import { eventually, type Mcp, run, runBin, startMcp, temporaryFolder } from '../support/index.ts';
import { allowInput, startMutter, startSway, type WaylandDesktop } from './testing/compositors.ts';

const TEXT = 'Zoë <paid> 42 € in 東京 🙂';

let desktop: WaylandDesktop;
let mcp: Mcp;

function onDesktop(startDesktop: () => Promise<WaylandDesktop>) {
  beforeAll(async () => {
    desktop = await startDesktop();
    mcp = await startMcp({ env: desktop.env });
  });
  afterAll(async () => {
    await mcp?.close();
    await desktop.close();
  });
}

async function openWitness(title: string, ...variables: string[]) {
  const window = witness(title);
  const app = await open(mcp, '/usr/bin/env', ...variables, window.open.app_name, ...window.open.arguments);
  return { ...window, ...app };
}

const doctor = async () => (await runBin('terminator', ['doctor'], { env: desktop.env })).stdout;

describe('on mutter, until input is allowed,', () => {
  onDesktop(() => startMutter());

  test('it is refused with the command that allows it, which takes effect at once', async () => {
    const window = await openWitness('Witness');
    const command = /terminator setup --allow-wayland-input/;
    for (const [tool, args] of [
      ['click_element', { selector: 'name:Invoice total' }],
      ['click_element', { x: 300, y: 300 }],
      ['press_key', { selector: 'name:Notes', key: 'a' }],
      ['capture_screenshot', { selector: 'name:Approve' }],
      ['get_clipboard', {}],
    ] as const)
      expect({ tool, ...(await mcp.attempt(tool, args)) }).toMatchObject({
        tool,
        isError: true,
        text: expect.stringMatching(command),
      });
    expect([...window.events('key'), ...window.events('button-press')]).toEqual([]);
    expect(await doctor()).toMatch(/warn +Display +Wayland through mutter.*\n.*--allow-wayland-input/);

    await allowInput(desktop);
    expect(await doctor()).toMatch(/ok +Display +Wayland through mutter, 1280x800; it lacks overlays/);
    await window.call('type_into_element', 'name:Notes', { text_to_type: 'first' });
    expect(window.text()).toBe('first');
  });
});

describe.each([
  ['mutter', () => startMutter({ xwayland: true }).then(allowInput)],
  ['sway', () => startSway()],
])('on %s', (name, startDesktop) => {
  onDesktop(startDesktop);
  let window: Awaited<ReturnType<typeof openWitness>>;
  beforeAll(async () => void (window = await openWitness('Witness')));

  test('any text is typed, and the clipboard is left as it was', async () => {
    await mcp.call('set_clipboard', { text: 'mine' });
    await window.call('type_into_element', 'name:Notes', { text_to_type: `${TEXT}\nsecond` });
    expect(window.text()).toBe(`${TEXT}\nsecond`);
    await window.call('press_key', 'name:Notes', { key: '{Ctrl}v' });
    expect(window.text()).toBe(`${TEXT}\nsecondmine`);
  });

  test("an application's copy is read, and outlasts typing", async () => {
    await window.call('type_into_element', 'name:Notes', {
      text_to_type: 'theirs',
      clear_before_typing: true,
    });
    await window.call('press_key', 'name:Notes', { key: '{Ctrl}a{Ctrl}c' });
    expect(JSON.stringify(await mcp.call('get_clipboard', {}))).toContain('"theirs"');
    await window.call('type_into_element', 'name:Notes', { text_to_type: 'é', clear_before_typing: true });
    await window.call('press_key', 'name:Notes', { key: '{Ctrl}v' });
    expect(window.text()).toBe('étheirs');
  });

  test('a drag, a right click and a click at what OCR read all arrive', async () => {
    const { element } = await window.call('validate_element', 'name:Invoice total');
    const [x, y] = [element.bounds.x + 20, element.bounds.y + 20];
    await mcp.call('mouse_drag', { start_x: x, start_y: y, end_x: x + 60, end_y: y + 10 });
    const [[press], [release]] = [window.events('button-press'), window.events('button-release')];
    expect([release.x - press.x, release.y - press.y]).toEqual([60, 10]);
    await window.call('click_element', 'name:Invoice total', { click_type: 'right' });
    expect(window.events('button-press').at(-1).button).toBe(3);
    const { ocr_tree } = await window.call('get_window_tree', undefined, { include_ocr: true });
    const index = Number(/#(\d+) .*Approve/.exec(ocr_tree)![1]);
    await mcp.call('click_element', { index, vision_type: 'ocr' });
    expect(window.events('approved')).toHaveLength(1);
  });

  test('the wheel turns, and a modifier is held for a click', async () => {
    await mcp.attempt('scroll_element', {
      pid: window.pid,
      selector: 'name:Invoice total',
      direction: 'down',
      amount: 2,
    });
    expect(new Set(window.events('scroll').map(({ direction }) => direction))).toEqual(new Set(['down']));
    await window.call('click_element', 'name:Invoice total', { modifiers: ['Ctrl'] });
    expect(window.events('key').slice(-2)).toMatchObject([
      { name: 'Control_L', down: true },
      { name: 'Control_L', down: false },
    ]);
  });

  test('a window behind another is pictured, and closed', async () => {
    const doomed = await openWitness('Doomed');
    await window.call('activate_element', 'role:Window');
    const { ocr_tree } = await doomed.call('get_window_tree', undefined, { include_ocr: true });
    expect(ocr_tree).toContain('Approve');
    await doomed.call('close_element', 'role:Window');
    await eventually(() => !findProcess(doomed.pid));
    expect(findProcess(window.pid)).toBeDefined();
  });

  test("a context menu's item is chosen", async () => {
    await window.call('type_into_element', 'name:Notes', { text_to_type: 'old', clear_before_typing: true });
    await window.call('click_element', 'name:Notes', { click_type: 'right' });
    expect(await window.refused('click_element', 'name:Approve', { timeout_ms: 0 })).toMatchObject({
      error_type: 'ElementObscured',
    });
    await window.call('click_element', 'role:MenuItem && name:"Select All"');
    await window.call('press_key', 'name:Notes', { key: 'n' });
    expect(window.text()).toBe('n');
  });

  test('a menu bar is worked by path, clicks and keys, and a wrong path leaves no menu open', async () => {
    const editor = await open(mcp, 'mousepad', '--disable-server');
    const choose = (menu_path: string) => editor.call('invoke_element', undefined, { menu_path });
    await editor.call('type_into_element', 'role:Edit', { text_to_type: 'old' });
    const wrong = await editor.refused('invoke_element', undefined, {
      menu_path: 'File > Sve',
      timeout_ms: 0,
    });
    expect(JSON.stringify(wrong)).toContain('has no menu item');
    await editor.call('click_element', 'role:Edit');
    await editor.call('click_element', 'role:MenuItem && name:Search');
    await editor.call('press_key', 'role:Window', { key: '{Esc}' });
    await editor.call('press_key', 'role:Edit', { key: '{Ctrl}a' });
    await choose('Edit > Convert > To Uppercase');
    await editor.call('press_key', 'role:Edit', { key: '{End}x' });
    const saveAs = async (server: Mcp) => {
      const path = join(temporaryFolder(), 'é 東.txt');
      await server.call('choose_file', { pid: editor.pid, path });
      await eventually(() => readFileSync(path, 'utf8') === 'OLDx');
    };

    // The dialog outlives the process that opened it, and the next one first sees it from behind another window.
    const opener = await startMcp({ env: desktop.env });
    await opener.call('invoke_element', { pid: editor.pid, menu_path: 'File > Save As' });
    await opener.close();
    if (name === 'mutter')
      expect((await window.refused('activate_element', 'role:Window')).message).toMatch(
        /"Save As" keeps the focus/,
      );
    const cover = await openWitness('Cover');
    const next = await startMcp({ env: desktop.env });
    await saveAs(next).finally(() => next.close());

    await editor.call('invoke_element', 'role:MenuItem && name:"Save As..."');
    await saveAs(mcp);
    for (const { pid } of [editor, cover]) process.kill(pid);
  });

  test.each([3, 4, 'qt'] as const)(
    'toolkit %s takes options, and clicks from behind another window',
    async (toolkit) => {
      const widgets = await openWidgets(mcp, toolkit);
      await widgets.call('select_option', 'role:ComboBox && name:Colour', { option_name: 'Blue' });
      expect(widgets.reports('Colour').at(-1)).toBe('Blue');
      const approved = window.events('approved').length;
      await window.call('click_element', 'name:Approve');
      expect(window.events('approved')).toHaveLength(approved + 1);
      if (toolkit !== 'qt') {
        await widgets.call('click_element', 'name:Item 29', { timeout_ms: 30_000 });
        await widgets.call('click_element', 'name:Dot 1');
        expect([widgets.reports('Item 29'), widgets.reports('Dot')]).toEqual([[true], [1]]);
      }
      process.kill(widgets.pid);
    },
  );

  if (name === 'sway') {
    test('a window is moved, and clicked there', async () => {
      const bounds = { x: 300, y: 200, width: 600, height: 500 };
      await window.call('activate_element', 'role:Window', bounds);
      const approved = window.events('approved').length;
      await window.call('click_element', 'name:Approve');
      expect(window.events('approved')).toHaveLength(approved + 1);
    });

    test('doctor names it', async () => expect(await doctor()).toMatch(/ok +Display +Wayland through sway/));
    return;
  }

  test('a window that was dragged is clicked where it now is', async () => {
    await window.call('activate_element', 'role:Window');
    const { bounds } = (await window.call('validate_element', 'role:Window')).element;
    const [x, y] = [bounds.x + 100, bounds.y + 40];
    await mcp.call('mouse_drag', { start_x: x, start_y: y, end_x: x + 150, end_y: y + 130 });
    const approved = window.events('approved').length;
    await window.call('click_element', 'name:Approve');
    expect(window.events('approved')).toHaveLength(approved + 1);
    expect((await window.call('validate_element', 'role:Window')).element.bounds.y).toBeGreaterThan(
      bounds.y + 50,
    );
  });

  test('an X11 window and a native one each get their own input', async () => {
    const old = await openWitness('Old', 'GDK_BACKEND=x11');
    await eventually(
      async () => (await run('xdotool', ['search', '--name', '^Old$'], { env: desktop.env })).code === 0,
    );
    for (const [target, text] of [
      [window, 'native ü'],
      [old, TEXT],
    ] as const) {
      await target.call('type_into_element', 'name:Notes', { text_to_type: text, clear_before_typing: true });
      const approved = target.events('approved').length;
      await target.call('click_element', 'name:Approve');
      expect(target.events('approved')).toHaveLength(approved + 1);
    }
    expect([window.text(), old.text()]).toEqual(['native ü', TEXT]);
  });
});
