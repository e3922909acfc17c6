import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execute, fail, say, writeTemporary } from '../testing/sequence.ts';

function flow() {
  const url = writeTemporary('flow.json', {
    variables: { who: {}, sum: { default: 1 }, pin: { secret: true, required: false } },
    steps: [
      fail({ if: 'sum < 0' }),
      say('account of {{who}}', { id: 'find' }),
      say('{{who}} {{sum}} ${{ find_result.text }}', { id: 'pay' }),
    ],
  });
  return {
    folder: join(dirname(url), '.mediar/workflows/flow'),
    start: (inputs) => execute({ url, inputs, end_at_step: 'find' }),
    resume: async (inputs?, more = {}) =>
      (await execute({ url, inputs, start_from_step: 'pay', ...more })).said[0],
  };
}

test('inputs choose the run, and without any the latest goes on', async () => {
  const { start, resume } = flow();
  await start({ who: 'Anna', sum: 5, pin: 'first-pin-1' });
  await Promise.all([start({ who: 'Carl' }), start({ who: 'Dora' })]);
  await start({ who: 'Bob' });
  expect(await resume()).toBe('Bob 1 account of Bob');
  expect(await resume({ sum: 5, who: 'Anna', pin: 'other-pin-2' })).toBe('Anna 5 account of Anna');
  expect(await resume({ who: 'Carl', sum: 1 })).toBe('Carl 1 account of Carl');
  expect(await resume({ who: 'Dora' })).toBe('Dora 1 account of Dora');
  expect(await resume({ who: 'Anna', pin: 'other-pin-2' })).toBe('Anna 5 account of Anna');
});

test('inputs that no run had, or that several had, are refused', async () => {
  const { start, resume } = flow();
  await start({ who: 'Anna', sum: 5 });
  await start({ who: 'Anna', sum: 6 });
  await expect(resume({ who: 'Anna' })).rejects.toThrow('2 saved runs');
  await expect(resume({ who: 'Bob', sum: 6 })).rejects.toThrow(/differs in: who\..*--override-inputs/);
  expect(await resume({ who: 'Bob' }, { override_inputs: true })).toBe('Bob 6 account of Anna');
});

test("a run that fails at once is not resumed with the last one's values", async () => {
  const { start, resume } = flow();
  await start({ who: 'Anna' });
  await start({ who: 'Bob', sum: -1 });
  expect(await resume()).toBeUndefined();
});

test('nor is one whose state could not be saved, until it is run again', async () => {
  const { start, resume, folder } = flow();
  await start({ who: 'Anna' });
  await start({ who: 'Bob' });
  mkdirSync(join(folder, 'changes.jsonl'));
  expect((await start({ who: 'Bob' })).record.warnings).toEqual([expect.stringContaining('cannot be saved')]);
  rmSync(join(folder, 'changes.jsonl'), { recursive: true });
  for (const inputs of [undefined, { who: 'Bob' }])
    await expect(resume(inputs)).rejects.toThrow('could not be saved');
  expect(await resume({ who: 'Anna' })).toBe('Anna 1 account of Anna');
  await start({ who: 'Bob' });
  expect(await resume({ who: 'Bob' })).toBe('Bob 1 account of Bob');
});

test("the first release's state outlives a run with other inputs", async () => {
  const steps = [say('a', { id: 'first' }), say('{{user}} {{header}}', { id: 'second' })];
  const url = writeTemporary('flow.json', { variables: { user: {}, token: { secret: true } }, steps });
  const folder = join(dirname(url), '.mediar/workflows/flow');
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, 'state.json'),
    readFileSync(new URL('../fixtures/state-v1.json', import.meta.url)),
  );
  await execute({ url, inputs: { user: 'bo', token: 'x' } });
  const { said } = await execute({ url, start_from_step: 'second', inputs: { user: 'ada', token: 't' } });
  expect(said).toEqual(['ada Bearer t']);
});

test('only the latest runs are kept', async () => {
  const { start, resume, folder } = flow();
  await start({ who: 'Anna' });
  for (let count = 0; count < 1100; count++) writeFileSync(join(folder, `runs/${count}.json`), '');
  // Files written within one tick of the clock are of the same age.
  utimesSync(join(folder, 'runs/0.json'), 0, 0);
  await start({ who: 'Bob' });
  expect([readdirSync(join(folder, 'runs')).length, existsSync(join(folder, 'runs/0.json'))]).toEqual([
    1000,
    false,
  ]);
  expect(await resume({ who: 'Bob' })).toBe('Bob 1 account of Bob');
});
