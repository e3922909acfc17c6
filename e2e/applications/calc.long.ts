import { rounds } from '../desktop/testing/rounds.ts';
import { cellsOf, openOffice, serverIn } from './office.ts';
import { each, ok, SORT_KEY, sortedTable, stock } from './tasks/office.ts';

const PATIENT_MS = 400_000;
const STOCK = stock();
const sheet = (rows: string, attributes = '') =>
  `<table:table table:name="S" ${attributes}>${rows}</table:table>`;
const textCell = (text: string, attributes = '') =>
  `<table:table-cell office:value-type="string" ${attributes}><text:p>${text}</text:p></table:table-cell>`;

test.each(rounds)(
  'a table is entered, formatted and sorted in 15 calls and 25 kB, round %i',
  async (round) => {
    const home = sortedTable.home();
    const values = sortedTable.prepare(round, home);
    const { looked, read, spent } = await sortedTable.perform(await serverIn(home), values);
    await sortedTable.judge(values);
    expect(JSON.stringify(looked).length).toBeLessThan(4000);
    expect(looked.ui_tree).toMatch(/#\d+ \[Table\] Sheet/);
    const { apples } = values;
    expect([read.rows[1], read.formulas.D2]).toEqual([['Apple', apples, '0.25', `${apples / 4}`], '=B2*C2']);
    expect(spent.calls).toBeLessThanOrEqual(15);
    expect(spent.bytes).toBeLessThanOrEqual(25_000);
  },
  PATIENT_MS,
);

test(
  'reading with a list open, after a dialog has closed, leaves Calc running',
  async () => {
    const { call, save } = await openOffice('spreadsheet');
    await call('write_table', { at: 'A1', rows: STOCK, formulas: true });
    await call('press_key', { selector: 'cell:A1:D4', key: '{Ctrl}1' });
    await call('click_element', ok('Format Cells'));
    await call('invoke_element', { selector: 'role:Button && name:"Sort"' });
    await call('click_element', { selector: SORT_KEY });
    await call('wait_for_element', { selector: `${SORT_KEY} >> name:"Price"` });
    expect((await call('get_window_tree', { title: 'Sort' })).ui_tree).toContain('[DataItem] Price');
    await call('select_option', { selector: SORT_KEY, option_name: 'Qty' });
    await call('click_element', ok('Sort'));
    expect(each(cellsOf(await save(), 4, 1), 'text').flat()).toEqual(['Item', 'Mango', 'Pear', 'Apple']);
  },
  PATIENT_MS,
);

test(
  "a tree lists the cells in use, and the cursor's even where it is blank",
  async () => {
    const row = `<table:table-row>${textCell('a')}<table:table-cell/>${textCell('c')}</table:table-row>`;
    const { call } = await openOffice('spreadsheet', sheet(row));
    const cells = async () =>
      [
        ...(await call('get_window_tree', { max_chars: 1e6 })).ui_tree.matchAll(
          /\[DataItem\] ([A-Z]\d+) (.*)/g,
        ),
      ].map(([, name, rest]) => [name, /value: (\w+)/.exec(rest)?.[1], rest.includes('focused')]);
    await call('click_element', { selector: 'cell:C1' });
    expect(await cells()).toEqual([
      ['A1', 'a', false],
      ['C1', 'c', true],
    ]);
    await call('click_element', { selector: 'cell:D7' });
    expect(await cells()).toEqual([
      ['A1', 'a', false],
      ['C1', 'c', false],
      ['D7', undefined, true],
    ]);
  },
  PATIENT_MS,
);

test(
  'bounds are true before the pointer has moved',
  async () => {
    const { call } = await openOffice('spreadsheet');
    const boundsOf = async (selector: string) =>
      (await call('validate_element', { selector })).element.bounds;
    const selectors = ['cell:B5', 'role:Button && name:"Bold"', 'name:"Font Size" >> role:Edit'];
    const before = [];
    for (const selector of selectors) before.push(await boundsOf(selector));
    const menus = await boundsOf('role:MenuBar');
    expect((await boundsOf('role:ToolBar && name:"Standard"')).y).toBe(menus.y + menus.height);
    await call('click_element', { selector: 'cell:B5' });
    for (const [at, selector] of selectors.entries()) expect(await boundsOf(selector)).toEqual(before[at]);
  },
  PATIENT_MS,
);

test(
  'text stays text, numbers are numbers, and an empty value empties its cell',
  async () => {
    const { call, save } = await openOffice('spreadsheet');
    const texts = [
      ['007', '+4915112345678', '12E3', '=1+1', '-A1'],
      ['teh "x" (c)', '1/2', "'007", 'TRUE', '50%'],
      ['Bolts', '😀 é', ' a', 'a\tb', 'one\ntwo'],
      ['bolts', 'Jan 5', '1234567890123456789', '");1;("', 'long '.repeat(300).trim()],
    ];
    const many = Array.from({ length: 30 }, (_, row) =>
      Array.from({ length: 10 }, (__, at) => `r${row}c${at}`),
    );
    await call('write_table', { at: 'A1', rows: many });
    await call('write_table', { at: 'A1', rows: [...texts, [-1.5, '42', null, 0, 0.1 + 0.2], ['short']] });
    await call('write_table', { selector: 'cell:J1', rows: [[42]], as_text: true });
    await call('write_table', { at: 'K31', rows: [['=SUM(A5:B5)']], formulas: true });
    const read = await call('read_table', { formulas: true });
    expect(read).toMatchObject({ range: 'A1:K31', formulas: { K31: '=SUM(A5:B5)' } });
    expect(Object.keys(read.formulas)).toEqual(['K31']);

    const cells = cellsOf(await save(), 30, 10);
    const block = cells.slice(0, 4).map((row) => row.slice(0, 5));
    expect(each(block, 'text')).toEqual(texts);
    expect(block.flat().filter(({ type, formula }) => type !== 'string' || formula)).toEqual([]);
    expect(cells[4].slice(0, 5).map(({ type, text }) => `${type} ${text}`)).toEqual([
      'float -1.5',
      'float 42',
      'undefined ',
      'float 0',
      'float 0.3',
    ]);
    expect(cells[0][9]).toMatchObject({ type: 'string', text: '42' });
    expect(each(cells.slice(5), 'text')).toEqual([['short', ...many[5].slice(1)], ...many.slice(6)]);
  },
  PATIENT_MS,
);

test(
  'the used range takes in a cell that shows an error, and a far one filled without scrolling',
  async () => {
    const { call } = await openOffice('spreadsheet');
    const shown = [
      ['0', '#DIV/0!'],
      ['', '#N/A'],
      ['#DIV/0!', ''],
    ];
    const rows = [[0, '=1/A1'], ['=""', '=NA()'], ['=B1']];
    expect((await call('write_table', { at: 'A1', rows, formulas: true })).rows).toEqual(shown);
    expect(await call('read_table')).toMatchObject({ range: 'A1:B3', rows: shown });

    const selected = async () =>
      (await call('find_elements', { selector: 'cell:A1:B3' })).elements
        .flatMap(({ name, is_selected }) => (is_selected ? name : []))
        .sort();
    await call('click_element', { selector: 'cell:A1:A2' });
    expect([(await call('read_table')).rows, await selected()]).toEqual([shown, ['A1', 'A2']]);
    await call('click_element', { selector: 'cell:B3', modifiers: ['Ctrl'] });
    expect([(await call('read_table')).rows[0], await selected()]).toEqual([
      ['0', '#UNREAD'],
      ['A1', 'A2', 'B3'],
    ]);
    await call('click_element', { selector: 'cell:A1' });

    const place = async () => (await call('validate_element', { selector: 'cell:A1' })).element.bounds;
    const before = await place();
    await call('set_value', { selector: 'cell:B300', value: '5' });
    const far = await call('read_table', { range: '300:300' });
    expect(far.rows).toEqual([['', '5']]);
    expect((await call('read_table')).next_range).toBe('101:300');
    expect(await place()).toEqual(before);
  },
  PATIENT_MS,
);

test(
  'an error in a filtered row is not taken for that of the cell before it',
  async () => {
    const row = (formula: string, attributes = '') =>
      `<table:table-row ${attributes}><table:table-cell table:formula="${formula}"/></table:table-row>`;
    const rows = row('=1/0') + row('=NA()', 'table:visibility="filter"') + row('=SQRT(-1)');
    const { call } = await openOffice('spreadsheet', sheet(rows));
    expect((await call('read_table')).rows).toEqual([['#DIV/0!'], ['#UNREAD'], ['Err:502']]);
  },
  PATIENT_MS,
);

test(
  'no cell outside a block changes, whatever is merged or selected',
  async () => {
    const merged = `${textCell('wide', 'table:number-columns-spanned="2"')}<table:covered-table-cell/>`;
    const rows = [textCell('a') + textCell('b') + textCell('keep'), textCell('c') + merged];
    const { call, refused, save } = await openOffice(
      'spreadsheet',
      sheet(rows.map((row) => `<table:table-row>${row}</table:table-row>`).join('')),
    );
    await call('write_table', {
      at: 'A1',
      rows: [
        ['007', 'teh'],
        [3, 'four'],
      ],
    });
    expect((await refused('set_value', { selector: 'cell:A1:A2', value: 'x' })).message).toContain(
      'takes one cell',
    );
    await call('click_element', { selector: 'cell:A:A' });
    await call('set_value', { selector: 'cell:A1', value: '' });
    expect(each(cellsOf(await save(), 2, 3), 'text')).toEqual([
      ['', 'teh', 'keep'],
      ['3', 'four', ''],
    ]);
  },
  PATIENT_MS,
);

test(
  'a protected sheet fails the write, and keeps what it held',
  async () => {
    const body = sheet(`<table:table-row>${textCell('mine')}</table:table-row>`, 'table:protected="true"');
    const { call, refused } = await openOffice('spreadsheet', body);
    expect((await refused('write_table', { at: 'A1', rows: [['x', 1]] })).data.stopped_at).toBe('A1');
    expect((await call('read_table', { selector: 'role:Table && name:Sheet' })).rows).toEqual([['mine']]);
  },
  PATIENT_MS,
);

test(
  'a row that a filter hides is written too, and no formula is left',
  async () => {
    const rows = ['', 'table:visibility="filter"', '', ''].map(
      (how) => `<table:table-row ${how}>${textCell('old')}</table:table-row>`,
    );
    const { call, save } = await openOffice('spreadsheet', sheet(rows.join('')));
    await call('write_table', { at: 'A1', rows: [['a'], ['b'], ['c']] });
    const cells = cellsOf(await save(), 4, 1).flat();
    expect(cells.map(({ text, formula }) => formula ?? text)).toEqual(['a', 'b', 'c', 'old']);
  },
  PATIENT_MS,
);
