import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runBin, startMcp, temporaryFolder, temporaryHome } from '../support/index.ts';
import { leaks, PRINTER, SECRET } from './leaks.ts';

const shell = (id: string, run: string) => ({
  id,
  tool_name: 'run_command',
  arguments: { run, env: { S: '${{ token }}' }, fail_on_error: true },
});
const script = (id: string, run: string) => ({
  id,
  tool_name: 'run_command',
  arguments: { engine: 'javascript', run },
});
const variables = { token: { type: 'string', secret: true }, link: { default: '' } };
const careless = {
  variables,
  stop_on_error: false,
  steps: [
    shell('print', 'python3 print.py'),
    script('keep', 'log({ token }); return { status: `got ${token}`, [token]: token.slice(0, 15) }'),
    script('parse', 'JSON.parse(token)'),
    shell('complain', 'printf %s "$S" >&2; printf %0495d 0 >&2; exit 1'),
  ],
  output: 'return { success: false, message: encodeURIComponent(token) }',
};

function project(flow: object) {
  const { path, env } = temporaryHome({ TMPDIR: temporaryFolder() });
  writeFileSync(join(path, 'print.py'), PRINTER);
  writeFileSync(join(path, 'flow.json'), JSON.stringify(flow));
  const run = async (inputs: object, ...args: string[]) => {
    const line = ['mcp', 'run', 'flow.json', '--inputs', JSON.stringify(inputs), ...args];
    const { code, stdout, stderr } = await runBin('terminator', line, { env });
    return { code, text: stdout + stderr };
  };
  const read = (name: string) => readFileSync(join(path, name), 'utf8');
  return { path, env, run, read, folders: [path, env.TMPDIR!] };
}

test('no spelling of a secret reaches the terminal, the log, the state or a report', async () => {
  const p = project(careless);
  const { text } = await p.run({ token: SECRET }, '--verbose', '--report', 'r.html', '--junit', 'r.xml');
  expect(text).toContain('status 1: ***000');
  expect(p.read('.mediar/workflows/flow/state.json')).toContain('<secret token>');
  expect(leaks(p.folders, text)).toEqual([]);
});

test('nor the reply, the log or the records of the MCP server', async () => {
  const p = project(careless);
  const mcp = await startMcp({ env: { ...p.env, LOG_LEVEL: 'debug' } });
  const call = { url: join(p.path, 'flow.json'), inputs: { token: SECRET } };
  const { text } = await mcp.attempt('execute_sequence', call).finally(mcp.close);
  expect(text).toContain('***');
  expect(leaks(p.folders, text)).toEqual([]);
});

test('nor the results of --each, where another column repeats it', async () => {
  const p = project(careless);
  const rows = join(temporaryFolder(), 'rows.jsonl');
  writeFileSync(rows, JSON.stringify({ token: SECRET, link: `?t=${encodeURIComponent(SECRET)}` }));
  const { text } = await p.run({}, '--each', rows, '--results', 'out.jsonl', '--report', 'r.html');
  expect(JSON.parse(p.read('out.jsonl')).inputs).toEqual({ link: '?t=***' });
  expect(leaks(p.folders, text)).toEqual([]);
});

describe('a resumed run', () => {
  const kept = `{ form: new URLSearchParams({ token }).toString(), start: token.slice(0, 12), literal: '<secret token>' }`;
  const flow = {
    variables,
    steps: [
      script('first', `return { kept: ${kept} }`),
      script(
        'second',
        `require('fs').writeFileSync('same', String(JSON.stringify(kept) === JSON.stringify(${kept})))`,
      ),
    ],
  };

  test('gets back exactly what was saved, or is refused', async () => {
    const p = project(flow);
    await p.run({ token: SECRET }, '--end-at-step', 'first');
    expect(leaks(p.folders)).toEqual([]);
    expect(await p.run({ token: 'another-token' }, '--start-from-step', 'second')).toEqual({
      code: 1,
      text: expect.stringContaining(
        '"kept" cannot be restored without the value that the secret "token" had',
      ),
    });
    expect((await p.run({ token: SECRET }, '--start-from-step', 'second')).code).toBe(0);
    expect(p.read('same')).toBe('true');
  });

  test('takes a new one-time code', async () => {
    const p = project({ variables, steps: [shell('first', 'echo $S'), shell('second', 'echo $S > got')] });
    await p.run({ token: '123456' }, '--end-at-step', 'first');
    expect((await p.run({ token: '654321' }, '--start-from-step', 'second')).code).toBe(0);
    expect(p.read('got')).toBe('654321\n');
  });

  test('reveals every form in a state that the first release saved', async () => {
    const { path, env } = temporaryHome();
    const sample = new URL('fixtures/state-v1/', import.meta.url);
    cpSync(new URL('flow.yml', sample), join(path, 'flow.yml'));
    cpSync(new URL('state.json', sample), join(path, '.mediar/workflows/flow/state.json'));
    const token = 'Zq9 "s3cret/AAAbbbCCC';
    const inputs = JSON.stringify({ token, key: 'line-one\nline-two', pin: 918273 });
    const line = ['mcp', 'run', 'flow.yml', '--start-from-step', 'second', '--inputs', inputs];
    expect((await runBin('terminator', line, { env })).code).toBe(0);
    expect(JSON.parse(readFileSync(join(path, 'seen.json'), 'utf8'))).toEqual({
      url: `?t=${encodeURIComponent(token)}`,
      json: JSON.stringify({ token }),
      basic: btoa(`ada:${token}`),
      line: 'line-two',
      code: 918273,
      byToken: { [token]: true },
    });
  });
});
