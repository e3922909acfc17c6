import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rounds } from '../desktop/testing/rounds.ts';
import { eventually, run, succeeded } from '../support/index.ts';
import { isBold, openOffice, paragraphsIn } from './office.ts';

const PATIENT_MS = 400_000;
const bodyOf = (lines: string[]) => lines.map((line) => `<text:p>${line}</text:p>`).join('');
const savedLines = (xml: string) => paragraphsIn(xml.slice(xml.indexOf('<office:body>')));

test.each(rounds)(
  'a word is made bold, text is replaced and a PDF exported, round %i',
  async () => {
    const letter = [
      'Dear Ms Roe,',
      'Your 📦 parcel is urgent, and leaves on Monday.',
      'Thank you for the parcel.',
    ];
    const { call, save, folder } = await openOffice('text', bodyOf(letter));
    await call('wait_for_element', { selector: 'text:leaves on Monday' });
    expect((await call('read_text')).text).toBe(letter.join('\n'));
    await call('select_text', { text: 'urgent' });
    await call('press_key', { key: '{Ctrl}b' });
    await call('select_text', { text: 'Monday', replace_with: 'Friday' });
    await call('select_text', { caret: 'start' });

    const dialog = 'role:Window && name:"Find and Replace"';
    await call('invoke_element', { selector: 'role:MenuItem && name:Find and Replace' });
    await call('type_into_element', {
      selector: `${dialog} >> role:ComboBox && name:Find`,
      text_to_type: 'parcel',
    });
    await call('type_into_element', {
      selector: `${dialog} >> role:ComboBox && name:Replace`,
      text_to_type: 'order',
    });
    await call('click_element', { selector: `${dialog} >> role:Button && name:"Replace All"` });
    await call('click_element', { selector: `${dialog} >> role:Button && name:"Close"` });

    const pdf = join(folder, 'sent.pdf');
    const xml = await save();
    await call('invoke_element', { menu_path: 'File > Export As > Export Directly as PDF' });
    await call('type_into_element', {
      selector: 'role:dialog >> role:Edit && name:Name',
      text_to_type: `${pdf}{Enter}`,
    });
    await eventually(() => existsSync(pdf) && readFileSync(pdf, 'latin1').includes('%%EOF'));

    expect(savedLines(xml)).toEqual([
      'Dear Ms Roe,',
      'Your 📦 order is urgent, and leaves on Friday.',
      'Thank you for the order.',
    ]);
    const spans = [...xml.matchAll(/<text:span text:style-name="(\w+)">(.*?)</g)];
    expect(spans.filter(([, style]) => isBold(xml, style)).map(([, , text]) => text)).toEqual(['urgent']);
    expect(await succeeded(run('pdftotext', [pdf, '-']))).toContain('is urgent, and leaves on Friday.');
  },
  PATIENT_MS,
);

test(
  'a document of many pages is read whole, and edited far from what is in sight',
  async () => {
    const lines = Array.from({ length: 200 }, (_, at) => `Clause ${at} 😀 binds the seller.`);
    const { call, refused, save } = await openOffice('text', bodyOf(lines));
    expect((await call('read_text', { selector: 'role:Document' })).text).toBe(lines.join('\n'));
    expect((await refused('select_text', { text: 'Clause 19' })).message).toContain('11 times');
    await call('select_text', { text: 'Clause 180 😀', caret: 'end' });
    await call('type_into_element', { text_to_type: '!' });
    expect(
      (await call('select_text', { text: 'seller', replace_with: 'teh buyer', all: true })).replaced,
    ).toBe(200);
    expect(savedLines(await save())).toEqual(
      lines.map((line) => line.replace('seller', 'teh buyer').replace('180 😀', '180 😀!')),
    );
  },
  PATIENT_MS,
);

test(
  'a menu path that leads nowhere says what is there, and closes the menu',
  async () => {
    const { call, refused } = await openOffice('text', bodyOf(['One.']));
    await call('wait_for_element', { selector: 'text:One.' });
    expect((await refused('invoke_element', { menu_path: 'Edit > Shred' })).hint).toContain(
      'Find and Replace...',
    );
    expect((await refused('invoke_element', { menu_path: 'Edit > Redo' })).error_type).toBe(
      'ElementNotEnabled',
    );
    expect(
      (await call('validate_element', { selector: 'role:MenuItem && name:"Redo"' })).element.is_visible,
    ).toBe(false);
  },
  PATIENT_MS,
);
