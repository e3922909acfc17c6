import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execute, fail, say, script, workbench, writeTemporary } from './testing/sequence.ts';

const yaml =
  'inputs: { a: file, b: file }\nsteps:\n  - tool_name: say\n    arguments:\n      text: "{{a}} {{b}} é"\n';
const json = JSON.stringify({ inputs: { a: 'file', b: 'file' }, steps: [say('{{a}} {{b}} é')] }, null, '\t');

test.each([
  ['YAML', yaml],
  ['CRLF and a BOM', `\uFEFF${yaml.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\uFEFF${json}`, 'utf16le')],
  ['JSON with comments', `// mine\n${json.replace('"steps"', '/* here: */ "steps"')}`],
  ['the wrapper', `name: x\ntool_name: execute_sequence\narguments:\n${yaml.replace(/^/gm, '  ')}`],
])('reads %s, and merges inputs by key', async (_form, content) => {
  const { said, record } = await execute({
    url: `file://${writeTemporary('flow.yml', content)}`,
    inputs: { b: 'call' },
  });
  expect([said, record.warnings]).toEqual([['file call é'], undefined]);
});

test('reads over HTTP, and names a status that is an error', async () => {
  const server = createServer((request, response) =>
    response.writeHead(request.url === '/flow' ? 200 : 404).end(yaml),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  try {
    expect((await execute({ url: `${origin}/flow` })).said).toEqual(['file file é']);
    await expect(execute({ url: `${origin}/gone` })).rejects.toThrow('HTTP 404');
  } finally {
    server.close().closeAllConnections();
  }
});

test("the file's settings stand unless the call overrides them", async () => {
  const url = pathToFileURL(
    writeTemporary('f.json', { stop_on_error: false, verbosity: 'verbose', steps: [fail(), say('a')] }),
  ).href;
  const { said, record } = await execute({ url });
  expect([said, record.results[1].server_logs]).toEqual([['fail', 'a'], []]);
  expect(record.failure).toMatchObject({ file: expect.stringContaining('f.json'), line: 1 });
  expect((await execute({ url, stop_on_error: true })).said).toEqual(['fail']);
});

test('a bad file gets every problem at once, and runs nothing', async () => {
  const file = writeTemporary(
    'bad.yml',
    `variables:
  who: { type: String }
selectors: { save: x }
steps:
  - { tool_name: say, text: fine, id: first }
  - tool_name: sya
  - tool_name: say
    arguments: { text: '\${{ selectors.sav }}', count: many }
    if: a = 1
    fallback_id: frist
    retrys: 2
    delay: soon
  - { tool_name: say, arguments: { text: x, count: '{{later}}' } }
  - name: nothing
cron: every day
`,
  );
  const { execute, said } = workbench();
  const error = await execute({ url: file }).catch((thrown) => thrown);
  expect(error.message.replaceAll(`${file}:`, '').split('\n')).toEqual([
    '2:8: The variable "who" is required. Give it as an input.',
    '5:23: warning: "text" was moved into "arguments", where it belongs.',
    '6:16: There is no tool "sya". Did you mean "say"?',
    '8:24: There is no selector named "sav". Did you mean "save"?',
    '8:55: say: "count" must be integer',
    '9:9: Cannot read the condition: Unexpected "="; compare with == (at character 3)',
    '10:18: No step has the id "frist". Did you mean "first"?',
    '11:5: warning: The key "retrys" is ignored. Did you mean "retries"?',
    '12:12: "soon" is not a duration such as 500ms, 1.5s, 2m or 1h.',
    '14:5: A step needs either "tool_name", or "group_name" with "steps".',
    expect.stringContaining('15:7: Cannot use the schedule'),
  ]);
  expect([error.data.error_type, said]).toEqual(['invalid_step', []]);
});

test.each([
  [{}, 'needs "steps"'],
  [{ steps: [say('a', { id: 'a' })], start_from_step: 'zzzzz' }, 'The ids are: a.'],
  [{ steps: [say('a', { jumps: [{ if: 'true', to_id: 'gone' }] })] }, 'steps[0].jumps[0].to_id: No step'],
  [
    { steps: [{ tool_name: 'execute_sequence', arguments: { steps: [{ tool_name: 'no' }] } }] },
    'steps[0].arguments.steps[0]',
  ],
  [{ steps: [say('a')], output_parser: { fieldsToExtract: {} } }, 'declarative parser was removed'],
  [{ steps: [say('a')], output: { run: '1', javascript_code: '2' } }, 'exactly one'],
  [{ steps: [script({ Enter: null })] }, 'starts with { in quotes'],
  [{ url: 'file:///flow/terminator.ts' }, '/flow/terminator.ts does not exist'],
])('refuses %j', (args, message) => expect(execute(args)).rejects.toThrow(message));

test('a sequence that contains itself is refused', async () => {
  await expect(execute({ url: writeTemporary('a.yml', 'steps: &s\n  - steps: *s') })).rejects.toThrow(
    'nests deeper',
  );
  const url = writeTemporary('self.json', {
    steps: [{ tool_name: 'execute_sequence', arguments: { url: 'file://self.json' } }],
  });
  expect((await execute({ url })).record.failure.error).toContain('may nest 16 deep');
});

test.each([
  [{ type: 'number' }, '5', 'must be of type number, not string'],
  [{ type: 'enum', options: ['a'] }, 'b', 'must be one of a'],
  [{ regex: '^\\d+$' }, '1x', 'must match'],
  [{ type: 'array', item_schema: { type: 'boolean' } }, [true, 1], '"v[1]" must be of type boolean'],
  [{ type: 'object', properties: { p: {} } }, {}, '"v.p" is required'],
  [{ type: 'object', value_schema: { type: 'string' } }, { k: 1 }, '"v.k" must be of type string'],
  [{ from_env: 'NOT_SET_ANYWHERE' }, null, 'Set NOT_SET_ANYWHERE'],
])('the variable %j refuses %j', (v, value, message) =>
  expect(execute({ steps: [say('a')], variables: { v }, inputs: { v: value } })).rejects.toThrow(message),
);

test('values come from inputs, then the environment, then defaults', async () => {
  process.env.SEQUENCE_TEST_PORT = '8080';
  const variables = {
    a: { default: 1 },
    b: { default: 2 },
    port: { type: 'number', from_env: 'SEQUENCE_TEST_PORT' },
  };
  const steps = [say(['{{a}}', '{{inputs.a}}', '{{variables.b}}', '{{env.b}}', '{{port}}', '{{extra}}'])];
  expect((await execute({ steps, variables, inputs: { b: 3, extra: 4 } })).said).toEqual([
    [1, 1, 3, 3, 8080, 4],
  ]);
});

test('a number that is wanted as text keeps its spelling', async () => {
  const url = writeTemporary(
    'numbers.yml',
    `inputs: { zip: 01234, size: 7 }
steps:
  - tool_name: run_command
    arguments: { run: 'echo $A $B \${{ zip }}', env: { A: 10.50, B: 12345678901234567890 }, timeout_ms: 0x7fff }`,
  );
  const { record } = await execute({ url });
  expect([record.env.stdout, record.warnings]).toEqual(['10.50 12345678901234567890 01234\n', undefined]);
});

test('an input that looks like a slip for a variable with a default earns a warning', async () => {
  const { record } = await execute({
    variables: { amount: { default: 1 } },
    inputs: { amuont: 2, other: 3 },
    steps: [say('a')],
  });
  expect(record.warnings).toEqual([expect.stringContaining('"amuont", and "amount" takes its default')]);
});

test('a null input is null, unless its variable has a default', async () => {
  const steps = [say(['{{n}}', '{{d}}'], { if: 'n == null' })];
  const { said } = await execute({ steps, variables: { d: { default: 1 } }, inputs: { n: null, d: null } });
  expect(said).toEqual([[null, 1]]);
});

test('read-only mode allows neither input nor code', async () => {
  const readOnly = (args) => execute(args, { readOnly: true });
  await expect(readOnly({ steps: [{ group_name: 'g', steps: [say('a')] }] })).rejects.toThrow('read-only');
  await expect(readOnly({ steps: [{ tool_name: 'miss' }], output: 'return 1' })).rejects.toThrow('read-only');
  expect((await readOnly({ steps: [{ tool_name: 'miss' }] })).record.status).toBe('success');
});

test('the file tools edit, read and list sequences', async () => {
  const { call } = workbench();
  const file_path = writeTemporary('flow.yml', '');
  writeFileSync(file_path, 'name: old');
  await call('export_workflow_sequence', { file_path, content: 'steps: []' });
  await call('export_workflow_sequence', {
    file_path,
    content: '$&new',
    find_pattern: 'o(l)d',
    use_regex: true,
  });
  await expect(
    call('export_workflow_sequence', { file_path, content: '', find_pattern: 'x' }),
  ).rejects.toThrow('does not occur');
  expect(readFileSync(file_path, 'utf8')).toBe('name: $&new\nsteps: []');
  expect((await call('import_workflow_sequence', { file_path })).workflow).toEqual({
    name: '$&new',
    steps: [],
  });
  expect((await call('import_workflow_sequence', { folder_path: dirname(file_path) })).count).toBe(1);
});
