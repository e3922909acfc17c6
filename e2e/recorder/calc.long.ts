import { centerOf } from '@terminator-kit/accessibility';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cellsOf, officeFile, wasSaved } from '../applications/office.ts';
import { eventually, runBin, succeeded } from '../support/index.ts';
import { type Person, personAtDesktop } from './testing/person.ts';

const PATIENT_MS = 600_000;

let person: Person;
beforeEach(async () => (person = await personAtDesktop()));
afterEach(() => person.close());

test(
  'entries in Calc replay at another size, with inputs that the sheet would complete',
  async () => {
    const { type, press, xdotool, home, env } = person;
    const [first, second] = ['first', 'second'].map((name) => officeFile(join(home, `${name}.fods`)));
    const office = (file: string) => ['soffice', '--norestore', '--nologo', file];
    const isSaved = (file: string) =>
      eventually(() => wasSaved(file) && readFileSync(file, 'utf8').trimEnd().endsWith('</office:document>'));
    await person.open(office(first));
    const start = centerOf((await person.find('process:soffice >> cell:C4')).bounds);
    const recorder = await person.record(['soffice']);
    // No reading is made while this cell, which is empty, has the cursor.
    await xdotool('mousemove', start.x, start.y, 'click', 1, 'key', 'Down');
    await recorder.printed(/\{Down\}/);
    await type('Itme');
    await press('BackSpace', 'BackSpace');
    await type('em');
    await press('Return');
    await recorder.printed(/enter "Item"/);
    await type('Nuts');
    await press('Tab');
    await recorder.printed(/enter "Nuts"/);
    await type('42');
    await press('Return');
    await recorder.printed(/enter "42"/);
    await type('Pins');
    await press('Down');
    await recorder.printed(/enter "Pins"/);
    await type('Rods');
    await xdotool('mousemove', start.x, start.y, 'click', 1);
    await recorder.printed(/enter "Rods"/);
    await press('ctrl+s');
    await isSaved(first);
    const { yaml } = await recorder.finish();
    expect(yaml).toContain('cell:C4');
    expect(yaml).not.toMatch(/percentage|below:/);

    // This one is handed to the process that is running.
    await person.open(office(second));
    await person.find('role:Window && name:second.fods');
    await person.mcp.call('activate_element', {
      process: 'soffice',
      selector: 'role:Window && name:second.fods',
      x: 60,
      y: 40,
      width: 800,
      height: 560,
    });
    const inputs = JSON.stringify({ c5: 'Bolts', c6: 'Bo', d6: '7', c7: 'Bol', c8: 'Bolt' });
    await succeeded(
      runBin('terminator', ['mcp', 'run', recorder.file, '--inputs', inputs], { env, timeoutMs: PATIENT_MS }),
    );
    await isSaved(second);
    const rows = cellsOf(readFileSync(second, 'utf8'), 8, 4).slice(4);
    expect(rows.map((row) => row.flatMap(({ text }, column) => (text ? `${column}:${text}` : [])))).toEqual([
      ['2:Bolts'],
      ['2:Bo', '3:7'],
      ['2:Bol'],
      ['2:Bolt'],
    ]);
  },
  PATIENT_MS,
);

test(
  'a cell that is edited by F2, a double click or the formula bar is one entry',
  async () => {
    const { type, press, xdotool, home } = person;
    const row = (text: string) =>
      `<table:table-row><table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell></table:table-row>`;
    const body = `<table:table table:name="S">${['Nut', 'Pin', 'Rod'].map(row).join('')}</table:table>`;
    await person.open(['soffice', '--norestore', '--nologo', officeFile(join(home, 'edits.fods'), body)]);
    const middleOf = async (selector: string) =>
      centerOf((await person.find(`process:soffice >> ${selector}`)).bounds);
    const [cell, bar] = [await middleOf('cell:A2'), await middleOf('role:ToolBar && name:Formula')];
    const recorder = await person.record(['soffice']);
    const add = async (text: string, entered: RegExp) => {
      await person.find(
        'process:soffice >> role:Group && name:"Cell A1" || name:"Cell A2" || name:"Cell A3"',
      );
      await press('End');
      await type(text);
      await recorder.printed(new RegExp(text));
      await press('Return');
      await recorder.printed(entered);
    };
    await press('F2');
    await add('meg', /enter "Nutmeg" in A1/);
    await xdotool('mousemove', cell.x, cell.y, 'click', '--repeat', 2, '--delay', 60, 1);
    await add('cers', /enter "Pincers" in A2/);
    await xdotool('mousemove', bar.x, bar.y, 'click', 1);
    await add('ent', /enter "Rodent" in A3/);
    const { yaml } = await recorder.finish();
    expect(yaml.match(/(?<=tool_name: )\w+|double/g)).toEqual([
      'type_into_element',
      'click_element',
      'type_into_element',
      'type_into_element',
    ]);
  },
  PATIENT_MS,
);
