import { open } from '../desktop/testing/applications.ts';
import { witness } from '../native/witness.ts';
import { eventually, type Mcp, runBin, startMcp } from '../support/index.ts';
import { startPortal, type WaylandDesktop } from './testing/compositors.ts';

const window = witness();
let desktop: WaylandDesktop;
let mcp: Mcp;
/** Stands for the person at the desktop. */
let person: Mcp;
let app: Awaited<ReturnType<typeof open>>;

const inDialog = (tool: string, selector: string, more = {}) =>
  person.call(tool, { process: 'xdg-desktop-portal-gnome', selector, timeout_ms: 30_000, ...more });

beforeAll(async () => {
  desktop = await startPortal();
  [mcp, person] = await Promise.all([0, 1].map(() => startMcp({ env: desktop.env })));
  app = await open(mcp, window.open.app_name, ...window.open.arguments);
});
afterAll(async () => {
  await Promise.all([mcp?.close(), person?.close()]);
  await desktop.close();
});

test('doctor names the portal, and what it lacks', async () => {
  const { stdout } = await runBin('terminator', ['doctor'], { env: desktop.env });
  expect(stdout).toMatch(/Display +Wayland through the desktop portal.*lacks overlays, the clipboard/);
});

test('nothing is seen or sent when the person declines', async () => {
  const asking = mcp.attempt('capture_screenshot', { entire_monitor: true });
  await inDialog('invoke_element', 'role:Button && name:Cancel');
  expect(await asking).toMatchObject({ isError: true, text: expect.stringContaining('PermissionDenied') });
});

test('once the person agrees, the screen is read and keys arrive', async () => {
  const asking = mcp.attempt('capture_screen', {});
  await inDialog('invoke_element', 'name:Allow remote interaction && (role:CheckBox || role:Button)');
  await inDialog('invoke_element', 'role:Button && name:Share');
  expect(await asking).toMatchObject({ isError: false });
  await eventually(async () => JSON.stringify(await mcp.call('capture_screen', {})).includes('Approve'));
  await app.call('type_into_element', 'name:Notes', { text_to_type: 'Hi <42>!' });
  expect(window.text()).toBe('Hi <42>!');
});

test('a character with no key is refused before any is sent', async () => {
  const { message } = await app.refused('press_key', 'name:Notes', { key: '{End}a東' });
  expect(message).toContain('no key in the keyboard layout');
  expect(window.text()).toBe('Hi <42>!');
});

test("a click is the element's own action, or is refused", async () => {
  await app.call('click_element', 'name:Approve');
  expect(window.events('approved')).toHaveLength(1);
  expect(JSON.stringify(await app.refused('click_element', 'name:Invoice total'))).toContain(
    'does not tell where',
  );
  expect(window.events('button-press')).toEqual([]);
});
