import { entryPath } from '@terminator-kit/core';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run as runProgram, startMcp, temporaryHome } from '../support/index.ts';

/** What the quickjs engine promises, whichever isolate that Node gives it. */
export function describeSandbox(node: string, { limits }: { limits: boolean }): void {
  let mcp;
  beforeAll(async () => (mcp = await startMcp({ command: [node, entryPath('terminator-mcp-agent')] })));
  afterAll(() => mcp.close());
  const attempt = async (run, more = {}) =>
    (await mcp.attempt('run_command', { engine: 'quickjs', run, ...more })).json;

  test('a script has its inputs, its desktop and locales, and no way out', async () => {
    const run = `await sleep(1); log('seen', { a: 1 });
      try { await Promise.reject(new Error('handled')) } catch {}
      return [text, await desktop.run('true').catch((error) => error.name),
        (1234.5).toLocaleString('de-DE'), ['b', 'ä', 'C'].sort((a, b) => a.localeCompare(b, 'de')).join(''),
        typeof require, typeof process, typeof fetch, log.constructor('return typeof process')(),
        await eval('import("node:fs")').then(() => 'loaded', () => 'refused')]`;
    const text = 'C:\\new\0"é😀\u2028';
    expect(await attempt(run, { env: { text } })).toMatchObject({
      logs: ['seen {"a":1}'],
      result: [text, 'PermissionDeniedError', '1.234,5', 'äbC', ...Array(4).fill('undefined'), 'refused'],
    });
  });

  test('work that is not awaited can fail the step, which names the line', async () => {
    const { message } = await attempt('async function main() {\nawait sleep(1);\nmissing() }\nmain();');
    expect(message).toMatch(/missing.*\n.*<script>:3/);
  });

  if (!limits) return;

  test('what a script emits is printed', async () => {
    const { env, path } = temporaryHome();
    const script = "emit.progress(1, 2, 'half 😀'); createStepEmitter('id', 'Name').progress(1, 3, 'begun')";
    const steps = [{ tool_name: 'run_command', arguments: { engine: 'quickjs', run: script } }];
    const file = join(path, 'emit.json');
    writeFileSync(file, JSON.stringify({ steps }));
    const { stdout, stderr } = await runProgram(node, [entryPath('terminator'), 'mcp', 'run', file], { env });
    expect(stdout + stderr).toMatch(/1\/2 half 😀\n.*1\/3 \[Name\] begun/);
  });

  test.each([
    ['for (;;);', /timed out/, 500],
    ['/(a+)+$/.test("a".repeat(60) + "b")', /timed out/, 500],
    ['const all = []; for (;;) all.push(new Array(4e6).fill(1.5))', /out of memory \(the limit is 256 MB/],
    ['const all = []; for (;;) all.push({ row: new Array(100).fill(0.5) })', /out of memory/],
    ['const deeper = () => 1 + deeper(); deeper()', /stack/],
    ['log(1)\nlog(1 1)', /SyntaxError[^]*<script>:2/],
    ['throw "plain"', /^plain$/],
    ['Promise.reject(new Error("lost")); return 1', /lost/],
  ])('%s fails its own step alone', async (...[run, message, timeout_ms = 100_000]) => {
    expect((await attempt(run, { timeout_ms })).message).toMatch(message);
    expect((await attempt('return 1')).result).toBe(1);
  });

  test('a failure in work that is not awaited is never missed', async () => {
    for (let round = 0; round < 20; round++)
      expect((await attempt(`sleep(${round % 3}).then(() => missing())`)).message).toContain('missing');
  });

  test('what a script has let go of does not count against its memory', async () => {
    const run =
      'let n = 0; for (let i = 0; i < 100; i++) { n += new Uint8Array(2 ** 22).length; await sleep(0) } return n > 4e8';
    expect((await attempt(run)).result).toBe(true);
  });

  test('ten megabytes go in and come out whole', async () => {
    const text = 'é😀"\n'.repeat(1_000_000);
    const { result } = await attempt('return [text.length, text.slice(-5)]', { env: { text } });
    expect(result).toEqual([text.length, text.slice(-5)]);
  });
}
