import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execute, say, script, workbench, writeTemporary } from './testing/sequence.ts';

const sayWith = (more, step = {}) => ({ tool_name: 'say', arguments: { text: 'b', ...more }, ...step });
const nested = (args) => ({ tool_name: 'execute_sequence', arguments: args });
const inFile = (document) => ({ url: writeTemporary('f.json', document) });

/** The message of a sequence that must be refused with no step run. */
async function refusalOf(args) {
  const bench = workbench();
  const message = await bench.execute(args).then(
    () => 'It ran',
    (error) => error.message,
  );
  expect(bench.said).toEqual([]);
  return message;
}

test('a file with a slip, or an argument that would steer a step, is refused with each line', async () => {
  const file = writeTemporary(
    'f.yml',
    `stop_on_eror: false
author: me
variables:
  token: { default: x, secrt: true }
steps:
  - { tool_name: say, arguments: { text: a } }
  - tool_name: run_command
    arguments:
      run: touch ran
      cwd: elsewhere
      timeoutMs: 5
      capture_output: true
    If: false
    dry_run: true
    failOnError: true
`,
  );
  expect((await refusalOf({ url: file })).replaceAll(`${file}:`, '').split('\n')).toEqual([
    '1:1: There is no key "stop_on_eror". Did you mean "stop_on_error"?',
    '2:1: warning: The key "author" is ignored.',
    '4:24: There is no key "secrt". Did you mean "secret"?',
    expect.stringMatching(/^10:7: run_command has no argument "cwd"\. It takes .*working_directory/),
    '11:7: run_command has no argument "timeoutMs". Did you mean "timeout_ms"?',
    '12:7: warning: run_command has no argument "capture_output", so it was ignored.',
    '13:5: There is no key "If". Did you mean "if"?',
    '14:5: There is no key "dry_run". Only "if" decides whether this runs.',
    '15:5: There is no key "failOnError". Did you mean "fail_on_error"?',
  ]);
});

describe("the made-up keys of Terminator's own examples", () => {
  const document = {
    workflow_name: 'a',
    workflow_description: 'b',
    enable_parallel_execution: true,
    execution_strategy: 'mixed',
    global_max_parallel: 3,
    steps: [
      say('a', { condition: '${{steps.x.y}}', timeout_ms: 5, outputs: {}, depends_on: ['x'] }),
      sayWith(
        { include_invisible: false },
        { parallelizable: true, parallel_group_id: 'g', max_parallel: 1 },
      ),
      { group_name: 'g', when: "${{ variables.mode }} == 'Local'", repeat: 2, steps: [say('c')] },
    ],
  };

  test.each([
    ['in a file', () => inFile(document)],
    ['in a file that a client has sent whole', () => ({ workflow_id: 'f-1', ...document })],
    ['in a sequence inside a file', () => inFile({ steps: [nested(document)] })],
    ['in a file that a call runs as a step', () => ({ steps: [nested(inFile(document))] })],
  ])('only warn, once each, %s', async (_, argsOf) => {
    const { record, said, events } = await execute(argsOf());
    expect([record.status, said]).toEqual(['success', ['a', 'b', 'c']]);
    const warnings = events.filter(({ type }) => type === 'warning').map(({ message }) => message);
    expect(warnings).toHaveLength(15);
    expect(warnings.filter((message) => message.includes('include_invisible'))).toHaveLength(1);
  });
});

test.each([
  [{ steps: [say('a'), sayWith({ gently: true })] }, 'steps[1].arguments.gently: say has no argument'],
  [{ steps: [say('a'), say('b', { when: 'false' })] }, 'steps[1].when: There is no key "when".'],
  [{ steps: [say('a')], stop_on_eror: false }, 'Did you mean "stop_on_error"?'],
  [{ steps: [say('a')], gently: true }, 'There is no key "gently".'],
  [{ steps: [say('a'), nested({ steps: [sayWith({ gently: true })] })] }, 'say has no argument "gently"'],
  [{ steps: [say('a'), sayWith({ index: 2 })], workflow_id: 'f-1' }, 'say has no argument "index"'],
])('steps given in a call are judged as calls are: %j', async (args, message) => {
  expect(await refusalOf(args)).toContain(message);
});

test("a call's own arguments are no part of the file that it names", async () => {
  expect(await refusalOf({ ...inFile({ steps: [say('a')] }), gently: true })).toContain(
    'execute_sequence has no argument "gently"',
  );
});

test.each([
  [{ url: 'other.yml', dry_run: true }],
  [{ steps: [say('b')], dry_run: '${{ rehearse }}' }],
  [{ steps: '${{ later }}', dry_run: true }],
])('what a nested sequence would refuse is found before the first step: %j', async (args) => {
  expect(await refusalOf(inFile({ steps: [say('a'), nested(args)] }))).toMatch(/f\.json:1:\d+: .*"dry_run"/);
});

test('so is a slip in a file that a nested file runs', async () => {
  const { url } = inFile({ steps: [say('a'), nested({ url: 'middle.json' })] });
  const steps = [nested({ url: 'f.json' }), nested({ url: 'file://inner.yml' })];
  writeFileSync(join(dirname(url), 'middle.json'), JSON.stringify({ steps }));
  writeFileSync(
    join(dirname(url), 'inner.yml'),
    'steps:\n  - tool_name: say\n    arguments: { text: b, cuont: 1 }',
  );
  expect(await refusalOf({ url })).toMatch(/^.*inner\.yml:3:27: say has no argument "cuont".* "count"\?$/);
});

test('a nested file that an earlier step writes is judged when its turn comes', async () => {
  const folder = dirname(writeTemporary('empty', ''));
  const [file_path, marker] = [join(folder, 'made.json'), join(folder, 'ran')];
  const write = script(`require('fs').writeFileSync(${JSON.stringify(marker)}, '')`);
  const content = JSON.stringify({ steps: [write, sayWith({ nth: 2 })] });
  const { record } = await execute({
    steps: [
      { tool_name: 'export_workflow_sequence', arguments: { file_path, content } },
      nested({ url: file_path }),
    ],
  });
  expect([record.failure.error, existsSync(marker)]).toEqual([expect.stringContaining('"nth"'), false]);
});

test('what only warned when it was checked does not fail when it runs', async () => {
  const steps = [sayWith({ gently: '${{ nothing }}' }), nested({ steps: '${{ later }}', author: 'me' })];
  const { record, said } = await execute(inFile({ inputs: { later: [sayWith({ gently: 1 })] }, steps }));
  expect([record.status, said]).toEqual(['success', ['b', 'b']]);
});

test('a read only warns, wherever it is written', async () => {
  const steps = [{ tool_name: 'fail', arguments: { times: 0, delivred: true, index: 1 } }];
  for (const args of [{ steps }, inFile({ steps })]) {
    const { record } = await execute(args);
    expect([record.status, record.warnings.length]).toEqual(['success', 2]);
  }
});
