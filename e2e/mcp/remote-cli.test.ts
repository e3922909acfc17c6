import { entryPath } from '@terminator-kit/core';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, runBin, startBin, startHttpAgent, succeeded, temporaryHome } from '../support/index.ts';

const token = { MCP_AUTH_TOKEN: 'sesame' };
const home = temporaryHome(token);
let agent;
beforeAll(async () => (agent = await startHttpAgent({ env: token })));
afterAll(() => agent.stop());

const cli = (args, env = home.env) => startBin('terminator', ['mcp', ...args], { env });
const exec = (tool, args, ...flags) =>
  cli(['exec', '--url', agent.url, '--json', ...flags, tool, JSON.stringify(args)]);
const busy = (server = agent) => eventually(async () => (await server.status()).busy);

test('a local file runs on the server, its steps are shown, and mcp events follows them', async () => {
  const events = cli(['events', '--url', `${agent.url}/mcp`]);
  try {
    await events.printed(/Following/);
    const steps = [
      { name: 'Leave a mark', tool_name: 'run_command', arguments: { run: 'echo {{word}} > mark' } },
    ];
    writeFileSync(join(home.path, 'flow.json'), JSON.stringify({ steps }));
    const { code, stdout, stderr } = await cli([
      'run',
      'flow.json',
      '--url',
      agent.url,
      '--inputs',
      '{"word":"here"}',
    ]).finished;
    expect([code, stdout + stderr]).toEqual([
      0,
      expect.stringMatching(/Leave a mark[^]*SUCCESS|SUCCESS[^]*Leave a mark/),
    ]);
    expect(readFileSync(join(agent.home.path, 'mark'), 'utf8')).toBe('here\n');
    await events.printed(/"type":"sequence","phase":"end".*\n/);
    const lines = events.output.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(new Set(lines.map(({ type }) => type))).toEqual(
      new Set(['sequence', 'sequence_step', 'sequence_progress']),
    );
    expect(new Set(lines.map(({ request_id }) => request_id)).size).toBe(1);
  } finally {
    expect((await events.stop()).code).toBe(0);
  }
});

test('a made-up argument writes nothing in a call, and only warns in a file sent to the server', async () => {
  const path = join(agent.home.path, 'made-up');
  const args = { path, content: 'a', gently: true };
  const refused = await exec('write_file', args).finished;
  expect([refused.code, refused.stdout + refused.stderr, existsSync(path)]).toEqual([
    1,
    expect.stringContaining('has no argument'),
    false,
  ]);
  const steps = [{ tool_name: 'write_file', arguments: args }];
  writeFileSync(join(home.path, 'made-up.json'), JSON.stringify({ target_app: 'none', steps }));
  const { code, stdout, stderr } = await cli(['run', 'made-up.json', '--url', agent.url]).finished;
  expect([code, stdout + stderr]).toEqual([0, expect.stringMatching(/"target_app"[^]*"gently"/)]);
  expect(readFileSync(path, 'utf8')).toBe('a');
});

test.each(['--url', '--command'])('%s fetches every page, and exits 1 when the tool fails', async (flag) => {
  const target =
    flag === '--url' ? agent.url : `"${process.execPath}" "${entryPath('terminator-mcp-agent')}"`;
  const call = (tool, args) =>
    runBin('terminator', ['mcp', 'exec', flag, target, '--json', tool, JSON.stringify(args)], {
      env: home.env,
    });
  const runs = join(home.path, `runs${flag}`);
  const { stdout } = JSON.parse(
    await succeeded(call('run_command', { run: `echo >> ${runs}; seq 3000`, max_chars: 1000 })),
  );
  expect(stdout.trim().split('\n').map(Number)).toEqual(
    Array.from({ length: 3000 }, (_, index) => index + 1),
  );
  expect(readFileSync(runs, 'utf8')).toBe('\n');
  for (const [tool, words] of [
    ['delay', 'is required'],
    ['dely', 'Did you mean'],
  ]) {
    const failed = await call(tool, {});
    expect([failed.code, failed.stdout + failed.stderr]).toEqual([1, expect.stringContaining(words)]);
  }
});

test('a busy server is tried again, and stop_execution gets through to it', async () => {
  const long = exec('delay', { delay_ms: 100_000 });
  await busy();
  expect(await exec('delay', { delay_ms: 1 }, '--no-retry').finished).toMatchObject({ code: 1 });
  const waiting = exec('delay', { delay_ms: 1 });
  await waiting.printed(/busy; trying again in 2 s/);
  await succeeded(exec('stop_execution', {}).finished);
  expect([(await long.finished).code, (await waiting.finished).code]).toEqual([1, 0]);
});

test('Ctrl+C stops the call on the server', async () => {
  const long = exec('delay', { delay_ms: 100_000 });
  await busy();
  long.child.kill('SIGINT');
  expect((await long.finished).code).not.toBe(0);
  await eventually(async () => (await agent.status()).activeRequests === 0, 20_000);
});

test('a variable that is set here, but read on the server, earns a warning', async () => {
  const variables = { word: { type: 'string', from_env: 'WORD', default: 'usual' } };
  const steps = [{ tool_name: 'delay', arguments: { delay_ms: 1 } }];
  writeFileSync(join(home.path, 'env.json'), JSON.stringify({ variables, steps }));
  const running = cli(['run', 'env.json', '--url', `${agent.url}/sse`], { ...home.env, WORD: 'mine' });
  expect(await running.finished).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('WORD is read on the server'),
  });
});

test('a wrong token is named', async () => {
  const { env } = temporaryHome({ MCP_AUTH_TOKEN: 'wrong', MCP_CLIENT_RETRIES: '0' });
  for (const args of [['exec', 'delay'], ['events']]) {
    const { code, stderr } = await cli([...args, '--url', agent.url], env).finished;
    expect([code, stderr]).toEqual([1, expect.stringContaining('MCP_AUTH_TOKEN')]);
  }
});

test('a server that dies in mid-sequence ends the run, which is not sent again', async () => {
  const doomed = await startHttpAgent();
  const steps = [
    { tool_name: 'write_file', arguments: { path: join(home.path, 'began'), content: '' } },
    { tool_name: 'delay', arguments: { delay_ms: 100_000 } },
  ];
  writeFileSync(join(home.path, 'long.json'), JSON.stringify({ steps }));
  const running = cli(['run', 'long.json', '--url', doomed.url]);
  await eventually(() => existsSync(join(home.path, 'began'))).finally(() => doomed.child.kill('SIGKILL'));
  const { code, stdout, stderr } = await running.finished;
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('may have run')]);
});
