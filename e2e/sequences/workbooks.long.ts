import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { userDesktop } from '../native/witness.ts';
import { eventually, runBin, start, startBin, succeeded, temporaryHome } from '../support/index.ts';
import { savedWorkbook, shownCells } from './libreoffice.ts';

const ROWS = 500;
const TIME_LIMIT_MS = 20 * 60_000;
const NAMES = [
  `O'Hara`,
  '"Al"',
  '{Enter}',
  '$HOME',
  '${{ id }}',
  '$(id)',
  'a{Tab}',
  '=1+1',
  'Zoë',
  '<b>&',
  'C:\\n',
  '007',
];
const NOTES = ['a\nb', '"\n"', '{Ctrl}a', '`x` $1\n\n}', '0012', '@x; y,z', 'end{Enter}'];

const pad = (number, length) => String(number).padStart(length, '0');

/** Each row's cells, and what the application should get. Every hundredth row is the twin of the one above it. */
const invoices = Array.from({ length: ROWS }, (_, index) => {
  const n = index % 100 === 99 ? index - 1 : index;
  const [day, month] = [pad((n % 28) + 1, 2), pad((n % 12) + 1, 2)];
  const [name, note] = [NAMES[n % NAMES.length], NOTES[n % NOTES.length]];
  return {
    cells: [{ padded: n }, name, { date: `2024-${month}-${day}` }, { money: 1000 + n + 0.5 }, note],
    saved: [`${pad(n, 5)} ${name}`, `${day}.${month}.2024 $1,${pad(n, 3)}.50 ${note}`],
  };
});
const header = ['ID', 'Name', 'Due', 'Amount', 'Note'];
const variables = Object.fromEntries(header.map((name) => [name.toLowerCase(), { type: 'string' }]));

const type = (field, text_to_type) => ({
  tool_name: 'type_into_element',
  arguments: { process: 'python3', selector: `name:${field}`, text_to_type, clear_before_typing: true },
});
const steps = [
  type('Customer', '${{ id }} ${{ name }}'),
  type('Note', '${{ due }} ${{ amount }} ${{ note }}'),
  { tool_name: 'invoke_element', arguments: { process: 'python3', selector: 'role:Button && name:Save' } },
];

test(
  'a workbook of awkward rows that is killed five times is entered exactly once by a user who follows the messages',
  async () => {
    const workbook = await savedWorkbook([
      ['Invoices of 2024'],
      header,
      ...invoices.map(({ cells }) => cells),
    ]);
    const desktop = await userDesktop();
    const { env } = desktop;
    const log = join(env.HOME, 'log');
    const logged = (kind) =>
      (existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : [])
        .filter((line) => line.startsWith(`["${kind}"`))
        .map((line) => JSON.parse(line).slice(1));
    const script = fileURLToPath(new URL('fixtures/invoices.py', import.meta.url));
    const application = start('/usr/bin/python3', [script, log], { env, timeoutMs: TIME_LIMIT_MS });
    writeFileSync(join(env.HOME, 'flow.json'), JSON.stringify({ variables, steps }));

    // The flags pile up, as they do for someone who edits the last command line.
    const flags = ['--each', workbook, '--export', 'done.xlsx'];
    const enter = () =>
      startBin('terminator', ['mcp', 'run', 'flow.json', ...flags], { env, timeoutMs: TIME_LIMIT_MS });
    const answers = [];
    function answer(printed) {
      const doubt =
        /application for (.*)\n(?:.*entered: (\d+).*\n)?.*--interrupted (done:\w+)\n.*--interrupted (retry:\w+)/g;
      for (const [, cells, twins = 0, done, retry] of printed.matchAll(doubt)) {
        const { id, name } = JSON.parse(cells);
        const isThere =
          logged('saved').filter(([customer]) => customer === `${id} ${name}`).length > Number(twins);
        if (!flags.includes(done) && !flags.includes(retry)) {
          flags.push('--interrupted', isThere ? done : retry);
          answers.push(isThere);
        }
      }
    }
    // The application is slow to answer after every fiftieth invoice, so those kills fall between saving and knowing it.
    const afterSaving = (count) => () => logged('saved').length >= count;
    const whileTyping = (id) => () =>
      logged('typed').at(-1)?.[0].slice(0, 5) >= pad(id, 5) && /^\d{5}/.test(logged('typed').at(-1)[0]);
    const kills = [afterSaving(50), whileTyping(120), whileTyping(198), afterSaving(300), whileTyping(421)];
    try {
      const form = { process: 'python3', selector: 'role:Button', timeout_ms: 60_000 };
      await succeeded(
        runBin('terminator', ['mcp', 'exec', 'wait_for_element', JSON.stringify(form)], { env }),
      );
      for (const [round, isDue] of kills.entries()) {
        const running = enter();
        await eventually(() => isDue() || running.child.exitCode !== null, TIME_LIMIT_MS);
        running.child.kill('SIGKILL');
        const { signal, stdout, stderr } = await running.finished;
        expect({ signal, failures: `${stdout}${stderr}`.match(/.*failed.*/g) }).toEqual({
          signal: 'SIGKILL',
          failures: null,
        });
        // Not at once, so that a row that arrived and one that did not are in doubt together.
        if (round >= 2) answer(stderr);
      }
      const last = await enter().finished;
      expect(last.code).toBe(1);
      answer(last.stderr);
      await succeeded(enter().finished);
      expect(await succeeded(enter().finished)).toContain(`${ROWS} rows, 0 run now`);
    } finally {
      await application.stop();
      await desktop.person.close();
    }

    expect(logged('saved').sort()).toEqual(invoices.map(({ saved }) => saved).sort());
    expect(answers).toEqual(expect.arrayContaining([true, false]));
    const [original, exported] = [await shownCells(workbook), await shownCells(join(env.HOME, 'done.xlsx'))];
    expect(exported.map((cells) => cells.slice(0, 5))).toEqual(original.slice(1));
    expect(exported.map((cells) => cells[5])).toEqual(['status', ...Array(ROWS).fill('success')]);
  },
  TIME_LIMIT_MS,
);

describe('with LibreOffice', () => {
  const { path, env } = temporaryHome();
  const flow = {
    variables: { name: {}, value: {} },
    steps: [{ tool_name: 'delay', arguments: { delay_ms: 0 } }],
  };
  writeFileSync(join(path, 'flow.json'), JSON.stringify(flow));
  const each = (file, ...flags) =>
    runBin('terminator', ['mcp', 'run', 'flow.json', '--each', file, ...flags], { env });

  test('dates that count from 1904 are read as shown, and an exported CSV holds no formula', async () => {
    const rows = [
      ['name', 'value'],
      ['=1+1', { date: '2024-02-29' }],
      ['@SUM(1)', '+1+2'],
      ['Zoë', '-5'],
    ];
    await succeeded(each(await savedWorkbook(rows, { from1904: true }), '--export', 'out.csv'));
    expect((await shownCells(join(path, 'out.csv'))).slice(1).map((cells) => cells.slice(0, 3))).toEqual([
      [`'=1+1`, '29.02.2024', 'success'],
      [`'@SUM(1)`, `'+1+2`, 'success'],
      ['Zoë', '-5', 'success'],
    ]);
  });

  test('a filtered row, an error and a sum stop the batch', async () => {
    const rows = [
      ['name', 'value'],
      ['a', { money: 1 }],
      ['b', { money: 2 }],
      ['c', { formula: '=1/0' }],
      ['All', { formula: '=SUM([.B2:.B3])' }],
    ];
    const { code, stderr } = await each(await savedWorkbook(rows, { hidden: [3] }));
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(
        /:3:1: This row is hidden[^]*:4:1: The cell B4 shows the error #DIV\/0![^]*:5:1: This row totals/,
      ),
    ]);
  });
});
