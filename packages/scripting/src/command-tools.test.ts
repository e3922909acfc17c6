import { Progress, Scope } from '@terminator-kit/core';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandTools } from './command-tools.ts';
import { StoppableRegistry } from './stoppable-registry.ts';
import { callTool } from './testing/call.ts';

const registry = new StoppableRegistry(commandTools({}));
const command = (args, call?) => callTool(registry, 'run_command', args, call);
const resultOf = async (engine, run, more = {}, call?) =>
  (await command({ engine, run, ...more }, call)).data.result;
const newFolder = () => realpathSync(mkdtempSync(join(process.env.TEST_RUN_FOLDER!, 'script ')));
const until = (probe) => Progress.run({ timeoutMs: 30_000 }, (progress) => progress.poll(20, probe));
const hasEnded = (pid) => {
  try {
    return /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return true;
  }
};

describe('shell', () => {
  test('gives the output, and a warning for an exit status', async () => {
    const { data, env } = await command({ run: 'echo out; echo err > /dev/stderr; exit 3' });
    expect(data).toMatchObject({
      status: 'success',
      exit_status: 3,
      stdout: 'out\n',
      stderr: 'err\n',
      shell: 'bash',
    });
    expect(data.warnings[0]).toContain('status 3');
    expect(env).toMatchObject({ exit_status: 3, stdout: 'out\n' });
    await expect(command({ run: 'exit 3', fail_on_error: true })).rejects.toMatchObject({
      code: 'ScriptFailed',
    });
  });

  test('passes env as text that the shell does not read', async () => {
    const text = `a'b"; $(exit 1) \\`;
    expect((await command({ unix_command: 'printf %s "$TEXT"', env: { TEXT: text } })).data.stdout).toBe(
      text,
    );
  });

  test.each([
    ['SH', 'echo 2'],
    ['python', 'print(1 + 1)'],
    ['node', 'console.log(1 + 1)'],
  ])('runs %s', async (shell, run) => {
    expect((await command({ shell, run })).data.stdout).toBe('2\n');
  });

  test('returns while a program that it put in the background runs on', async () => {
    const pid = Number((await command({ run: 'sleep 60 & echo $!' })).data.stdout);
    expect(hasEnded(pid)).toBe(false);
    process.kill(pid);
  });

  test('stop_execution ends the whole process group', async () => {
    const file = join(newFolder(), 'pid');
    const running = command({ run: 'sleep 60 & echo $! > "$F"; wait', env: { F: file } }).catch(
      (error) => error,
    );
    const pid = await until(() => (existsSync(file) && readFileSync(file, 'utf8').trim()) || undefined);
    const { data } = await callTool(registry, 'stop_execution', {});
    expect(data).toMatchObject({ active_before: 1, active_after: 0 });
    expect((await running).code).toBe('Cancelled');
    expect(hasEnded(pid)).toBe(true);
  });

  test('runs a file that was saved on Windows', async () => {
    const script_file = join(newFolder(), 'a.sh');
    writeFileSync(script_file, '\uFEFFif true; then\r\n  echo "$0"\r\nfi\r\n');
    expect((await command({ script_file })).data.stdout).toBe(`${script_file}\n`);
  });

  test('needs exactly one source, and lists where it sought a file', async () => {
    await expect(command({})).rejects.toThrow('exactly one');
    await expect(command({ script_file: 'no.sh' }, { directory: '/flows' })).rejects.toMatchObject({
      data: { resolution_attempts: ['/flows/no.sh', join(process.cwd(), 'no.sh')] },
    });
  });
});

describe.each(['javascript', 'quickjs', 'python'])('%s', (engine) => {
  const pick = (js, python) => (engine === 'python' ? python : js);

  test('gets env and variables as data, whole', async () => {
    const text = 'C:\\new\\"\'`${x}\u2028é😀\n'.repeat(500_000);
    const sequence = {
      env: { text, flag: true, nothing: null, class: 1, json: '{"a":1}' },
      variables: { size: 2 },
    };
    const run = 'return [text, flag, nothing, size, extra, env["class"], variables["size"], json]';
    const [echoed, ...rest] = await resultOf(engine, run, { env: { extra: 3 } }, { sequence });
    expect(echoed === text).toBe(true);
    expect(rest).toEqual([true, null, 2, 3, 1, 2, '{"a":1}']);
  });

  test('reaches a value whose name it puts together', async () => {
    const sequence = { env: { step_1: 'one' }, variables: {} };
    expect(await resultOf(engine, 'return env["step_" + "1"]', {}, { sequence })).toBe('one');
    expect(await resultOf(engine, 'return eval("step_" + "1")', {}, { sequence })).toBe('one');
  });

  test('updates env in every way, and may redeclare a name', async () => {
    const lookup_result = [{ action: 'validate_element', exists: true, result: 7 }];
    const run = `${pick('const a = 5', 'a = a + 4')}
await sleep(1)
log("::set-env name=printed::x::y")
setEnv({"called": lookup_result["content"]})
return {"status": "ok", "set_env": {"nested": lookup_result["exists"]}, "a": a}`;
    const { env } = await command(
      { engine, run },
      { sequence: { env: { a: 1, lookup_result }, variables: {} } },
    );
    expect(env).toEqual({ printed: 'x::y', called: 7, nested: true, a: 5 });
  });

  test("names the line in the user's script, and keeps the logs", async () => {
    await expect(resultOf(engine, 'log("before")\n\nmissing()')).rejects.toMatchObject({
      code: 'ScriptFailed',
      message: expect.stringMatching(/missing.*\n.*<script>:3/),
      data: { logs: ['before'] },
    });
    await expect(resultOf(engine, 'log(1)\nlog(1 1)')).rejects.toThrow(/SyntaxError[^]*<script>(:|, line )2/);
  });

  test('an endless loop, or using up memory, fails that step alone', async () => {
    const run = new Scope();
    const loop = pick('for (;;);', 'while True: pass');
    await expect(resultOf(engine, loop, { timeout_ms: 500 }, { run })).rejects.toMatchObject({
      code: 'Timeout',
    });
    const hog = pick(
      'const all = []; for (;;) all.push(new Array(4e6).fill(1.5))',
      'all = []\nwhile True: all.append(b"x" * 2**24)',
    );
    await expect(resultOf(engine, hog, {}, { run })).rejects.toThrow('out of memory');
    expect(await resultOf(engine, 'return 1', {}, { run })).toBe(1);
    await run.close();
  });
});

describe.each(['javascript', 'quickjs'])('work that a %s script does not await', (engine) => {
  test('is finished, and can fail the step', async () => {
    const main =
      'async function main() { await sleep(20); await sleep(20); setEnv({ done: true }); LAST }\nmain();';
    expect((await command({ engine, run: main.replace('LAST', '') })).env).toEqual({ done: true });
    await expect(resultOf(engine, main.replace('LAST', 'throw new Error("boom")'))).rejects.toThrow('boom');
  });

  test('is cut short, with a warning, once the script has returned a value', async () => {
    const { data } = await command({ engine, run: 'return Promise.race([sleep(100_000), 1])' });
    expect(data).toMatchObject({ result: 1, warnings: [expect.stringContaining('still under way')] });
  });
});

describe('Node', () => {
  test('does not wait for a program that a script leaves in the background', async () => {
    const run =
      'await sleep(1); if (require.main === module) setEnv({ pid: require("child_process").spawn("sleep", ["100"]).pid })';
    const { data, env } = await command({ engine: 'node', run, timeout_ms: 50_000 });
    process.kill(env.pid);
    expect(data.warnings).toBeUndefined();
  });

  test('stays warm within a run, and forgets each step', async () => {
    const run = new Scope();
    const first = await resultOf(
      'js',
      'leaked = 1; var v = 2; process.env.LEAK = "x"; return process.pid',
      {},
      { run },
    );
    const second = await resultOf(
      'JS',
      'return [process.pid, typeof leaked, typeof v, process.env.LEAK]',
      {},
      { run },
    );
    expect(second).toEqual([first, 'undefined', 'undefined', null]);
    await run.close();
    expect(hasEnded(first)).toBe(true);
  });

  test.each(['setInterval(() => log("late"), 1)', 'Array.prototype.extra = 1', 'console.log = () => {}'])(
    'is replaced after %s',
    async (leftover) => {
      const run = new Scope();
      await resultOf('node', leftover, {}, { run });
      const { data } = await command(
        { engine: 'node', run: 'await sleep(20); log("own"); return [].extra' },
        { run },
      );
      expect(data).toMatchObject({ logs: ['own'], result: null });
      await run.close();
    },
  );

  test.each([
    ['process.exitCode = 2', 'exitCode to 2'],
    ['process.exit(0)', 'exited with code 0'],
    ['process.kill(process.pid, "SIGKILL")', 'SIGKILL'],
    ['Promise.reject(new Error("lost")); return 1', 'lost'],
    ['return { status: "failed", message: "no rows" }', 'no rows'],
    ['const a = {}; a.a = a; return a', 'not JSON'],
    ['await kv.set("a", {})', 'JSON.stringify'],
  ])('%s fails the step', async (run, message) => {
    await expect(resultOf('nodejs', run)).rejects.toThrow(message);
  });

  test('runs a TypeScript file with imports, in its working directory', async () => {
    const folder = newFolder();
    mkdirSync(join(folder, 'lib'));
    writeFileSync(join(folder, 'lib/two.ts'), 'export const two: number = 2');
    const code =
      "\uFEFFimport { two } from './two';\r\nenum E { A = 40 }\r\nconst n: number = E.A + two;\r\nreturn [n, process.cwd()];";
    writeFileSync(join(folder, 'lib/main.ts'), code);
    const args = { engine: 'ts', script_file: 'lib\\main.ts', working_directory: folder };
    expect((await command(args, { directory: folder })).data.result).toEqual([42, folder]);
  });

  test('run_javascript still works, and JSON text counts as its object', async () => {
    const { data, env } = await callTool(registry, 'run_javascript', {
      script: 'return JSON.stringify({ a: 1 })',
    });
    expect([data.result, env]).toEqual(['{"a":1}', { a: 1 }]);
  });
});

test('the sandbox has no files, network or processes', async () => {
  const run = `return [typeof require, typeof process, typeof fetch,
    log.constructor("return typeof process")(), await eval('import("node:fs")').then(() => "loaded", () => "refused")]`;
  expect(await resultOf('quickjs', run)).toEqual([
    'undefined',
    'undefined',
    'undefined',
    'undefined',
    'refused',
  ]);
});

test('a Python script may be an ordinary program', async () => {
  const run = `from __future__ import annotations
from math import *
import asyncio
count = 0
async def main():
    global count
    await asyncio.sleep(0)
    count += floor(2.5)
asyncio.run(main())
return count`;
  expect(await resultOf('py', run)).toBe(2);
  const working_directory = newFolder();
  expect(await resultOf('py', 'import os\nreturn os.getcwd()', { working_directory })).toBe(
    working_directory,
  );
  await expect(resultOf('py', 'import sys\nsys.exit(4)')).rejects.toThrow('SystemExit: 4');
  await expect(resultOf('py', 'async def main(): pass\nmain()')).rejects.toThrow('never awaited');
  await expect(resultOf('py', 'desktop.root()')).rejects.toThrow('has no desktop');
});
