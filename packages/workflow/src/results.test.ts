import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { outcomeOfRun } from './outcome.ts';
import { execute, fail, say, script, writeTemporary } from './testing/sequence.ts';

const stateOf = (file) => join(dirname(file), '.mediar/workflows/flow/state.json');
const journalOf = (file) => join(dirname(stateOf(file)), 'changes.jsonl');
function plant(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

describe('the output parser', () => {
  const steps = [say('one', { id: 'first' }), say('two')];

  test('gets the latest tree, or that of the named step, and the run', async () => {
    const run = 'return [tree, sequenceResult.executed_tools, first_status, "{{word}}"]';
    const inputs = { word: 'hi' };
    expect((await execute({ steps, inputs, output: run })).record.parsed_output).toEqual([
      { of: 'two' },
      2,
      'success',
      'hi',
    ]);
    const output_parser = {
      javascript_file_path: writeTemporary('p.js', 'return tree'),
      ui_tree_source_step_id: 'first',
    };
    expect((await execute({ steps, output_parser })).record.parsed_output).toEqual({ of: 'one' });
  });

  test('fails the run when it throws, and is skipped in a range', async () => {
    const output = 'throw new Error("no")';
    expect((await execute({ steps, output })).record).toMatchObject({
      status: 'failed',
      parser_error: expect.stringContaining('no'),
    });
    expect((await execute({ steps, output, end_at_step: 'first' })).record).toMatchObject({
      status: 'success',
      parser_skipped: expect.any(String),
    });
  });

  test.each([
    ['success', undefined, 'success'],
    ['success', { total: 3 }, 'success'],
    ['failed', { total: 3 }, 'failure'],
    ['success', { success: false, data: [1] }, 'failure'],
    ['success', { success: 'false' }, 'failure'],
    ['success', { data: [1] }, 'success'],
    ['failed', { data: [1] }, 'failure'],
    ['success', { data: [] }, 'failure'],
    ['success', { success: true, skipped: true, exception: true }, 'skipped'],
    ['success', { success: true, exception: true }, 'exception'],
  ])('a run with status %s and output %j is a %s', (status, parsed_output, verdict) =>
    expect(outcomeOfRun({ status, parsed_output }).verdict).toBe(verdict),
  );
});

describe('saved state', () => {
  const variables = { user: {}, token: { secret: true } };
  const steps = [
    script('return { header: `Bearer ${token}` }', { id: 'first' }),
    say('{{user}} {{header}}', { id: 'second' }),
  ];

  test('a later run resumes with it, under the inputs of its call', async () => {
    const url = writeTemporary('flow.json', { variables, steps });
    await execute({ url, inputs: { user: 'ada', token: 'old"token' }, end_at_step: 'first' });
    const saved = readFileSync(stateOf(url), 'utf8');
    expect(JSON.parse(saved)).toMatchObject({
      version: 1,
      last_step_id: 'first',
      last_step_index: 0,
      workflow_file: url,
    });
    expect(saved).not.toContain('old');
    await expect(execute({ url, start_from_step: 'second' })).rejects.toThrow('"token"');
    expect((await execute({ url, start_from_step: 'second', inputs: { token: 'new' } })).said).toEqual([
      'ada Bearer new',
    ]);
    const other = { url, start_from_step: 'second', inputs: { token: 'new', user: 'bo' } };
    await expect(execute(other)).rejects.toThrow('--override-inputs');
    expect((await execute({ ...other, override_inputs: true })).said).toEqual(['bo Bearer new']);
  });

  test('version 1 can be read, and a later or broken one is refused', async () => {
    const url = writeTemporary('flow.json', { variables, steps });
    const resume = () => execute({ url, start_from_step: 'second', inputs: { token: 't' } });
    plant(stateOf(url), readFileSync(new URL('fixtures/state-v1.json', import.meta.url)));
    expect((await resume()).said).toEqual(['ada Bearer t']);
    plant(stateOf(url), readFileSync(new URL('fixtures/state-v1.json', import.meta.url)));
    plant(journalOf(url), readFileSync(new URL('fixtures/changes-v1.jsonl', import.meta.url)));
    expect((await resume()).said).toEqual(['bo Bearer t']);
    plant(stateOf(url), '{"version": 2, "env": {}}');
    await expect(resume()).rejects.toThrow('later release');
    plant(stateOf(url), '{"vers');
    await expect(resume()).rejects.toThrow('is not JSON');
  });

  test('a large one takes changes in a journal, which is folded in when the run ends', async () => {
    const peek = script('return { seen: require("fs").readFileSync(journal, "utf8") }');
    const url = writeTemporary('flow.json', {
      variables,
      steps: [say('big', { id: 'big' }), ...steps, peek],
    });
    const inputs = { user: 'x'.repeat(100_000), token: 's3cr3t', journal: journalOf(url) };
    await execute({ url, inputs });
    const { env } = JSON.parse(readFileSync(stateOf(url), 'utf8'));
    expect(env.header).toBe('Bearer <secret token>');
    expect(env.seen).toContain('"header":"Bearer <secret token>"');
    expect(existsSync(journalOf(url))).toBe(false);
  });

  test("workflow_id uses Terminator's place, whose files have no version", async () => {
    process.env.XDG_DATA_HOME = dirname(writeTemporary('x', ''));
    plant(join(process.env.XDG_DATA_HOME, 'mediar/workflows/mine/state.json'), '{"env": {"n": 4}}');
    const { said } = await execute({
      workflow_id: 'mine',
      steps: [say('{{n}}', { id: 's' })],
      start_from_step: 's',
    });
    expect(said).toEqual([4]);
  });
});

test('a secret reaches the tools, and no result, log or event', async () => {
  const pin = 'hunter"2\\x';
  const nested = { tool_name: 'execute_sequence', arguments: { steps: [say('inner {{login.pin}}')] } };
  const { record, events, said } = await execute({
    variables: { login: { properties: { pin: { secret: true } } }, code: { secret: true, default: 918273 } },
    inputs: { login: { user: 'ada', pin } },
    steps: [
      nested,
      say('as text: {{login}} {{code}}'),
      script('log(login.pin); throw new Error(login.pin)'),
      fail(),
    ],
    output: 'return [login, code]',
  });
  expect(said[0]).toBe(`inner ${pin}`);
  expect(JSON.stringify([record, events])).not.toMatch(/hunter|918273/);
  expect(record.parsed_output).toEqual([{ user: 'ada', pin: '***' }, '***']);
});

test('a secret is masked however a language prints it, and as a key', async () => {
  const python =
    'import html, shlex\nprint(env, json.dumps(variables), pw.encode(), html.escape(pw), shlex.quote(pw))';
  const { record } = await execute({
    variables: { pw: { secret: true } },
    inputs: { pw: `Pä"ss\\w'rd 😀 Tail99` },
    steps: [
      script('log(variables, new URL(`http://localhost/?p=${pw}`).href); return { [pw]: 1 }'),
      { tool_name: 'run_command', arguments: { engine: 'python', run: python } },
    ],
  });
  expect(JSON.stringify(record)).not.toContain('Tail99');
  expect(record).toMatchObject({ status: 'success', env: { '***': 1 } });
});

test('a secret is masked in base64, wherever in the text it starts', async () => {
  const { record } = await execute({
    variables: { pw: { secret: true } },
    inputs: { pw: 'correct horse' },
    steps: [script('return { headers: ["", "a:", "abc:"].map((user) => btoa(user + pw)) }')],
  });
  expect(record.env.headers).toEqual(['***==', 'YTpj***', 'YWJjOmNv***c2U=']);
});

test('a parser cannot make a success of a run that reached its visit cap', async () => {
  const steps = [say('a', { id: 'a', jumps: [{ if: 'true', to_id: 'a' }] })];
  const { record } = await execute({ steps, max_step_visits: 3, output: 'return { success: true }' });
  expect(outcomeOfRun(record)).toEqual({
    verdict: 'failure',
    message: expect.stringContaining('max_step_visits'),
  });
});
