import { entryPath } from '@terminator-kit/core';
import { runningSince } from '@terminator-kit/win32';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, test } from 'node:test';
import { eventually, runBin, temporaryFolder, tool, within } from './support.ts';

describe('run_command', () => {
  test('gives cmd a command with its quotes, and reports its exit code', async () => {
    const run = `"${process.execPath}" -p "'a b'" && exit 3`;
    const { stdout, exit_status } = await tool('run_command', { shell: 'cmd', run });
    assert.deepEqual([stdout.trim(), exit_status], ['a b', 3]);
  });

  test('gives cmd every line of a command', async () => {
    const { stdout, exit_status } = await tool('run_command', {
      shell: 'cmd',
      run: 'echo one\necho two\nexit /b 4\n',
    });
    assert.deepEqual([stdout.trim(), exit_status], ['one\r\ntwo', 4]);
    const cwd = temporaryFolder();
    await tool('run_command', { shell: 'cmd', run: 'echo one\nmkdir Zoë東京', working_directory: cwd });
    assert.deepEqual(readdirSync(cwd), ['Zoë東京']);
  });

  test("stops cmd at a line that fails, with that line's status", async () => {
    const args = { shell: 'cmd', run: 'echo one\ncmd /c exit 3\necho two', fail_on_error: true };
    const { stdout } = await runBin('terminator', [
      'mcp',
      'exec',
      'run_command',
      JSON.stringify(args),
      '--json',
    ]);
    const { status, exit_status, stdout: printed } = JSON.parse(stdout);
    assert.deepEqual([status, exit_status, printed.trim()], ['failed', 3, 'one']);
  });

  test("keeps PowerShell 7's modules from what it starts", async () => {
    const own = 'C:\\Program Files\\WindowsPowerShell\\Modules';
    const env = { PSModulePath: `C:\\Program Files\\PowerShell\\7\\Modules;${own}` };
    assert.equal(
      (await tool('run_command', { shell: 'cmd', run: 'echo %PSModulePath%', env })).stdout.trim(),
      own,
    );
  });

  test('runs a batch file from a path with spaces', async () => {
    const script_file = join(temporaryFolder(), 'say it.cmd');
    writeFileSync(script_file, '@echo from the file\r\n');
    assert.equal((await tool('run_command', { shell: 'cmd', script_file })).stdout.trim(), 'from the file');
  });

  test('runs a Node script that calls back to the desktop', async () => {
    const run =
      'return { platform: process.platform, listed: Array.isArray(desktop.applications()), text: "Zoë" }';
    const { result } = await tool('run_command', { engine: 'node', run });
    assert.deepEqual(result, { platform: 'win32', listed: true, text: 'Zoë' });
  });

  test('ends what a command started when it times out', async () => {
    const folder = temporaryFolder();
    writeFileSync(
      join(folder, 'stay.cjs'),
      "require('fs').writeFileSync('pid', `${process.pid}`); setTimeout(() => {}, 120_000)",
    );
    const args = {
      shell: 'cmd',
      run: `"${process.execPath}" stay.cjs`,
      working_directory: folder,
      timeout_ms: 10_000,
    };
    const { stdout, stderr } = await runBin('terminator', [
      'mcp',
      'exec',
      'run_command',
      JSON.stringify(args),
    ]);
    assert.match(stdout + stderr, /timed out/);
    await eventually(() => runningSince(Number(readFileSync(join(folder, 'pid'), 'utf8'))) === undefined);
  });
});

test("--add-to-app claude writes the settings that Claude Desktop's package reads", async () => {
  const root = temporaryFolder();
  const own = join(root, 'Packages', 'Claude_pzs8sxrjxfjjc');
  mkdirSync(own, { recursive: true });
  const env = { ...process.env, APPDATA: join(root, 'Roaming'), LOCALAPPDATA: root };
  const { code, stderr } = await runBin('terminator-mcp-agent', ['--add-to-app', 'claude'], { env });
  assert.equal(code, 0, stderr);
  assert.match(
    readFileSync(join(own, 'LocalCache/Roaming/Claude/claude_desktop_config.json'), 'utf8'),
    /mcpServers/,
  );
});

test('the MCP server answers over stdio, and exits when its client hangs up', async () => {
  const server = spawn(process.execPath, [entryPath('terminator-mcp-agent')], {
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const ask = async (id: number, method: string, params: object) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\r\n`);
    return JSON.parse((await replies.next()).value).result;
  };
  const clientInfo = { name: 'test', version: '1' };
  await ask(1, 'initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  const { content } = await ask(2, 'tools/call', {
    name: 'get_applications_and_windows_list',
    arguments: {},
  });
  assert.ok(Array.isArray(JSON.parse(content[0].text).applications));
  server.stdin.end();
  assert.deepEqual(await within((progress) => progress.race(once(server, 'exit'))), [0, null]);
});
