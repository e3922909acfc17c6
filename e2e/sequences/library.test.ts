import { isGroupRunning } from '@terminator-kit/process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, runBin, succeeded } from '../support/index.ts';
import { runScriptAs, widgetsHome } from './scripts.ts';

const last = (reports) => Object.fromEntries(reports);

describe("a script written for Terminator's SDK", () => {
  let seen, reports;
  beforeAll(async () => ({ seen, reports } = await runScriptAs('@mediar-ai/terminator', 'classic.cjs')));

  test('acts on the application', () => {
    expect(last(reports)).toMatchObject({
      Customer: 'Ada {Enter}!',
      Short: 'abc',
      Express: true,
      Volume: 40,
      Colour: 'Blue',
      'Item 29': true,
      Opened: 'Order 000002',
      Inert: true,
      Late: true,
      answered: true,
    });
    expect(reports.filter(([what]) => what === 'Dot').map(([, which]) => which)).toEqual([1, 2, 0]);
    expect(seen.results).toMatchObject({
      typed: { success: true, uiDiff: { hasChanges: true } },
      clicked: { method: 'pointer', coordinates: { x: expect.any(Number) } },
    });
  });

  test('gets values without awaiting them', () => {
    expect(seen.reads).toEqual({
      field: [true, 'Edit', 'Customer', 'Ada {Enter}!', 'Ada {Enter}!', true],
      focused: true,
      attributes: expect.objectContaining({ role: 'Edit', value: 'Ada {Enter}!', isKeyboardFocusable: true }),
      states: [true, 40, false],
      options: ['Red', 'Green', 'Blue'],
      family: ['Widgets 3', 'python3', true],
      dots: ['Dot 0', 'Dot 1', 'Dot 2'],
      within: 3,
      applications: ['Widgets 3', 'Widgets 3'],
      windows: ['Widgets 3', 1],
      tree: ['Widgets 3', expect.stringContaining('[Window] Widgets 3'), true],
      probes: [false, expect.any(String)],
      verified: 'Inert',
      run: { exitStatus: 3, stdout: ':\n', stderr: '' },
    });
  });

  test('captures, reads and marks the screen', () => {
    expect(seen.screen).toEqual({
      sized: true,
      png: 'PNG',
      monitor: [1920, true, 1],
      text: expect.stringContaining('Order'),
      highlightsLeft: 1,
    });
  });

  test('catches the errors that it knows', () => {
    expect(seen.faults).toEqual({
      miss: ['TimeoutError', expect.stringContaining('name:Absent')],
      absent: ['ElementNotFoundError', expect.stringContaining('no-such-program')],
      selector: ['Error', expect.stringMatching(/^INVALID_SELECTOR: /)],
      gone: ['Error', expect.stringMatching(/^ELEMENT_DETACHED: /)],
      unsupported: ['UnsupportedOperationError', expect.stringContaining('setTransparency')],
      manager: ['UnsupportedOperationError', expect.stringContaining('WindowManager')],
      argument: ['InvalidArgumentError', expect.stringContaining('No monitor')],
      stopped: ['Error', expect.stringMatching(/^OPERATION_CANCELLED: /)],
    });
    expect(seen.cancelled).toBe(true);
  });

  test('ends by itself, and its application with it', async () => {
    expect(await eventually(() => !isGroupRunning(seen.pid))).toBe(true);
  });
});

test('openDesktop() acts, reads, runs a sequence and ends by itself', async () => {
  const { seen, reports } = await runScriptAs('terminator-kit', 'session.mjs');
  expect(last(reports)).toEqual({
    Customer: 'Ada!',
    Express: true,
    Volume: 40,
    Colour: 'Green',
    Dot: 2,
    Ask: true,
    answered: true,
    Inert: true,
    'Item 07': true,
  });
  expect(seen.results).toMatchObject({
    toggled: { effect: 'confirmed', element: { name: 'Express', isToggled: true } },
    asked: 'confirmed',
    run: ['success', ['begin', 'end']],
  });
  expect(seen.reads).toEqual({
    text: 'Ada!',
    exists: [true, false],
    dots: ['Dot 0', 'Dot 1', 'Dot 2'],
    range: 40,
    options: ['Red', 'Green', 'Blue'],
    rows: [
      ['Order 000001', '3'],
      ['Order 000002', '6'],
    ],
    tree: 'Widgets 3',
    applications: [
      expect.objectContaining({ processName: 'python3', pid: seen.pid, windows: ['Widgets 3'] }),
    ],
    clipboard: 'copied',
    picture: 'image/jpeg',
    run: 3,
    tool: 1,
  });
  expect(seen.faults).toEqual(['ElementNotFound', 'ElementNotEnabled', 'Cancelled']);
  await eventually(() => !isGroupRunning(seen.pid));
});

test('scripts in a sequence share its display with a program that a shell started first', async () => {
  const { path, env, reports } = widgetsHome();
  const script = (engine, run) => ({ tool_name: 'run_command', arguments: { engine, run } });
  const steps = [
    script(undefined, 'widgets3 >/dev/null 2>&1 &'),
    { tool_name: 'wait_for_element', arguments: { selector: 'Edit|Customer', timeout_ms: 60_000 } },
    script(
      'python',
      `import terminator
field = desktop.locator('Edit|Customer').first()
field.type_text('Zoë', clear_before_typing=True)
try:
    desktop.locator('name:Absent').first(0)
except terminator.TimeoutError:
    return {'python': [field.get_value(), desktop.get_primary_monitor().is_primary]}`,
    ),
    script(
      'js',
      'return { aliased: require("terminator.js").Desktop === require("@mediar-ai/terminator").Desktop }',
    ),
    script('quickjs', 'return { shell: await desktop.run("true").catch((error) => error.name) }'),
  ];
  writeFileSync(join(path, 'flow.json'), JSON.stringify({ steps }));
  const record = JSON.parse(
    await succeeded(runBin('terminator', ['mcp', 'run', 'flow.json', '--json'], { env })),
  );
  expect(record.env).toMatchObject({ python: ['Zoë', true], aliased: true, shell: 'PermissionDeniedError' });
  expect(last(reports())).toEqual({ Customer: 'Zoë' });
});

test("a private display outlasts the work that the run's last click began", async () => {
  const { path, env } = widgetsHome();
  const app_name = join(import.meta.dirname, 'fixtures/late-save.py');
  const steps = [
    { tool_name: 'open_application', arguments: { app_name } },
    { tool_name: 'click_element', arguments: { selector: 'Button|Save' } },
  ];
  writeFileSync(join(path, 'save.json'), JSON.stringify({ steps }));
  await succeeded(runBin('terminator', ['mcp', 'run', 'save.json'], { env }));
  expect(readFileSync(join(path, 'saved.txt'), 'utf8')).toBe('whole');
});
