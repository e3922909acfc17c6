import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { quietHome } from '../../desktop/testing/applications.ts';
import { eventually, run, succeeded } from '../../support/index.ts';
import { cellsOf, isBold, officeFile, paragraphsIn, wasSaved, workOn } from '../office.ts';
import { pick, type Task } from './task.ts';

export const SORT_KEY = 'name:"Sort Key 1" >> role:ComboBox';
export const ok = (dialog: string) => ({
  selector: `role:Window && name:"${dialog}" >> role:Button && name:"OK"`,
});
export const each = (cells, field: string) => cells.map((row) => row.map((cell) => cell[field]));
export const bodyOf = (lines: string[]) => lines.map((line) => `<text:p>${line}</text:p>`).join('');
export const savedLines = (xml: string) => paragraphsIn(xml.slice(xml.indexOf('<office:body>')));
export const stock = (fruit = 'Pear', apples = '10') => [
  ['Item', 'Qty', 'Price', 'Total'],
  [fruit, 3, 1.5, '=B2*C2'],
  ['Apple', Number(apples), 0.25, '=B3*C3'],
  ['Mango', 2, 4, '=B4*C4'],
];

export function boldWords(xml: string): string[] {
  const spans = [...xml.matchAll(/<text:span text:style-name="(\w+)">(.*?)</g)];
  return spans.filter(([, style]) => isBold(xml, style)).map(([, , text]) => text);
}

/** A table is entered, formatted and sorted. */
export const sortedTable: Task = {
  home: quietHome,
  smallest: [1000, 600],
  prepare: (round, home) => ({
    file: officeFile(join(home.path, `stock ${round}.fods`)),
    fruit: pick(round, 'Pear', 'Plum & "Sloe"', '007', 'Açaí'),
    apples: String(10 + (round % 8)),
  }),
  async perform(mcp, { file, fruit, apples }) {
    const { call, save, spent } = await workOn(mcp, file);
    const looked = await call('get_window_tree', { controls_only: true });
    await call('write_table', { at: 'A1', rows: stock(fruit, apples), formulas: true });
    await call('press_key', { selector: 'cell:A1:D1', key: '{Ctrl}b' });
    await call('click_element', { selector: 'cell:C2:D4' });
    await call('invoke_element', { menu_path: 'Format > Cells' });
    await call('select_option', { selector: 'name:"Category" >> role:Tree', option_name: 'Currency' });
    await call('click_element', ok('Format Cells'));
    await call('click_element', { selector: 'cell:A1:D4' });
    await call('invoke_element', { menu_path: 'Data > Sort' });
    await call('select_option', { selector: SORT_KEY, option_name: 'Total' });
    await call('click_element', ok('Sort'));
    const read = await call('read_table', { selector: 'cell:A1:D4', formulas: true });
    await save();
    return { looked, read, spent };
  },
  judge({ file, fruit, apples }) {
    const xml = readFileSync(file, 'utf8');
    const cells = cellsOf(xml, 4, 4);
    expect(each(cells, 'text')).toEqual([
      ['Item', 'Qty', 'Price', 'Total'],
      ['Apple', apples, '$0.25', `$${(Number(apples) / 4).toFixed(2)}`],
      [fruit, '3', '$1.50', '$4.50'],
      ['Mango', '2', '$4.00', '$8.00'],
    ]);
    expect(cells[0].map(({ style }) => isBold(xml, style))).toEqual([true, true, true, true]);
    expect(cells[1][3].formula).toBe('of:=[.B2]*[.C2]');
  },
  judgeUnfinished: (values) => wasSaved(values.file) && sortedTable.judge(values),
};

const LETTER = [
  'Dear Ms Roe,',
  'Your 📦 parcel is urgent, and leaves on Monday.',
  'Thank you for the parcel.',
];

function judgeLetter({ file, word, day, noun }): void {
  const xml = readFileSync(file, 'utf8');
  expect(savedLines(xml)).toEqual([
    'Dear Ms Roe,',
    `Your 📦 ${noun} is urgent, and leaves on ${day}.`,
    `Thank you for the ${noun}.`,
  ]);
  expect(boldWords(xml)).toEqual([word]);
}

/** A word is made bold, text is replaced and a PDF exported. */
export const editedLetter: Task = {
  home: quietHome,
  smallest: [1000, 600],
  prepare: (round, home) => ({
    file: officeFile(join(home.path, `letter ${round}.fodt`), bodyOf(LETTER)),
    pdf: join(home.path, `sent ${round}.pdf`),
    word: pick(round, 'urgent', 'Thank', 'Roe'),
    day: pick(round, 'Friday', 'Sunday'),
    noun: pick(round, 'order', 'crate', 'café table'),
  }),
  async perform(mcp, { file, pdf, word, day, noun }) {
    const { call, save } = await workOn(mcp, file);
    await call('wait_for_element', { selector: 'text:leaves on Monday' });
    expect((await call('read_text')).text).toBe(LETTER.join('\n'));
    await call('select_text', { text: word });
    await call('press_key', { key: '{Ctrl}b' });
    await call('select_text', { text: 'Monday', replace_with: day });
    await call('select_text', { caret: 'start' });

    const dialog = 'role:Window && name:"Find and Replace"';
    await call('invoke_element', { selector: 'role:MenuItem && name:Find and Replace' });
    await call('type_into_element', {
      selector: `${dialog} >> role:ComboBox && name:Find`,
      text_to_type: 'parcel',
    });
    await call('type_into_element', {
      selector: `${dialog} >> role:ComboBox && name:Replace`,
      text_to_type: noun,
    });
    await call('click_element', { selector: `${dialog} >> role:Button && name:"Replace All"` });
    await call('click_element', { selector: `${dialog} >> role:Button && name:"Close"` });

    await save();
    await call('invoke_element', { menu_path: 'File > Export As > Export Directly as PDF' });
    await call('type_into_element', {
      selector: 'role:dialog >> role:Edit && name:Name',
      text_to_type: `${pdf}{Enter}`,
    });
    await eventually(() => existsSync(pdf) && readFileSync(pdf, 'latin1').includes('%%EOF'));
  },
  async judge(values) {
    judgeLetter(values);
    expect(await succeeded(run('pdftotext', [values.pdf, '-']))).toContain(
      `is urgent, and leaves on ${values.day}.`,
    );
  },
  judgeUnfinished: (values) => wasSaved(values.file) && judgeLetter(values),
};
