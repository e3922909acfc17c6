import { Progress } from '@terminator-kit/core';
import { outcomeOfRun } from './outcome.ts';
import { execute, fail, say, script, workbench, writeTemporary } from './testing/sequence.ts';

const shell = (run, more = {}, args = {}) => ({
  tool_name: 'run_command',
  arguments: { run, ...args },
  ...more,
});
const nested = (args, more = {}) => ({ tool_name: 'execute_sequence', arguments: args, ...more });
const always = { if: 'always()' };
const hang = { tool_name: 'hang' };

describe('a shell step', () => {
  const bad = shell('exit 3', { id: 'bad' });
  test.each([
    ['fails with its command', [bad, say('no')], 'failed'],
    ['fails at a pipe whose writer does', [shell('false | cat')], 'failed'],
    ['and on another line than such a reader', [shell('yes | head -1\nfalse | cat\ntrue')], 'failed'],
    [
      'but not before a reader in a function, a substitution or a long pipeline',
      [
        shell(
          'f() {\n yes | head -1\n}\nf\nx=$(yes | head -1)\nyes |\n head -1 \\\n | cat\n: kept\ntest "$_" = kept\nif yes | grep -q y\nthen true\nelse false\nfi',
        ),
      ],
      'success',
    ],
    ['but not when the reader had enough', [shell('yes | head -1; yes | grep -q y')], 'success'],
    ...[
      'false | head -1',
      'false | head -1; true',
      'false |\n head -1 | cat\ntrue',
      'x=$(false | head -1)\ntrue',
      'f() {\n false | head -1\n}\nf\ntrue',
      'IFS=,; trap : EXIT\ncd . && (echo y; exit 1) | grep -m2 y',
    ].map((run) => [`fails with the writer of ${JSON.stringify(run)}`, [shell(run)], 'failed']),
    ...[
      'false | head -1 || true',
      'set +e\nfalse | head -1\ntrue',
      'if false | cat; then :; fi\nyes | head -1 | cat\nif false | cat; then :; fi',
    ].map((run) => [`passes ${JSON.stringify(run)}`, [shell(run)], 'success']),
    ['passes what the command itself handles', [shell('false || true; if false; then :; fi')], 'success'],
    ['passes under fail_on_error: false', [shell('exit 3', {}, { fail_on_error: false })], 'success'],
    [
      'passes when a condition reads its status',
      [bad, shell(':'), say('x', { if: 'bad_result.exit_status' })],
      'success',
    ],
    ['or a placeholder, by the bare name', [bad, shell('echo {{exit_status}}')], 'success'],
    [
      'or its own jump',
      [{ ...bad, jumps: [{ if: 'env.exit_status == 3', to_id: 'x' }] }, say('x', { id: 'x' })],
      'success',
    ],
    ['or a script', [bad, script('const [reply] = bad_result; return reply.exit_status')], 'success'],
    ['even among comments', [bad, script('/* a */ // b\nreturn " # // " + exit_status // c')], 'success'],
    [
      'or a script in a file',
      [
        bad,
        shell(undefined, {}, { engine: 'js', script_file: writeTemporary('s.js', 'return exit_status') }),
      ],
      'success',
    ],
    [
      "fails when another step's is read",
      [shell(':', { id: 'ok' }), bad, say('{{ok_result.exit_status}} {{bad_result.stdout}}')],
      'failed',
    ],
    ['or the bare name means a later one', [bad, shell(':'), say('{{exit_status}}')], 'failed'],
    [
      'or a script has it only in comments',
      [bad, script('// if (exit_status) throw 1\n/*\n bad_result.exit_status\n*/\nreturn 1 // exit_status')],
      'failed',
    ],
    [
      'or a Python script does',
      [bad, shell('# assert exit_status == 0\nreturn 1', {}, { engine: 'python' })],
      'failed',
    ],
    ['or a command has a variable of that name', [bad, shell('exit_status=1')], 'failed'],
    [
      'or it says so itself',
      [shell('exit 3', {}, { fail_on_error: true }), say('{{exit_status}}')],
      'failed',
    ],
  ])('%s', async (_name, steps, status) => expect((await execute({ steps })).record.status).toBe(status));

  test.each([
    [{ run: 'echo a; false\necho b' }],
    [{ run: 'echo a; false\necho b', shell: 'sh' }],
    [{ script_file: writeTemporary('s.sh', 'echo a\r\nfalse\r\necho b') }],
  ])('%j stops at the first failure', async (args) => {
    const { record } = await execute({ steps: [shell(undefined, {}, args)] });
    expect(record).toMatchObject({ status: 'failed', env: { stdout: 'a\n', exit_status: 1 } });
  });

  test('is retried, and its troubleshooting can read what it said', async () => {
    const { record, said } = await execute({
      steps: [shell('echo why >&2; exit 3', { id: 'bad', retries: 1, fallback_id: 'look' })],
      troubleshooting: [say('{{bad_result.exit_status}} {{bad_result[0].stderr}}', { id: 'look' })],
    });
    expect([said, record.results[0].attempts, record.status]).toEqual([['3 why\n'], 2, 'failed']);
  });
});

describe('the verdict', () => {
  const troubled = { steps: [fail({ fallback_id: 't' })], troubleshooting: [say('t', { id: 't' })] };
  test.each([
    ['troubleshooting after the last step', troubled, 'failed'],
    ['even if the parser is content', { ...troubled, output: 'return { success: true }' }, 'failed'],
    ['a parser that rejects', { steps: [say('a')], output: 'return { success: false }' }, 'failed'],
    ['a parser that finds no data', { steps: [say('a')], output: 'return { data: [] }' }, 'failed'],
    [
      'a parser that accepts a failed step',
      { steps: [fail()], output: 'return { success: true }' },
      'success',
    ],
    [
      'a jump into troubleshooting after a recovery',
      {
        steps: [fail({ fallback_id: 'b' }), say('b', { id: 'b', jumps: [{ if: 'true', to_id: 't' }] })],
        troubleshooting: troubled.troubleshooting,
      },
      'success',
    ],
  ])('is the same alone and nested: %s', async (_name, sequence, status) => {
    for (const args of [sequence, { steps: [nested(sequence)] }]) {
      const { record } = await execute(args);
      expect([record.status, outcomeOfRun(record).verdict]).toEqual([
        status,
        status.replace('failed', 'failure'),
      ]);
    }
  });
});

describe('always()', () => {
  test('runs after a timeout, from the inside out, and nothing else does', async () => {
    const inner = nested({
      steps: [{ ...hang, fallback_id: 'no' }, say('no', { id: 'no' }), say('1', always)],
    });
    const steps = [
      { group_name: 'g', steps: [inner, say('no'), say('2', always)] },
      say('no'),
      { group_name: 'h', steps: [say('3')], ...always },
    ];
    const { record, said } = await execute({ steps, timeout_ms: 500 });
    expect(said).toEqual(['hang', '1', '2', '3']);
    expect(record).toMatchObject({ status: 'failed', failure: { error_type: 'Timeout' } });
  });

  test('runs after a stop, for as long as cleanup_timeout_ms allows', async () => {
    const { execute: run, call, said } = workbench();
    const steps = [hang, say('clean', always), { ...hang, ...always }, say('late', always)];
    const running = run({ steps, cleanup_timeout_ms: 300 });
    await Progress.run({}, (progress) => progress.poll(5, () => said.length > 0));
    await call('stop_execution', {});
    const { status, results } = await running;
    expect([status, said]).toEqual(['cancelled', ['hang', 'clean', 'hang']]);
    expect(results[3].reason).toContain('cleanup_timeout_ms');
  });
});

describe('a name in a condition', () => {
  const variables = { amount: { default: 5 }, note: { required: false } };
  const when = (condition) => say('ran', { if: condition });
  const sets = script('return { count: 1 }');
  test.each([
    [[when('amuont < 100')], /steps\[0\]\.if: .*"amuont". Did you mean "amount"/],
    [[when('!env.dryrun')], 'Did you mean "dry_run"'],
    [[say('a', { id: 'find' }), when("fnid_status == 'success'")], 'Did you mean "find_status"'],
    [[when('count'), sets], '"count"'],
    [[sets, when('inputs.count')], '"count"'],
    [[say('a', { id: 'a', jumps: [{ if: 'contains(itmes, x)', to_id: 'a' }] })], '"itmes"'],
    [[say('${{ amuont == 5 }}')], '"amuont"'],
    [
      [say('a'), nested({ inputs: { own: 1 }, steps: [when('own && amuont')] })],
      /arguments\.steps\[0\]\.if.*"amuont"/,
    ],
  ])('that nothing supplies stops the run from starting: %j', async (steps, message) => {
    const { execute: run, said } = workbench();
    await expect(run({ variables, inputs: { dry_run: true }, steps })).rejects.toThrow(message);
    expect(said).toEqual([]);
  });

  test.each([
    [[sets, when('count == 1')]],
    [
      [
        say('ran', { id: 'top', if: 'count' }),
        { ...sets, if: '!top_result', jumps: [{ if: 'true', to_id: 'top' }] },
      ],
    ],
    [[sets, nested({ steps: [when('count')] })]],
  ])('that an earlier script may set earns a warning: %j', async (steps) => {
    const { record, said } = await execute({ steps });
    expect([said, record.warnings]).toEqual([
      ['ran'],
      [expect.stringContaining('an earlier script must set')],
    ]);
  });

  test('may be optional, a word on the right, or left unchecked', async () => {
    const { record, said } = await execute({ variables, steps: [when('!note && amount != many')] });
    expect([said, record.warnings]).toEqual([['ran'], undefined]);
    expect((await execute({ check_names: false, steps: [when('!other')] })).said).toEqual(['ran']);
  });

  test.each([
    [when('note < 100'), ['fell']],
    [say('ran', { jumps: [{ if: 'amount > note', to_id: 'end' }] }), ['ran', 'fell']],
  ])('that has no value fails the step that orders it', async (step, expected) => {
    const steps = [{ ...step, fallback_id: 't' }, say('end', { id: 'end' })];
    const { record, said } = await execute({ variables, steps, troubleshooting: [say('fell', { id: 't' })] });
    expect([said, record.results[0].status]).toEqual([expected, 'error']);
    expect(record.failure.error).toContain('"note" has no value');
  });
});

test('a record grows in step with its run, side by side and in depth', async () => {
  const sizeOf = async (steps) => JSON.stringify((await execute({ steps })).record).length;
  const wide = (count) =>
    Array.from({ length: count }, (_, at) => nested({ steps: [say('x')] }, { id: `s${at}` }));
  const deep = (count) => (count === 0 ? [say('x')] : [nested({ steps: deep(count - 1) }, { id: 's' })]);
  for (const shape of [wide, deep])
    expect(await sizeOf(shape(12))).toBeLessThan(2.2 * (await sizeOf(shape(6))));
});
