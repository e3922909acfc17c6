import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { holdUntil, isRunning } from '../jobs/testing/project.ts';
import { eventually, installedPackage, run } from '../support/index.ts';
import {
  type Fleet,
  fleetOn,
  rowsOf,
  shellSequence,
  sorted,
  startTemporal,
  type Temporal,
} from './testing/fleet.ts';

const TOKEN = 'sesame-4711';

let temporal: Temporal;
let fleet: Fleet;
let worker;
beforeAll(async () => {
  temporal = await startTemporal();
  fleet = fleetOn(temporal);
  worker = await fleet.worker({ flags: ['--slots', '4'], env: { TOKEN } });
});
afterAll(() => Promise.all([fleet?.close(), temporal?.kill()]));

/** All that Temporal holds of a run, with the submitted files decoded too. */
async function historyOf(id: string) {
  const decoded = (text: string) =>
    text.replace(/"([\w+/]{16,}=*)"/g, (_, data) => decoded(Buffer.from(data, 'base64').toString()));
  return decoded(await temporal.cli('workflow', 'show', '--workflow-id', id, '--output', 'json'));
}

test.concurrent(
  "a sequence takes its scripts along, uses the worker's secret, and runs once for its id",
  async () => {
    fleet.write({
      'my flows/pay.yml': `
variables: { amount: { type: number }, TOKEN: { secret: true } }
steps:
  - { tool_name: execute_sequence, arguments: { url: 'file://parts/note.yml' } }
  - { id: pay, tool_name: run_command, arguments: { engine: javascript, script_file: ../lib/pay.js } }
output_parser: 'return { success: true, message: env.pay_result[0].result }'`,
      'my flows/parts/note.yml': shellSequence({ Note: 'pwd >> "$MARKS/paid"' }),
      'lib/pay.js':
        "return `Paid ${require('./double')(env.amount)} with ${env.TOKEN} of ${env.TOKEN.length}`;",
      'lib/double.js': 'module.exports = (amount) => amount * 2;',
    });
    const submit = ['submit', 'my flows/pay.yml', '--id', 'pay', '--secret', 'TOKEN', '--wait', '--inputs'];
    const result = await fleet.json(...submit, '{"amount": 21}');
    expect(result).toMatchObject({
      status: 'success',
      message: 'Paid 42 with *** of 11',
      worker: worker.name,
    });
    expect(await fleet.ok(...submit, '{"amount": 21}')).toMatch(/not run again.*Paid 42/s);
    expect((await fleet.cli(...submit, '{"amount": 1}')).stderr).toContain('other content or inputs');
    expect(fleet.marks('paid')).toEqual([worker.directory]);
    const kept = (await historyOf('pay')) + readFileSync(result.log) + readFileSync(result.record);
    expect(kept).toContain('amount * 2');
    expect(kept).not.toContain(TOKEN);
  },
);

test.concurrent(
  "a TypeScript workflow takes its project along, for each row, with the worker's secret",
  async () => {
    fleet.write({
      'billing/package.json': JSON.stringify({ dependencies: { '@mediar-ai/workflow': 'latest' } }),
      'billing/tsconfig.json': JSON.stringify({ compilerOptions: { paths: { '@/*': ['./src/*'] } } }),
      'billing/src/double.ts': 'export const double = (amount: number) => amount * 2;',
      'billing/src/terminator.ts': `import { appendFileSync } from 'node:fs';
      import { createStep, createWorkflow, z } from '@mediar-ai/workflow';
      import { double } from '@/double';
      const bill = createStep({ id: 'bill', name: 'Bill', async execute({ input }) {
        appendFileSync(process.env.MARKS + '/billed', double(input.amount) + ' ' + input.TOKEN + '\\n');
        return { data: input.TOKEN };
      } });
      export default createWorkflow({ input: z.object({ amount: z.number().positive(), TOKEN: z.string() }), steps: [bill] });`,
      'amounts.csv': 'amount\n1\n2\n',
      'refunds.csv': 'amount\n1\n-2\n',
    });
    const submit = (rows: string) =>
      fleet.cli('submit', 'billing', '--each', rows, '--secret', 'TOKEN', '--wait');
    expect((await submit('refunds.csv')).stderr).toContain(
      'refunds.csv:3:1: amount: Number must be greater than 0',
    );
    expect(await submit('amounts.csv')).toMatchObject({ code: 0 });
    expect(fleet.marks('billed').sort()).toEqual([`2 ${TOKEN}`, `4 ${TOKEN}`]);
    expect(fleet.results('amounts.billing.results.jsonl').map(({ output }) => output.data)).toEqual([
      { bill: '***' },
      { bill: '***' },
    ]);
  },
);

test.concurrent('a named secret is a secret variable, though the sequence declares none', async () => {
  fleet.write({
    'plain.yml': `
steps:
  - { id: keep, tool_name: run_command, arguments: { engine: javascript, run: 'return { set_env: { kept: process.env.TOKEN } }' } }
  - { tool_name: run_command, arguments: { run: 'echo $GIVEN >> "$MARKS/given"', env: { GIVEN: '{{TOKEN}}' } } }`,
  });
  const { log } = await fleet.json('submit', 'plain.yml', '--secret', 'TOKEN', '--wait');
  expect(fleet.marks('given')).toEqual([TOKEN]);
  const state = readFileSync(join(dirname(log), 'files/.mediar/workflows/plain/state.json'), 'utf8');
  expect(state).toContain('<secret TOKEN>');
  expect(state).not.toContain(TOKEN);
});

test.concurrent("a job workflow takes its imports along, and --wait exits with the run's code", async () => {
  fleet.write({
    'ci/main.yml': `imports: [../common.yml]
launch-command: exit 9
on: { workflow_dispatch: { inputs: { target: { required: true } } } }
jobs: { ship: { extends: base, if: "inputs.target != 'none'" } }`,
    'common.yml': `templates: { base: { steps: [{ name: Upload, run: 'echo "$INPUT_TARGET refused \${{ secrets.TOKEN }}"; exit 3' }] } }`,
  });
  const submit = (target: string) =>
    fleet.cli(
      'submit',
      'ci/main.yml',
      '--wait',
      '--secret',
      'TOKEN',
      '--id',
      target,
      '--inputs',
      JSON.stringify({ target }),
    );
  const [failed, skipped] = await Promise.all([submit('prod'), submit('none')]);
  expect([failed.code, skipped.code]).toEqual([1, 2]);
  expect(failed.stdout).toMatch(/prod: failed: .*code 3\nprod refused \*\*\*\s+Last step: ship › Upload/);
  expect(existsSync(/Log there: (.*)/.exec(failed.stdout)![1])).toBe(true);
  expect(await historyOf('prod')).not.toContain(TOKEN);
});

test.concurrent('a run that waits for approval ends as waiting, and is not retried', async () => {
  fleet.write({ 'asks.yml': 'jobs: { ask: { steps: [approve: Ship it?] } }' });
  const asked = await fleet.cli('submit', 'asks.yml', '--wait', '--retries', '2', '--id', 'asks');
  expect(asked).toMatchObject({ code: 3, stdout: expect.stringMatching(/asks: waiting.*show asks/) });
  const { stdout } = await fleet.cli('status', 'asks', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ status: 'waiting', attempts: 1 });
});

test.concurrent('a row that waits for approval has not failed, and is run again only by name', async () => {
  fleet.write({ 'each.yml': 'jobs: { ask: { steps: [approve: Ship it?] } }', 'asks.csv': 'prompt\nship\n' });
  const line = ['submit', 'each.yml', '--each', 'asks.csv', '--wait', '--id', 'asking'];
  const asked = await fleet.cli(...line);
  expect(asked).toMatchObject({ code: 3, stdout: expect.stringContaining('WAITING: 1 rows') });
  expect(await fleet.json('status', 'asking')).toMatchObject({ status: 'waiting' });
  expect(await fleet.json(...line, '--retry-failed', '--interrupted', 'retry')).toMatchObject({
    status: 'waiting',
    ran: 0,
    counts: { failed: 0, waiting: 1 },
  });
  const answer = /--interrupted (done:\w+)/.exec(asked.stderr)![1];
  expect(await fleet.json(...line, '--interrupted', answer)).toMatchObject({ status: 'success', ran: 0 });
});

test.concurrent('a workflow whose types do not check is not sent', async () => {
  fleet.write({
    'typed/tsconfig.json': '{}',
    'typed/terminator.ts': `import { createStep, createWorkflow, z } from 'terminator-kit/workflow';
      const id: number = 'a';
      export default createWorkflow({ input: z.object({}), steps: [createStep({ id: 'a', name: 'A', execute() {} })] });`,
  });
  expect(await fleet.cli('submit', 'typed')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('TS2322'),
  });
  await fleet.ok('submit', 'typed', '--skip-type-check', '--wait');
});

test.concurrent('rows run once each, and --retry-failed repeats only the one that failed', async () => {
  fleet.write({
    'enter.yml': shellSequence({ Enter: 'echo $N >> "$MARKS/rows"; [ $N != 2 ] || [ -e "$MARKS/mended" ]' }),
    'rows.csv': rowsOf(3),
  });
  const submit = ['submit', 'enter.yml', '--each', 'rows.csv'];
  const { id, queued } = await fleet.json(...submit);
  expect(queued).toBe(3);
  expect(await fleet.json(...submit, '--wait')).toMatchObject({ ran: 0, counts: { success: 2, failed: 1 } });
  expect(await fleet.ok('status', id)).toMatch(/failed: 2 success, 1 failed\nRow 2 .*failed at "Enter"/);
  expect(fleet.results('rows.enter.results.jsonl')[1].failure).toMatchObject({ step: 'Enter' });
  fleet.release('mended');
  await fleet.ok(...submit, '--wait', '--retry-failed');
  expect(sorted(fleet.marks('rows'))).toEqual(['1', '2', '2', '3']);
  expect(fleet.results('rows.enter.results.jsonl')).toMatchObject(
    [1, 2, 3].map((row) => ({ row, status: 'success', fleet: { worker: worker.name } })),
  );
  expect(await fleet.ok('status')).toMatch(new RegExp(`${worker.name}.*${id} +enter.yml .* 3 rows`, 's'));

  const changed = [...submit, '--inputs', '{"month": "June"}'];
  expect((await fleet.cli(...changed)).stderr).toContain('"month" was not given, and is now "June"');
  expect((await fleet.cli(...changed, '--results', 'june.jsonl', '--id', id)).stderr).toContain(
    'rows with other inputs',
  );
});

test.concurrent("cancel ends the run's processes, and names the step that it was at", async () => {
  fleet.write({ 'hold.yml': shellSequence({ Hold: `echo $$ >> "$MARKS/held"; ${holdUntil('never')}` }) });
  const waiting = fleet.start('submit', 'hold.yml', '--id', 'held', '--wait', '--lost-after', '15');
  await waiting.printed(/Running on .*: Hold/);
  const shell = Number(await eventually(() => fleet.marks('held')[0]));
  expect(await fleet.json('cancel', 'held')).toMatchObject({ status: 'cancelled', step: 'Hold' });
  expect([isRunning(shell), (await waiting.finished).code]).toEqual([false, 1]);
});

test.concurrent('a request in format 1 is run', async () => {
  const sample = fileURLToPath(new URL('fixtures/request-v1.json', import.meta.url));
  await temporal.cli(
    'workflow',
    'execute',
    '--type',
    'terminatorRun',
    '--task-queue',
    fleet.queue,
    '--input-file',
    sample,
  );
  expect(fleet.marks('sample')).toEqual(['7']);
});

const secret = { variables: { pin: { secret: true } } };
test.concurrent.each([
  ['typo', { 'typo.yml': 'steps: [{ tool_name: clik_element }]' }, [], /typo.yml:1:\d+.*click_element/],
  ['needs', { 'needs.yml': 'jobs: { a: { needs: b, steps: [run: x] } }' }, [], /needs.yml:1:\d+/],
  [
    'given',
    { 'given.yml': shellSequence({ a: 'x' }, secret) },
    ['--inputs', '{"pin": "9876"}'],
    /secret "pin"/,
  ],
  [
    'named',
    { 'named.yml': shellSequence({ a: 'x' }) },
    ['--secret', 'pin', '--inputs', '{"pin": "9876"}'],
    /secret "pin"/,
  ],
  [
    'column',
    { 'column.yml': shellSequence({ a: 'x' }, secret), 'pins.csv': 'pin\n9876' },
    ['--each', 'pins.csv'],
    /pins.csv:2/,
  ],
  [
    'written',
    { 'written.yml': shellSequence({ a: 'x' }, { ...secret, inputs: { pin: '9876' } }) },
    [],
    /secret "pin"/,
  ],
  [
    'large',
    { 'large.yml': shellSequence({ a: 'x' }), big: 'x'.repeat(800_000) },
    ['--include', 'big'],
    /1000 kB/,
  ],
])('%s.yml is refused before it is sent', async (name, files, flags, message) => {
  fleet.write(files);
  const { code, stderr } = await fleet.cli('submit', `${name}.yml`, '--id', name, ...flags);
  expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(stderr).not.toContain('9876');
});

test('a worker on a real desktop has one slot', async () => {
  const { code, stderr } = await fleet.cli('worker', '--display', 'current', '--slots', '2');
  expect([code, stderr]).toEqual([1, expect.stringContaining('one slot')]);
});

test("without Temporal's SDK the installed package prints the command that installs it", async () => {
  const { code, stderr } = await run((await installedPackage()).bin('terminator'), ['fleet', 'status']);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/npm install .*@temporalio\/worker/)]);
}, 500_000);
