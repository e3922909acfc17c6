import { rounds } from '../desktop/testing/rounds.ts';
import { openOffice } from './office.ts';
import { bodyOf, editedLetter, savedLines } from './tasks/office.ts';
import { doTask } from './tasks/task.ts';

const PATIENT_MS = 400_000;

test.each(rounds)(
  'a word is made bold, text is replaced and a PDF exported, round %i',
  (round) => doTask(editedLetter, round),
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
