import { endFamilies, identifyChild, startProcess, tryLock, windowsCommand } from '@terminator-kit/process';
import { entryPath, writeAtomically } from '@terminator-kit/core';
import { runningSince } from '@terminator-kit/win32';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { eventually, run, temporaryFolder, withPath } from './support.ts';

/** Starts a chain of `depth` further processes. The last writes its id and stays; the others stay if told to. */
const CHAIN = `
  const [, self, file, depth, stay] = process.argv;
  if (depth === '0') require('fs').writeFileSync(file, String(process.pid));
  else require('child_process').spawn(process.execPath, [self, file, depth - 1, stay], { detached: true, stdio: 'ignore' }).unref();
  if (depth === '0' || stay === 'true') setTimeout(() => {}, 120_000);`;

function startChain(depth: number, stay: boolean) {
  const folder = temporaryFolder();
  const [script, file] = [join(folder, 'chain.cjs'), join(folder, 'pid')];
  writeFileSync(script, CHAIN);
  const leader = startProcess(process.execPath, [script, file, String(depth), String(stay)], {
    stdio: ['ignore', 'ignore', 'ignore'],
    keepsLeftovers: true,
  });
  return {
    leader,
    last: eventually(() => (existsSync(file) && Number(readFileSync(file, 'utf8'))) || false),
  };
}

/** A folder of empty files. */
function layOut(...files: string[]): string {
  const root = temporaryFolder();
  for (const file of files) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), '');
  }
  return root;
}

describe('a process group', () => {
  test('ends with all its descendants, and nothing else', async (t) => {
    const bystander = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 120_000)'], { stdio: 'ignore' });
    t.after(() => void bystander.kill());
    const { leader, last } = startChain(2, true);
    const pid = await last;
    await Promise.all([leader.end(), endFamilies([{ ...identifyChild(bystander.pid!), pidStart: '_1' }])]);
    await eventually(() => runningSince(pid) === undefined);
    assert.equal(leader.hasLeftovers, false);
    assert.ok(runningSince(bystander.pid!));
  });

  test('that is confined outlasts its leader, and still holds an orphan', async () => {
    const { leader, last } = startChain(2, false);
    const [pid] = await Promise.all([last, leader.exited]);
    assert.equal(leader.hasLeftovers, true);
    await leader.end();
    await eventually(() => runningSince(pid) === undefined);
  });
});

describe('our death', () => {
  /** A sequence whose shell command starts a chain of processes, whose links stay or not. */
  function runChain(stay: boolean) {
    const cwd = temporaryFolder();
    writeFileSync(join(cwd, 'chain.cjs'), CHAIN);
    const run = `"${process.execPath}" chain.cjs pid 2 ${stay}`;
    const steps = [{ tool_name: 'run_command', arguments: { shell: 'cmd', run } }];
    writeFileSync(join(cwd, 'flow.json'), JSON.stringify({ steps }));
    const args = [entryPath('terminator'), 'mcp', 'run', 'flow.json'];
    const runner = spawn(process.execPath, args, { cwd, stdio: 'ignore' });
    const file = join(cwd, 'pid');
    const last = eventually(() => (existsSync(file) && Number(readFileSync(file, 'utf8'))) || false);
    return { runner, last };
  }

  test('ends what a running command started', async () => {
    const { runner, last } = runChain(true);
    const pid = await last;
    runner.kill();
    await eventually(() => runningSince(pid) === undefined);
  });

  test('spares what a finished command left', async () => {
    const { runner, last } = runChain(false);
    const [pid] = await Promise.all([last, once(runner, 'exit')]);
    assert.ok(runningSince(pid));
    process.kill(pid);
  });

  test('has the paths removed that were not withdrawn', async () => {
    const root = layOut('gone/secret', 'kept/secret');
    const [gone, kept] = [join(root, 'gone'), join(root, 'kept')];
    const watchdog = spawn(process.execPath, [entryPath('reaper')], { stdio: ['pipe', 'ignore', 'ignore'] });
    const order = (name: string, remove: string) => `${name} ${JSON.stringify({ remove })}\n`;
    watchdog.stdin.end(`${order('A', gone)}${order('B', kept)}B\n`);
    await once(watchdog, 'exit');
    assert.deepEqual([existsSync(gone), existsSync(kept)], [false, true]);
  });
});

test('a lock has one holder, and leaves nothing', () => {
  const folder = temporaryFolder();
  const lock = tryLock(join(folder, 'lock'))!;
  assert.equal(tryLock(join(folder, 'lock')), undefined);
  lock.release();
  assert.deepEqual(readdirSync(folder), []);
});

describe('a command', () => {
  test('that is a .cmd shim gets its arguments as text', async () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'echo.cjs'), 'console.log(JSON.stringify(process.argv.slice(2)))');
    writeFileSync(join(folder, 'agent'), '#!/bin/sh\n');
    writeFileSync(join(folder, 'agent.cmd'), `@"${process.execPath}" "%~dp0echo.cjs" %*\r\n`);
    const args = ['plain', 'two words', '', 'a & b | c > d', 'say "hi" & more', 'C:\\a b\\', 'Zoë'];
    // Wine's cmd expands variables by rules of its own.
    if (!process.env.WINEPREFIX) args.push('100% %OS%');
    const { stdout, stderr } = await run('agent', args, { env: withPath(folder) });
    assert.equal(stdout.trim(), JSON.stringify(args), stderr);
    assert.throws(() => startProcess('agent', ['a\nb'], { stdio: [], env: withPath(folder) }), /line break/);
  });

  test("named bash is Git's, although WSL's comes first on PATH", () => {
    const root = layOut('Windows/System32/bash.exe', 'Git/cmd/git.exe', 'Git/bin/bash.exe');
    const [system, git] = [join(root, 'Windows/System32'), join(root, 'Git/cmd')];
    const bash = join(root, 'Git/bin/bash.exe');
    assert.equal(windowsCommand('bash', [], { Path: `${system};${git}` }).file, bash);
    assert.equal(windowsCommand('bash', [], { Path: system, ProgramFiles: root }).file, bash);
    assert.throws(() => windowsCommand('bash', [], { Path: system }), /needs Git for Windows/);
  });

  test("named python3 is python, or else py, before the Store's stand-in", () => {
    const root = layOut('WindowsApps/python.exe', 'Windows/py.exe', 'venv/python.exe');
    const find = (...folders: string[]) => {
      const { file, args } = windowsCommand('python3', ['-V'], {
        Path: folders.map((folder) => join(root, folder)).join(';'),
      });
      return [file.slice(root.length + 1), ...args].join(' ');
    };
    assert.equal(find('WindowsApps', 'Windows', 'venv'), 'venv\\python.exe -V');
    assert.equal(find('WindowsApps', 'Windows'), 'Windows\\py.exe -3 -V');
    assert.equal(find('WindowsApps'), 'WindowsApps\\python.exe -V');
  });
});

test('a file is replaced atomically although another process has it open for a moment', async () => {
  const file = join(temporaryFolder(), 'record.json');
  writeAtomically(file, 'old');
  const hold = "require('fs').openSync(process.argv[1], 'r'); console.log('open'); setTimeout(() => {}, 500)";
  const reader = spawn(process.execPath, ['-e', hold, file], { stdio: ['ignore', 'pipe', 'ignore'] });
  await once(reader.stdout, 'data');
  writeAtomically(file, 'new');
  assert.deepEqual([readFileSync(file, 'utf8'), readdirSync(dirname(file))], ['new', ['record.json']]);
});
