import { packageRoot } from '@terminator-kit/core';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { open, quietHome } from '../desktop/testing/applications.ts';
import { startMcp, temporaryFolder } from '../support/index.ts';
import { fixture, newLog } from './testing/logs.ts';
import { rounds } from '../desktop/testing/rounds.ts';

const PYTHON = '/usr/bin/python3';
const pythonWith = (gtk) => join(packageRoot(), 'node_modules/.cache/programs', gtk, 'bin/python');
const patient = { timeout_ms: 15_000 };

let mcp;
beforeAll(async () => void (mcp = await startMcp({ env: quietHome().env })));
afterAll(() => mcp.close());

describe.each([
  ["Debian's GTK 4", 'gtk', [PYTHON]],
  ['GTK 4.14', 'gtk', [pythonWith('gtk-4.14')]],
  ['the newest GTK', 'gtk', [pythonWith('gtk-newest')]],
  ['Qt', 'qt', [PYTHON]],
  ['sandboxed GTK 4', 'gtk', [fixture('sandbox.sh'), PYTHON]],
  ['sandboxed Qt', 'qt', [fixture('sandbox.sh'), PYTHON]],
])('%s', (_, toolkit, [program, ...args]) => {
  test.each(rounds)('a menu item and options near and far are chosen by name (round %i)', async (round) => {
    const log = newLog();
    const app = await open(mcp, program, ...args, fixture('choices.py'), toolkit, log.path);
    try {
      await mcp.call('click_element', { selector: 'process:python >> name:More >> nth:0', ...patient });
      await app.call('click_element', 'role:MenuItem && name:Archive', patient);
      await app.call('select_option', 'role:ComboBox && name:Size', { option_name: 'Large', ...patient });
      const lands = ['Land 229', 'Land 30', `Land ${round}`];
      for (const option_name of lands)
        await app.call('select_option', 'role:ComboBox && name:Country', { option_name, ...patient });
      await app.call('type_into_element', 'role:Edit && name:Note', {
        text_to_type: 'Zoë{Enter}',
        ...patient,
      });
      expect(await log.lines(6)).toEqual(['Archive', 'Large', ...lands, 'Zoë']);
    } finally {
      process.kill(app.pid);
    }
  });
});

describe('Swing', () => {
  const classes = temporaryFolder();
  beforeAll(() => void execFileSync('javac', ['-d', classes, fixture('Orders.java')]));

  test.each(rounds)(
    'an order is entered in fields, drop-downs and a table, and menus and a dialog are answered (round %i)',
    async (round) => {
      const log = newLog();
      const app = await open(mcp, 'java', '-Xmx128m', '-cp', classes, 'Orders', log.path);
      const act = (tool, selector, more = {}) => app.call(tool, selector, { ...patient, ...more });
      try {
        await act('type_into_element', 'role:Edit && name:Customer', { text_to_type: 'Zoë' });
        await act('type_into_element', 'role:Edit && name:Pin', { text_to_type: '1122' });
        await act('select_option', 'role:ComboBox && name:Size', { option_name: 'Large' });
        await act('set_value', 'role:ComboBox && name:Country', { value: `Land ${40 + round}` });
        await act('set_selected', 'role:CheckBox && name:Gift', { state: true });
        await act('set_value', 'role:Table >> cell:B2', { value: '7' });
        await act('type_into_element', 'role:DataItem && name:Ink', { text_to_type: 'Paper' });
        expect(await act('read_table', 'role:Table')).toMatchObject({
          headers: ['Item', 'Qty'],
          rows: [
            ['Paper', '1'],
            ['Pens', '7'],
          ],
        });
        for (const item of ['File', 'Archive', 'File', 'Export', 'Page 23'])
          await act('click_element', `role:MenuItem && name:${item}`);
        await act('click_element', 'role:Button && name:Submit');
        await act('click_element', 'role:Button && name:No');
        expect(await log.lines(4)).toEqual([
          'menu|Archive',
          'menu|Page 23',
          `order|Zoë|1122|Large|Land ${40 + round}|true|[[Paper, 1], [Pens, 7]]`,
          'answer|1',
        ]);
      } finally {
        process.kill(app.pid, 'SIGKILL');
      }
    },
  );
});
