import { once } from 'node:events';
import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { eventually, runBin, startBin, startHttpAgent, temporaryHome } from '../support/index.ts';

const shell = (text, more = {}) => ({
  tool_name: 'run_command',
  arguments: { run: text, fail_on_error: true },
  ...more,
});

/** A home that holds flow.json, and the given other files. */
function project(flow, files = {}) {
  const { path, env } = temporaryHome();
  const write = (name, text) => writeFileSync(join(path, name), text);
  for (const [name, text] of Object.entries({ 'flow.json': JSON.stringify(flow, null, 2), ...files }))
    write(name, text);
  return {
    path,
    write,
    read: (name) => (existsSync(join(path, name)) ? readFileSync(join(path, name), 'utf8') : ''),
    run: (...args) => runBin('terminator', ['mcp', 'run', 'flow.json', ...args], { env }),
    start: (...args) => startBin('terminator', ['mcp', 'run', 'flow.json', ...args], { env }),
  };
}

test('a good run shows its steps, exits 0, and keeps a log without its secrets', async () => {
  const steps = [shell('echo {{token}} > got; echo {{token}}', { name: 'Write it', id: 'write' })];
  const flow = project(
    { variables: { token: { secret: true } }, steps },
    { 'in.json': '\uFEFF{"token": "s3cr3t"}' },
  );
  const { code, stdout, stderr } = await flow.run('--inputs', '@in.json', '--verbose');
  expect([code, stderr, flow.read('got')]).toEqual([0, '', 's3cr3t\n']);
  expect(stdout).toMatch(
    /^\[1\/1\] Write it \(run_command\)\n {2}ok in \d+ ms\n[^]*"results"[^]*\nSUCCESS: /,
  );
  const logs = globSync('.local/share/mediar/workflows/*/logs/*', { cwd: flow.path }).sort();
  expect(logs).toEqual([
    expect.stringMatching(/latest\.txt$/),
    expect.stringMatching(/run_\d{8}_\d{6}\.txt$/),
  ]);
  expect(logs.map(flow.read)).toEqual([stdout, stdout]);
  expect(stdout + flow.read('.mediar/workflows/flow/state.json')).not.toContain('s3cr3t');
});

test('a failure names its place, and is not run again because it says 500 or timeout', async () => {
  const flow = project({
    steps: [shell('echo x >> ran; echo 500 timeout >&2; exit 1'), shell('echo y >> ran')],
  });
  const { code, stdout, stderr } = await flow.run('--json', '--no-log');
  expect([code, JSON.parse(stdout).status, flow.read('ran')]).toEqual([1, 'failed', 'x\n']);
  expect(stderr).toMatch(/FAILURE: .*500 timeout\nFailed step: run_command at flow\.json:3:5/);
  expect(existsSync(join(flow.path, '.local'))).toBe(false);
  expect((await flow.run('--continue-on-error')).code).toBe(1);
  expect(flow.read('ran')).toBe('x\nx\ny\n');
});

test("the parser's verdict sets the exit code", async () => {
  const { code, stdout } = await project({
    steps: [shell('true')],
    output: 'return { skipped: true, message: "Holiday" }',
  }).run();
  expect([code, stdout]).toEqual([1, expect.stringContaining('SKIPPED: Holiday')]);
});

test('--dry-run checks selectors and required inputs, and starts neither a display nor a schedule', async () => {
  const click = { tool_name: 'click_element', arguments: { selector: '{{selectors.ok}}' } };
  const flow = project({
    cron: '0 9 * * *',
    timezone: 'Asia/Tokyo',
    variables: { n: {} },
    selectors: { ok: 'role:Button' },
    steps: [click],
  });
  expect(await flow.run('--dry-run', '--inputs', '{"n": 1}')).toMatchObject({
    code: 0,
    stderr: '',
    stdout: expect.stringMatching(/steps: 1\n {2}variables: 1\n {2}selectors: 1\n {2}next run: .*T00:00:00/),
  });
  flow.write('flow.json', flow.read('flow.json').replace('role:Button', '(role:Button'));
  const { code, stderr } = await flow.run('--dry-run');
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/^flow\.json:5:10: .*"n" is required.*\nflow\.json:14:21: click_element: /),
  ]);
});

test('a killed run resumes from a step, under either spelling of the flags', async () => {
  const steps = [
    shell('printf kept', { id: 'a' }),
    shell('test -e go || { touch go; kill -9 $PPID; }', { id: 'b' }),
    shell('echo {{a_result.stdout}} >> out', { id: 'c' }),
    shell('echo past >> out'),
  ];
  const flow = project({ steps });
  expect((await flow.run()).signal).toBe('SIGKILL');
  expect((await flow.run('--start-from', 'b', '--end-at', 'c', '--follow-fallback')).code).toBe(0);
  expect(
    (await flow.run('--start-from-step', 'c', '--end-at-step', 'c', '--execute-jumps-at-end', 'false')).code,
  ).toBe(0);
  expect(flow.read('out')).toBe('kept\nkept\n');
});

test.each(['SIGINT', 'SIGKILL'])('%s leaves no script running', async (signal) => {
  const loop = 'require("fs").writeFileSync("pid", String(process.pid)); for (;;);';
  const flow = project({ steps: [{ tool_name: 'run_command', arguments: { engine: 'js', run: loop } }] });
  const running = flow.start();
  const pid = await eventually(() => flow.read('pid') || undefined);
  running.child.kill(signal);
  const { code, stdout } = await running.finished;
  if (signal === 'SIGINT') expect([code, stdout]).toEqual([1, expect.stringContaining('Status: cancelled')]);
  await eventually(() => !existsSync(`/proc/${pid}/cwd`));
});

test('Ctrl+C runs the clean-up steps, and a second one does not wait for them', async () => {
  const waits = (file, more?) => shell(`echo begun > ${file}; sleep 100`, more);
  const flow = project({
    steps: [waits('main'), shell('echo no > skipped'), waits('clean', { if: 'always()' })],
  });
  const running = flow.start();
  await eventually(() => flow.read('main') || undefined);
  running.child.kill('SIGINT');
  await eventually(() => flow.read('clean') || undefined);
  await eventually(() => running.child.exitCode !== null || void running.child.kill('SIGINT'));
  expect([(await running.finished).code, flow.read('skipped')]).toEqual([1, '']);
});

test("a batch's conditions are checked against its columns before the first row", async () => {
  const rows = { 'rows.jsonl': '{"n": 1, "urgent": true}\n{"n": 2}\n' };
  const flowIf = (condition) => project({ steps: [shell('echo {{n}} >> out', { if: condition })] }, rows);
  const [slip, right] = [flowIf('!urgnet'), flowIf('!urgent')];
  expect((await slip.run('--each', 'rows.jsonl')).stderr).toContain('Did you mean "urgent"?');
  expect([(await right.run('--each', 'rows.jsonl')).code, right.read('out'), slip.read('out')]).toEqual([
    0,
    '2\n',
    '',
  ]);
});

test('SIGKILL leaves no shell command running', async () => {
  const flow = project({ steps: [shell('sleep 100 & echo $! > pid; wait')] });
  const running = flow.start();
  const pid = await eventually(() => flow.read('pid').trim() || undefined);
  running.child.kill('SIGKILL');
  expect((await running.finished).signal).toBe('SIGKILL');
  await eventually(() => !existsSync(`/proc/${pid}/cwd`));
});

test('a row whose troubleshooting never goes back is not counted as entered', async () => {
  const flow = project(
    {
      steps: [
        shell('exit 1', { fallback_id: 'fix' }),
        shell('echo {{n}} >> out'),
        shell('echo tidy >> out', { if: 'always()' }),
      ],
      troubleshooting: [shell('true', { id: 'fix' })],
    },
    { 'rows.csv': 'n,note\n1,x\n' },
  );
  const { code, stderr } = await flow.run('--each', 'rows.csv');
  expect([code, flow.read('out'), stderr]).toEqual([
    1,
    'tidy\n',
    expect.stringContaining('Nothing uses these columns: note'),
  ]);
  expect(JSON.parse(flow.read('rows.flow.results.jsonl'))).toMatchObject({
    status: 'failed',
    message: expect.stringContaining('Troubleshooting did not jump back'),
  });
});

test('a schedule outlives failed runs, never overlaps them, and ends on Ctrl+C', async () => {
  const flow = project({
    on: { schedule: [{ cron: '* * * * * *' }] },
    steps: [shell('printf "(" >> out; sleep 1.2; printf ")" >> out; exit 1')],
  });
  const running = flow.start();
  await running.printed(/FAILURE[^]*FAILURE/);
  running.child.kill('SIGINT');
  expect([(await running.finished).code, flow.read('out')]).toEqual([
    0,
    expect.stringMatching(/^(\(\))+\(?$/),
  ]);
  expect((await flow.run('--once', '--timeout', '50')).stdout).toContain(
    'FAILURE: The sequence timed out after 50 ms',
  );
});

test('--each goes on past a failed row, and runs it again only when told to', async () => {
  const steps = [shell('test {{n}} != 2 -o -e fixed && echo {{n}} >> out')];
  const flow = project(
    { variables: { pin: { secret: true } }, steps },
    { 'rows.csv': 'n,pin\n1,s3cr3t\n2,s3cr3t\n1,s3cr3t\n' },
  );
  const { code, stdout } = await flow.run('--each', 'rows.csv', '--json');
  expect([code, JSON.parse(stdout).counts]).toEqual([1, expect.objectContaining({ success: 2, failed: 1 })]);
  flow.write('fixed', '');
  expect([(await flow.run('--each', 'rows.csv')).code, flow.read('out')]).toEqual([1, '1\n1\n']);
  expect([(await flow.run('--each', 'rows.csv', '--retry-failed')).code, flow.read('out')]).toEqual([
    0,
    '1\n1\n2\n',
  ]);
  const results = flow.read('rows.flow.results.jsonl');
  expect(
    results
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).inputs),
  ).toEqual([{ n: '1' }, { n: '2' }, { n: '1' }]);
});

test('a gist page is read from its raw address', async () => {
  const server = createServer((request, response) =>
    response.end(request.url === '/me/1/raw' ? JSON.stringify({ steps: [shell('true')] }) : '<html>'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { code } = await runBin('terminator', [
    'mcp',
    'run',
    `http://127.0.0.1:${server.address().port}/me/1#file`,
    '--input-type',
    'gist',
  ]);
  server.close();
  expect(code).toBe(0);
});

test.each([
  [['mcp', 'exec', 'run_command', '{"run": "echo hi"}'], 0, '"stdout": "hi\\n"'],
  [
    ['mcp', 'exec', 'run_command', '{"run": "exit 1", "fail_on_error": true}', '--json'],
    1,
    '"error_type":"ScriptFailed"',
  ],
  [['mcp', 'exec', 'delay', '{delay_ms: 1}'], 2, 'cannot read the argument as a JSON object'],
  [['mcp', 'exec', 'dleay'], 1, 'Did you mean "delay"?'],
  [['mcp', 'run', 'a.yml', '--each', 'a.csv', '--end-at', 'a'], 2, 'would count as done'],
  [['mcp', 'run', 'a.yml', '--inputs', '{"card": 12345678901234567891}'], 2, '"card" has more digits'],
  [['mcp', 'run'], 2, 'missing required argument'],
  [['mcp', 'run', 'absent.yml'], 1, 'absent.yml does not exist'],
  [['mcp', 'run', '.'], 1, 'holds no workflow'],
  [['init', '.', '--use-bun'], 1, 'exists'],
])('terminator %j exits %i', async (args, expected, text) => {
  const { code, stdout, stderr } = await runBin('terminator', args);
  expect([code, stdout + stderr]).toEqual([expected, expect.stringContaining(text)]);
});

test.each([
  [{ status: 'executed_without_error', parsed_output: { success: true, message: 'ok', data: [1] } }, 0, 100],
  [{ status: 'success' }, 0, 85],
  [{ status: 'fine', output: { success: 'yes', message: 'ok' } }, 1, 55],
])('mcp validate judges %j', async (result, expected, score) => {
  const { code, stdout } = await runBin('terminator', ['mcp', 'validate', '-', '--score'], {
    input: JSON.stringify(result),
  });
  expect([code, stdout]).toEqual([expected, expect.stringContaining(`Score: ${score}/100`)]);
});

test('a file that is sent to a server keeps its range flags', async () => {
  const agent = await startHttpAgent();
  const flow = project({
    steps: ['a', 'b', 'c'].map((id) => ({ id, tool_name: 'delay', arguments: { delay_ms: 0 } })),
  });
  const running = flow.run('--url', agent.url, '--start-from', 'b', '--end-at', 'b', '--json');
  const { stdout } = await running.finally(agent.stop);
  expect(JSON.parse(stdout).results.map(({ step_id }) => step_id)).toEqual(['b']);
});
