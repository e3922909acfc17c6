import { packageVersion } from '@terminator-kit/core';
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  eventually,
  runBin,
  start,
  startBin,
  startHttpAgent,
  startMcp,
  succeeded,
  temporaryHome,
} from '../support/index.ts';

const AGENT = 'terminator-mcp-agent';
const message = (name, args) => ({
  jsonrpc: '2.0',
  id: 1,
  method: 'tools/call',
  params: { name, arguments: args },
});
const contentsOf = (folder) => readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));

const started = [];
afterEach(() => Promise.all(started.splice(0).map((each) => (each.stop ?? each.close)())));
const kept = (each) => (started.push(each), each);

test('prints its version, and exits 2 on bad usage', async () => {
  expect(await succeeded(runBin(AGENT, ['-V']))).toBe(`${AGENT} ${packageVersion()}\n`);
  expect(await runBin(AGENT, ['--port', 'http'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('whole number'),
  });
});

test('a port without an HTTP transport earns a warning', async () => {
  expect((await runBin(AGENT, ['-p', '3000'])).stderr).toContain('Add --transport http');
});

test('stdout carries only protocol, and the server ends with its input', async () => {
  const input = `${JSON.stringify(message('delay', { delay_ms: '1' }))}\n`;
  const { code, stdout, stderr } = await runBin(AGENT, ['--start', '--enforce-single-instance'], { input });
  expect(JSON.parse(JSON.parse(stdout).result.content[0].text).status).toBe('success');
  expect([code, stderr]).toEqual([0, expect.stringContaining(`version ${packageVersion()}`)]);
});

test('--watch-pid ends the server with that process', async () => {
  const owner = kept(start('sleep', ['100']));
  const agent = kept(startBin(AGENT, ['--watch-pid', String(owner.child.pid)], { input: null }));
  await agent.printed(/version/);
  await owner.stop();
  await agent.printed(/has ended/);
  expect((await agent.finished).code).toBe(0);
});

test('--read-only offers only reading tools, in a sequence too', async () => {
  const home = temporaryHome();
  const mcp = kept(await startMcp({ args: ['--read-only'], env: home.env }));
  const { tools } = await mcp.client.listTools();
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
  const touch = { run: `touch ${home.path}/touched` };
  await expect(mcp.attempt('run_command', touch)).rejects.toMatchObject({
    code: -32602,
    message: expect.stringContaining('read-only'),
  });
  expect(mcp.client.getInstructions()).toContain('read-only');
  const steps = [{ tool_name: 'delay', arguments: { delay_ms: 1 } }];
  expect((await mcp.call('execute_sequence', { steps })).status).toBe('success');
  for (const args of [
    { steps: [{ tool_name: 'run_command', arguments: touch }] },
    { steps, output: 'return 1' },
  ]) {
    expect(await mcp.attempt('execute_sequence', args)).toMatchObject({
      isError: true,
      text: expect.stringContaining('read-only'),
    });
  }
  expect(existsSync(join(home.path, 'touched'))).toBe(false);
});

test('arguments may come as text; an unknown one fails an action, and earns a warning in any reply to a read', async () => {
  const home = temporaryHome();
  const mcp = kept(await startMcp({ env: home.env }));
  const steps = JSON.stringify([{ tool_name: 'delay', arguments: { delay_ms: '1' } }]);
  const sequence = { steps, stop_on_error: 'False', timeout_ms: '60000' };
  expect(await mcp.call('execute_sequence', sequence)).toMatchObject({
    status: 'success',
    executed_tools: 1,
  });
  const path = join(home.path, 'a');
  for (const [tool, args, meant] of [
    ['execute_sequence', { ...sequence, stop_on_eror: true }, 'stop_on_error'],
    ['write_file', { path, content: 7, working_directry: '.' }, 'working_directory'],
  ]) {
    expect(await mcp.attempt(tool, args)).toMatchObject({
      isError: true,
      json: { error_type: 'InvalidArgument', message: expect.stringContaining(`Did you mean "${meant}"?`) },
    });
  }
  expect(existsSync(path)).toBe(false);
  await mcp.call('write_file', { path, content: 7, toolCallId: 'added by the client' });
  expect(readFileSync(path, 'utf8')).toBe('7');
  expect((await mcp.call('delay', { delay_ms: 1, delay_mss: 2 })).warnings).toEqual([
    expect.stringContaining('Did you mean "delay_ms"?'),
  ]);
  expect(await mcp.call('read_file', { path, working_directry: '.' })).toContain(
    'Did you mean "working_directory"?',
  );
  const failed = await mcp.attempt('read_file', { path: 'a', working_directry: home.path });
  expect([failed.isError, failed.json.hint]).toEqual([
    true,
    expect.stringContaining('Did you mean "working_directory"?'),
  ]);
});

test('logs and records say what ran and failed, without what was passed', async () => {
  const home = temporaryHome();
  const [logs, records] = ['terminator/logs', 'mediar/executions'].map((name) =>
    join(home.path, '.local/share', name),
  );
  mkdirSync(records, { recursive: true });
  const [expired, foreign] = ['20200101_000000_call_delay_0a.json', 'notes.json'].map((name) =>
    join(records, name),
  );
  for (const path of [expired, foreign]) {
    writeFileSync(path, '{}');
    utimesSync(path, 1, 1);
  }
  const mcp = kept(await startMcp({ env: home.env }));
  await mcp.attempt('run_command', { engine: 'node', run: 'throw new Error("hunter2")' });
  const failing = { tool_name: 'run_command', arguments: { engine: 'node', run: 'throw 1' } };
  await mcp.call('execute_sequence', {
    steps: [{ ...failing, fallback_id: 'again' }],
    troubleshooting: [{ ...failing, id: 'again' }],
  });
  await eventually(() => !existsSync(expired));
  await mcp.close();

  expect(readdirSync(logs)).toEqual([expect.stringMatching(/^terminator-mcp-agent\.log\.\d{4}-/)]);
  const [log] = contentsOf(logs);
  for (const words of ['fallback_id="again"', 'critical_error_occurred=true']) expect(log).toContain(words);
  expect(log.match(/EVAL_ERROR/g)).toHaveLength(3);
  expect(existsSync(foreign)).toBe(true);
  expect(log + contentsOf(records).join()).not.toContain('hunter2');
  const record = readdirSync(records).find((name) => name.includes('_call_run_command'));
  const sample = JSON.parse(
    readFileSync(new URL('fixtures/execution-record-v1.json', import.meta.url), 'utf8'),
  );
  expect(JSON.parse(readFileSync(join(records, record), 'utf8'))).toEqual({
    ...sample,
    timestamp: expect.any(String),
    duration_ms: expect.any(Number),
  });
});

test('the environment moves the log, quiets it, and turns records off', async () => {
  const home = temporaryHome({
    LOG_LEVEL: 'WARN',
    TERMINATOR_DISABLE_EXECUTION_LOGS: 'true',
    TERMINATOR_LOG_DIR: 'my logs',
  });
  const input = `${JSON.stringify(message('delay', {}))}\n`;
  const { stderr } = await runBin(AGENT, [], { env: home.env, input });
  expect(stderr).toMatch(/^\S+ WARN \[1\] delay status="failed" error_type="InvalidArgument".*\n$/);
  expect([readdirSync(home.path), contentsOf(join(home.path, 'my logs'))]).toEqual([['my logs'], [stderr]]);
});

test('over HTTP it is ready on a private display, and SIGTERM lets a running call finish', async () => {
  const agent = kept(await startHttpAgent({ args: ['--auth-token', 'sesame'] }));
  const ready = await fetch(`${agent.url}/ready`);
  expect([ready.status, await ready.json()]).toMatchObject([
    200,
    { status: 'ready', platform: 'linux', automation: { api_available: true, can_enumerate_elements: true } },
  ]);
  const reply = fetch(`${agent.url}/mcp`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      authorization: 'Bearer sesame',
    },
    body: JSON.stringify(
      message('run_command', { run: 'until [ -e go ]; do sleep 0.05; done; echo finished' }),
    ),
  });
  await eventually(async () => (await agent.status()).busy);
  agent.child.kill('SIGTERM');
  await agent.printed(/Draining/);
  writeFileSync(join(agent.home.path, 'go'), '');
  expect(await (await reply).text()).toMatch(/stdout\\":\\"finished/);
  const { code, stderr } = await agent.finished;
  expect([code, stderr.includes('sesame')]).toEqual([0, false]);
});

test('x-workflow-dir is read as UTF-8 and must exist, and commands do not inherit the token', async () => {
  const agent = kept(await startHttpAgent({ env: { MCP_AUTH_TOKEN: 'sesame' } }));
  const folder = join(agent.home.path, 'dé 日');
  const post = (name, args) =>
    fetch(`${agent.url}/mcp`, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        authorization: 'Bearer sesame',
        'x-workflow-dir': Buffer.from(folder).toString('latin1'),
      },
      body: JSON.stringify(message(name, args)),
    }).then(async (reply) => `${reply.status} ${await reply.text()}`);
  const write = () => post('write_file', { path: 'a.txt', content: 'here' });
  expect(await write()).toMatch(/^400 .*dé 日, which does not exist/);
  mkdirSync(folder);
  await write();
  expect(contentsOf(folder)).toEqual(['here']);
  const environment = await post('run_command', { run: 'env' });
  expect([environment.includes('HOME='), environment.includes('sesame')]).toEqual([true, false]);
});

test('it will not listen beyond loopback without a token', async () => {
  const { code, stderr } = await runBin(AGENT, ['-t', 'http', '--host', '0.0.0.0', '-p', '0']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('--no-auth')]);
});
