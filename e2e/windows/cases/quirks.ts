import { flatten, textToStrokes } from '@terminator-kit/accessibility';
import { pointerFrom, win } from '@terminator-kit/win32';
import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { causes, element, mainWindow, nodesOf } from '../../contract/subject.ts';
import { eventually, runBin, tool, within } from './support.ts';
import { startWidgets, withDouble } from './widgets.ts';

const [WM_FAIL, WM_SPOIL_BULK] = [0x8003, 0x8004];
const [E_FAIL, CALL_REJECTED, NOT_AVAILABLE, TIMEOUT] = [0x80004005, 0x80010001, 0x80040201, 0x80131505];
const TITLE_BAR_ONLY = 1;

const { env, ledger } = withDouble();
const subject = await startWidgets(env, 'quirks.exe');
const { pid, driver } = subject;
const { tree, input, windows } = driver;
const { handle } = await within((progress) => mainWindow(subject, progress));
after(() => (subject.kill(), driver.close()));

const call = (name: string, selector: string, more = {}) =>
  tool(name, { pid, selector, timeout_ms: 20_000, ...more }, env);
const tell = (message: number, first: number, second = 0) =>
  pointerFrom((out) => win.SendMessageTimeoutW(handle, message, first, second, 0, 30_000, out));
const find = (...target: Parameters<typeof element>[2]) =>
  within((progress) => element(subject, progress, target, ['value']));
const names = async () => (await within((progress) => nodesOf(subject, progress))).map(({ name }) => name);
const last = (name: string) => subject.events().findLast(([one]) => one === name)?.[1];

describe('typing', () => {
  test('is not garbled by an editor that is slow after each word', async () => {
    const text = 'Hello World! here is a lot of text';
    await call('type_into_element', 'name:Page', { text_to_type: text });
    assert.equal(last('Page'), text);
  });

  test('gives a lone small letter although Caps Lock is on', () =>
    within(async (progress) => {
      const capsLock = () => input.sendKeys([{ key: 'CapsLock', modifiers: [] }], progress);
      await tree.perform(await find('Edit', 'Page'), { kind: 'setText', text: '' }, progress);
      await capsLock();
      await causes(subject, progress, ['Page', 'a'], () =>
        input.sendKeys(textToStrokes('a'), progress),
      ).finally(capsLock);
    }));

  test('stands in for a written value where WPF would not hand that on', async () => {
    assert.equal((await call('set_value', 'name:Bound', { value: 'kept' })).effect, 'confirmed');
    assert.deepEqual([last('Bound'), last('written')], ['kept', 'Page']);
  });
});

describe('a tree', () => {
  test("holds a browser's page, which a request for the whole tree stops at", async () => {
    const [page, field] = [await find('Document', 'Shop'), await find('Edit', 'Search')];
    assert.deepEqual([page.page, page.textBox, field.skipsHandlers], [true, undefined, true]);
    assert.ok(tree.pacing(pid).layoutLagMs);
    assert.deepEqual(
      [(await find('Edit', 'Page')).multiLine, (await find('Edit', 'Bound')).multiLine],
      [true, false],
    );
  });

  test('holds what is outside the control view, unless that says nothing new', async () => {
    const nodes = await within((progress) => nodesOf(subject, progress));
    assert.deepEqual(
      nodes.filter(({ role }) => role === 'Text' || role === 'Group').map(({ name }) => name),
      ['Total'],
    );
    assert.ok(nodes[0]!.children.some(({ name }) => name === 'Inner'));
  });

  test('is the same when it has to be walked', async () => {
    const whole = await names();
    for (const answer of [TITLE_BAR_ONLY, E_FAIL, TIMEOUT]) {
      tell(WM_SPOIL_BULK, answer);
      assert.deepEqual(await names(), whole);
    }
    tell(WM_SPOIL_BULK, 0);
  });

  test('is asked for again after a passing error, and a lasting one holds up nothing else', async () => {
    for (const error of [E_FAIL, CALL_REJECTED, NOT_AVAILABLE]) {
      tell(WM_FAIL, 10, error);
      assert.ok((await names()).includes('Page'));
    }
    tell(WM_FAIL, 100_000, CALL_REJECTED);
    const { applications } = await tool('get_applications_and_windows_list', {}, env).finally(() =>
      tell(WM_FAIL, 0),
    );
    assert.equal(applications.find((one) => one.pid === pid).state, 'not_responding');
  });
});

describe('WPF', () => {
  test("'s drop-down, whose items exist only while it is open, takes a choice", async () => {
    await call('select_option', 'name:Size', { option_name: 'Large' });
    assert.equal(last('Large'), true);
  });

  test("'s popup takes a click", async () => {
    await call('invoke_element', 'name:Filter');
    await call('click_element', 'name:Apply');
    assert.equal(last('Apply'), true);
  });
});

describe('a passage', () => {
  for (const [name, passage, start] of [
    ['Letter', 'Ada,\r\nth', 10],
    ['Bound', 'ep', 1],
  ] as const) {
    test(`of ${name} is selected, and a write that needs the caret at the end is declined`, () =>
      within(async (progress) => {
        const field = await find('Edit', name);
        const span = { start, end: start + passage.length };
        const selection = () => tree.selectionIn!(field, progress);
        assert.ok(await tree.perform(field, { kind: 'selectSpan', span }, progress));
        assert.deepEqual(await selection(), { ...span, text: passage });
        assert.equal(
          await tree.perform(field, { kind: 'setText', text: '', onlyFromEnd: true }, progress),
          false,
        );
        assert.ok(await tree.perform(field, { kind: 'selectText' }, progress));
        assert.equal((await selection())?.text, field.value);
        assert.equal(await tree.textLength(field, progress), field.value!.length);
      }));
  }
});

test('a range of cells is selected, also where a cell knows only the older way', () =>
  within(async (progress) => {
    const table = await find('DataGrid', 'Orders');
    const range = { first: { row: 1, column: 0 }, last: { row: 2, column: 1 } };
    const positions = [0, 1, 2, 3].flatMap((row) => [0, 1].map((column) => ({ row, column })));
    const [, legacy] = await tree.cells(table, positions, progress);
    assert.ok(await tree.perform(legacy!, { kind: 'select', selected: true }, progress));
    assert.ok(await tree.perform(table, { kind: 'selectCells', range }, progress));
    assert.deepEqual(
      (await tree.cells(table, positions, progress)).map((cell) => cell?.selected),
      positions.map(({ row }) => row === 1 || row === 2),
    );
  }));

test('a list of thousands is never asked for whole, and the reply says that it is cut', async () => {
  await call('invoke_element', 'name:Load');
  const rows = await find('List', 'Rows');
  assert.deepEqual([rows.partial, flatten(rows).length, last('flooded')], [true, 501, undefined]);
  assert.match((await tool('get_window_tree', { pid }, env)).ui_tree, /\[List\] Rows \(.*read in part/);
  const args = { pid, selector: 'name:Filter', verify_element_not_exists: 'name:Row 9000' };
  const { stdout, stderr } = await runBin(
    'terminator',
    ['mcp', 'exec', 'activate_element', JSON.stringify(args)],
    { env },
  );
  assert.match(stdout + stderr, /Verification failed.*could be read only in part/);
});

describe('Windows Forms, whose Invoke holds up all reading while its dialog is open,', () => {
  for (const name of ['Export', 'About']) {
    test(`has ${name} pressed in another way`, async () => {
      await call('invoke_element', `name:${name}`);
      await call('invoke_element', 'name:Confirm');
      await eventually(() => windows.list().every(({ modal }) => !modal));
      assert.equal(subject.events().filter(([one]) => one === name).length, 1);
    });
  }

  test('is named as the cause where there is no other way', () =>
    within(async (progress) => {
      assert.ok(await tree.perform(await find('MenuItem', 'Options'), { kind: 'invoke' }, progress));
      await assert.rejects(names(), { code: 'ApplicationNotResponding', hint: /click_element/ });
    }));
});

test('nothing of all that is leaked or misused', () => {
  assert.ok(ledger().length > 5);
  for (const { made: _, ...left } of ledger()) assert.deepEqual(left, { objects: 0, blocks: 0, misuses: 0 });
});
