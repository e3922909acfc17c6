import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fixture, open, quietHome } from '../../desktop/testing/applications.ts';
import { eventually, temporaryFolder } from '../../support/index.ts';
import { linesOf, newLog } from '../testing/logs.ts';
import { expectStartOf, pick, type Task, type Values } from './task.ts';

const PATIENT = { timeout_ms: 30_000, verify_timeout_ms: 30_000 };

/** xterm is opened, typed into, read, scrolled, resized and closed. */
export const shellSession: Task = {
  home: quietHome,
  smallest: [600, 300],
  prepare: (round) => ({ folder: temporaryFolder(), note: `naïve ${100 + round}` }),
  async perform(mcp, { folder, note }) {
    const app = await open(mcp, 'xterm', '-fa', 'DejaVu Sans Mono', '-T', 'Ledger shell', '-e', 'sh');
    const window = 'role:Window && name:"Ledger shell"';
    const type = (text_to_type: string) => mcp.call('type_into_element', { selector: window, text_to_type });
    await type(`cd ${folder}; echo '${note}' > note; clear{Enter}`);
    await eventually(() => existsSync(join(folder, 'note')));
    const listed = await type(`printf 'first %s\\n' marker; seq 40; printf 'last %s\\n' marker{Enter}`);
    expect(listed.effect).toBe('confirmed');

    // Another window now covers it.
    await open(mcp, 'xterm', '-maximized', '-T', 'Other', '-e', 'sh');
    await mcp.call('wait_for_element', { selector: `${window} >> ocr:"last marker"`, timeout_ms: 30_000 });
    const unseen = await app.call('validate_element', 'ocr:"first marker"', { timeout_ms: 0 });
    expect(unseen.exists).toBeNull();
    const up = { direction: 'up', amount: 3, verify_element_exists: 'ocr:"first marker"', ...PATIENT };
    await app.call('scroll_element', undefined, up);

    await app.call('activate_element', undefined, { x: 40, y: 60, width: 500, height: 300 });
    await type('xdotool getactivewindow getwindowgeometry --shell > size{Enter}');
    await eventually(
      () => existsSync(join(folder, 'size')) && readFileSync(join(folder, 'size'), 'utf8') !== '',
    );
    await app.call('activate_element', undefined, {
      window_state: 'closed',
      verify_element_not_exists: window,
    });
    await eventually(() => !existsSync(`/proc/${app.pid}`));
  },
  judge({ folder, note }) {
    expect(readFileSync(join(folder, 'note'), 'utf8')).toBe(`${note}\n`);
    const [, width] = /WIDTH=(\d+)/.exec(readFileSync(join(folder, 'size'), 'utf8'));
    expect(Math.abs(Number(width) - 490)).toBeLessThanOrEqual(10);
  },
  judgeUnfinished: ({ folder }) => expectStartOf(['note', 'size'], readdirSync(folder)),
};

/** For the lines of JSON that `stock.py` writes. */
export function judgedByReports(reports: (values: Values) => unknown[]) {
  const parsed = (log: string) => linesOf(log).map((line) => JSON.parse(line));
  return {
    home: quietHome,
    async judge(values) {
      await eventually(() => linesOf(values.log).length >= reports(values).length, 10_000).catch(
        () => undefined,
      );
      expect(parsed(values.log)).toEqual(reports(values));
    },
    judgeUnfinished: (values) => expectStartOf(reports(values), parsed(values.log)),
  };
}

/** A Tk form is filled in, saved and exported by its text alone. */
export const tkForm: Task = {
  ...judgedByReports(({ customer, town, fruit, path }) => [
    ['Order', fruit],
    ['Save', { Customer: customer, Town: town, Trees: ['Alder', 'Cedar'] }],
    ['Export', path],
  ]),
  smallest: [420, 520],
  prepare(round) {
    const path = join(temporaryFolder(), 'stock list.csv');
    writeFileSync(path, 'old');
    return {
      log: newLog(),
      customer: pick(round, 'Anna Müller', 'Jo Ng'),
      town: pick(round, 'Bern', 'Chur', 'Sion'),
      fruit: pick(round, 'Pears', 'Apples'),
      path,
    };
  },
  async perform(mcp, { log, customer, town, fruit, path }) {
    const app = await open(mcp, '/usr/bin/python3', fixture('stock.py'), log);
    for (const [name, text_to_type] of [
      ['Customer', customer],
      ['Town', town],
    ])
      await app.call('type_into_element', `role:Edit && rightof:ocr:"${name}"`, { text_to_type, ...PATIENT });
    await app.call('click_element', `ocr:"Order" && rightof:ocr:"${fruit}"`, PATIENT);
    await app.call('click_element', 'ocr:"Alder"', PATIENT);
    await app.call('click_element', 'ocr:"Cedar"', { modifiers: ['Ctrl'], ...PATIENT });
    await app.call('scroll_element', 'ocr:"Beech"', { verify_element_exists: 'ocr:"Walnut"', ...PATIENT });
    const saved = await app.call('click_element', 'role:Window && name:Stock >> ocr:"Save"', PATIENT);
    expect(saved.effect).toBe('confirmed');
    for (const name of ['File', 'Export']) await app.call('click_element', `ocr:"${name}"`, PATIENT);
    await app.call('choose_file', undefined, { path, overwrite: true, ...PATIENT });
  },
};
