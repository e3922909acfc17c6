import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fixture, indexOf, open, quietHome } from '../../desktop/testing/applications.ts';
import { eventually } from '../../support/index.ts';
import { officeFile, wasSaved, workOn } from '../office.ts';
import { newLog } from '../testing/logs.ts';
import { filesIn, judgedByFiles, newFolder } from './files.ts';
import { judgedByReports } from './no-tree.ts';
import { bodyOf, boldWords, savedLines } from './office.ts';
import { pick, type Task } from './task.ts';

// These are aimed as a model aims that works from screenshots: at pixels, and at the numbers of OCR's words.

const PATIENT = { timeout_ms: 30_000 };

async function middleOf(app, selector: string) {
  const { x, y, width, height } = (await app.call('wait_for_element', selector, PATIENT)).element.bounds;
  return { x: x + (width >> 1), y: y + (height >> 1) };
}

export const draggedFile: Task = {
  ...judgedByFiles(({ file, target }) => ({ [file]: [`${target}/${file}`] })),
  smallest: [700, 450],
  prepare: (round) => ({
    folder: newFolder(),
    file: pick(round, 'draft.txt', 'notes.txt', 'april.txt'),
    target: pick(round, 'Archive', 'Backup'),
  }),
  async perform(mcp, { folder, file, target }) {
    const app = await open(mcp, 'thunar', folder);
    await app.call('press_key', undefined, { key: 'Ctrl+2' });
    const from = await middleOf(app, `role:DataItem && name:"${file}"`);
    const to = await middleOf(app, `role:DataItem && name:"${target}"`);
    await mcp.call('mouse_drag', { start_x: from.x, start_y: from.y, end_x: to.x, end_y: to.y });
    await eventually(() => filesIn(folder).includes(`${target}/${file} was ${file}`));
  },
};

const SENTENCE = 'Dear Ada, the invoice is overdue and must be settled.';

export const doubleClickedWord: Task = {
  home: quietHome,
  smallest: [1100, 600],
  prepare: (round, home) => ({
    file: officeFile(join(home.path, `note ${round}.fodt`), bodyOf([SENTENCE])),
    word: pick(round, 'overdue', 'invoice', 'must'),
  }),
  async perform(mcp, { file, word }) {
    const { call, save } = await workOn(mcp, file);
    await call('wait_for_element', { selector: `ocr:${word}` });
    const { ocr_tree } = await call('get_window_tree', { include_ocr: true });
    const index = indexOf(ocr_tree, `[OcrWord] "${word}`);
    await mcp.call('click_element', { index, vision_type: 'ocr', click_type: 'double' });
    await call('press_key', { key: '{Ctrl}b' });
    await save();
  },
  judge({ file, word }) {
    const xml = readFileSync(file, 'utf8');
    expect([savedLines(xml), boldWords(xml)]).toEqual([[SENTENCE], [word]]);
  },
  judgeUnfinished: (values) => wasSaved(values.file) && doubleClickedWord.judge(values),
};

export const tkByPoints: Task = {
  ...judgedByReports(({ customer, fruit, tree }) => [
    ['Order', fruit],
    ['Save', { Customer: customer, Town: 'Nowhere', Trees: [tree] }],
  ]),
  smallest: [420, 520],
  prepare: (round) => ({
    log: newLog(),
    customer: pick(round, 'Anna', 'Jo Ng'),
    fruit: pick(round, 'Pears', 'Apples'),
    tree: pick(round, 'Beech', 'Cedar', 'Alder'),
  }),
  async perform(mcp, { log, customer, fruit, tree }) {
    const app = await open(mcp, '/usr/bin/python3', fixture('stock.py'), log);
    const clickAt = async (selector: string) => mcp.call('click_element', await middleOf(app, selector));
    await clickAt('role:Edit && rightof:ocr:"Customer"');
    await app.call('type_into_element', undefined, { text_to_type: customer });
    for (const selector of [`ocr:"Order" && rightof:ocr:"${fruit}"`, `ocr:"${tree}"`, 'ocr:"Save"'])
      await clickAt(selector);
  },
};
