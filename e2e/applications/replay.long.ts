import { parseYaml, toYaml } from '@terminator-kit/core';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runBin, startMcp } from '../support/index.ts';
import { doubleClickedWord, draggedFile, tkByPoints } from './tasks/by-points.ts';
import { filesIn, tidiedFolder } from './tasks/files.ts';
import { shellSession, tkForm } from './tasks/no-tree.ts';
import { editedLetter, sortedTable } from './tasks/office.ts';
import { placedOrder } from './tasks/order.ts';
import type { Task, Values } from './tasks/task.ts';
import { chosenOptions, swingOrder } from './tasks/toolkits.ts';
import { startShop } from './testing/shop.ts';

const PATIENT_MS = 600_000;
const rounds = Array.from({ length: Number(process.env.REPLAY_ROUNDS ?? 2) }, (_, at) => at + 1);

let shop;
beforeAll(async () => void (shop = await startShop()));
afterAll(() => shop.close());

const TASKS: Record<string, Task> = {
  Calc: sortedTable,
  Writer: editedLetter,
  Thunar: tidiedFolder,
  Chromium: placedOrder('chromium', () => shop),
  Firefox: placedOrder('firefox', () => shop),
  Swing: swingOrder,
  'GTK 4': chosenOptions('gtk', ['/usr/bin/python3']),
  Qt: chosenOptions('qt', ['/usr/bin/python3']),
  Tk: tkForm,
  xterm: shellSession,
  'a drag by points': draggedFile,
  'a word by OCR': doubleClickedWord,
  'clicks by points': tkByPoints,
};

const recordings = new Map<Task, Promise<string>>();

function recordingOf(task: Task): Promise<string> {
  if (!recordings.has(task)) recordings.set(task, record(task));
  return recordings.get(task);
}

async function record(task: Task): Promise<string> {
  const home = task.home();
  const variables = task.prepare(0, home);
  const mcp = await startMcp({ env: home.env });
  try {
    await task.perform(mcp, variables);
    await task.judge(variables);
    await mcp.call('save_sequence', { path: 'task.yml', variables });
    const yaml = readFileSync(join(home.path, 'task.yml'), 'utf8');
    if (process.env.REPLAY_SHOW) process.stderr.write(yaml);
    return yaml;
  } finally {
    await mcp.close();
  }
}

/** On a new display, with the window put elsewhere and given another size as soon as it has opened. */
async function replay(task: Task, round: number, disturb: (values: Values) => void = () => undefined) {
  const sequence = parseYaml(await recordingOf(task), 'task.yml').value;
  const home = task.home();
  const values = task.prepare(round, home);
  disturb(values);
  const [width, height] = task.smallest;
  const frame = {
    x: 13 + ((round * 173) % 400),
    y: 27 + ((round * 97) % 150),
    width: width + ((round * 211) % 380),
    height: height + ((round * 71) % 170),
  };
  sequence.steps.splice(1, 0, { tool_name: 'activate_element', arguments: { ...frame, timeout_ms: 30_000 } });
  writeFileSync(join(home.path, 'task.yml'), toYaml(sequence));
  const args = ['mcp', 'run', 'task.yml', '--json', '--inputs', JSON.stringify(values)];
  const { stdout } = await runBin('terminator', args, { env: home.env, timeoutMs: PATIENT_MS });
  return { values, result: JSON.parse(stdout) };
}

const tally = { replays: 0, failures: [] };

describe.each(Object.entries(TASKS))('recorded once: %s', (name, task) => {
  test(
    'no step aims at pixels',
    async () => {
      const { steps } = parseYaml(await recordingOf(task), 'task.yml').value;
      const aiming = steps.filter(({ tool_name }) => tool_name !== 'activate_element');
      expect(toYaml(aiming)).not.toMatch(/\b(?:start_|end_)?[xy]: |pos:|_percentage|ProcessId/);
    },
    PATIENT_MS,
  );

  test.each(rounds)(
    'replay %i does the task, or fails and does nothing else',
    async (round) => {
      tally.replays++;
      const { values, result } = await replay(task, round);
      if (result.status === 'success') return void (await task.judge(values));
      const { step, error } = result.failure ?? { error: result.message };
      tally.failures.push(`${name}, replay ${round}, ${step}: ${error}`);
      if (process.env.REPLAY_SHOW) process.stderr.write(`${JSON.stringify(result.failure ?? result)}\n`);
      await task.judgeUnfinished(values);
    },
    PATIENT_MS,
  );
});

test('19 replays in 20 succeed', () => {
  const { replays, failures } = tally;
  process.stderr.write(
    `${replays - failures.length} of ${replays} replays succeeded\n${failures.join('\n')}\n`,
  );
  expect(failures.length).toBeLessThanOrEqual(replays / 20);
});

test(
  'a question that the recording did not meet fails the drag that raised it, and is not answered',
  async () => {
    let before;
    const { values, result } = await replay(draggedFile, 1, ({ folder, file, target }) => {
      writeFileSync(join(folder, target, file), 'an older one');
      before = filesIn(folder);
    });
    expect([result.failure?.tool_name, filesIn(values.folder)]).toEqual(['mouse_drag', before]);
    expect(result.failure.error).toMatch(/shows the dialog .* not expected/);
  },
  PATIENT_MS,
);
