import { execFileSync } from 'node:child_process';
import { open, quietHome } from '../../desktop/testing/applications.ts';
import { temporaryFolder } from '../../support/index.ts';
import { expectLog, fixture, linesOf, newLog } from '../testing/logs.ts';
import { expectStartOf, pick, type Task, type Values } from './task.ts';

const patient = { timeout_ms: 15_000 };

const judgedByLog = (lines: (values: Values) => string[]) => ({
  home: quietHome,
  judge: (values) => expectLog(values.log, lines(values)),
  judgeUnfinished: (values) => expectStartOf(lines(values), linesOf(values.log)),
});

/** A menu item and options near and far are chosen by name. */
export const chosenOptions = (toolkit: string, [program, ...args]: string[]): Task => ({
  ...judgedByLog(({ command, size, country, note }) => [command, size, 'Land 229', 'Land 30', country, note]),
  smallest: [420, 420],
  prepare: (round) => ({
    log: newLog(),
    command: pick(round, 'Rename', 'Archive', 'Delete'),
    size: pick(round, 'Medium', 'Large'),
    country: `Land ${100 + round}`,
    note: `Zoë ${round}`,
  }),
  async perform(mcp, { log, command, size, country, note }) {
    const app = await open(mcp, program, ...args, fixture('choices.py'), toolkit, log);
    await mcp.call('click_element', { selector: 'process:python >> name:More >> nth:0', ...patient });
    await app.call('click_element', `role:MenuItem && name:${command}`, patient);
    await app.call('select_option', 'role:ComboBox && name:Size', { option_name: size, ...patient });
    for (const option_name of ['Land 229', 'Land 30', country])
      await app.call('select_option', 'role:ComboBox && name:Country', { option_name, ...patient });
    await app.call('type_into_element', 'role:Edit && name:Note', {
      text_to_type: `${note}{Enter}`,
      ...patient,
    });
  },
});

let classes: string | undefined;

/** An order is entered in fields, drop-downs and a table, and menus and a dialog are answered. */
export const swingOrder: Task = {
  ...judgedByLog(({ customer, pin, country, item, page }) => [
    'menu|Archive',
    `menu|${page}`,
    `order|${customer}|${pin}|Large|${country}|true|[[${item}, 1], [Pens, 7]]`,
    'answer|1',
  ]),
  smallest: [480, 440],
  prepare: (round) => ({
    log: newLog(),
    customer: `Zoë ${round}`,
    pin: `112${round}`,
    country: `Land ${40 + round}`,
    item: pick(round, 'Paper', 'Glue'),
    page: pick(round, 'Page 23', 'Page 12'),
  }),
  async perform(mcp, { log, customer, pin, country, item, page }) {
    if (!classes) execFileSync('javac', ['-d', (classes = temporaryFolder()), fixture('Orders.java')]);
    const app = await open(mcp, 'java', '-Xmx128m', '-cp', classes, 'Orders', log);
    const act = (tool, selector, more = {}) => app.call(tool, selector, { ...patient, ...more });
    await act('type_into_element', 'role:Edit && name:Customer', { text_to_type: customer });
    await act('type_into_element', 'role:Edit && name:Pin', { text_to_type: pin });
    await act('select_option', 'role:ComboBox && name:Size', { option_name: 'Large' });
    await act('set_value', 'role:ComboBox && name:Country', { value: country });
    await act('set_selected', 'role:CheckBox && name:Gift', { state: true });
    await act('set_value', 'role:Table >> cell:B2', { value: '7' });
    await act('type_into_element', 'role:DataItem && name:Ink', { text_to_type: item });
    expect(await act('read_table', 'role:Table')).toMatchObject({
      headers: ['Item', 'Qty'],
      rows: [
        [item, '1'],
        ['Pens', '7'],
      ],
    });
    for (const name of ['File', 'Archive', 'File', 'Export', page])
      await act('click_element', `role:MenuItem && name:${name}`);
    await act('click_element', 'role:Button && name:Submit');
    await act('click_element', 'role:Button && name:No');
  },
};
