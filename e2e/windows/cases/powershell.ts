import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { project } from './project.ts';
import { runBin, temporaryFolder, tool, withPath } from './support.ts';

// Wine's own powershell.exe does nothing.
const shell = process.env.WINEPREFIX ? 'pwsh' : 'powershell';

describe(shell, () => {
  test('gets a command with its quotes and lines, and gives its text and exit code', async () => {
    const run = `$word = 'say "hi"'\nWrite-Output "$word C:\\a b\\ Zoë 東京"\nexit 3`;
    const { stdout, exit_status } = await tool('run_command', { shell, run });
    assert.deepEqual([stdout.trim(), exit_status], ['say "hi" C:\\a b\\ Zoë 東京', 3]);
  });

  test('finds programs with only the variables that an MCP client hands on', async () => {
    const given =
      /^(APPDATA|HOMEDRIVE|HOMEPATH|LOCALAPPDATA|PATH|PROCESSOR_ARCHITECTURE|SYSTEMDRIVE|SYSTEMROOT|TEMP|USERNAME|USERPROFILE|PROGRAMFILES|WINE.*)$/i;
    const env = Object.fromEntries(
      Object.entries(withPath(dirname(process.execPath))).filter(([name]) => given.test(name)),
    );
    const { stdout, stderr } = await tool('run_command', { shell, run: '(Get-Command node).Name' }, env);
    assert.equal(stdout.trim(), 'node.exe', stderr);
  });

  test('stops at a program that fails', async () => {
    const args = { shell, run: "'one'; cmd /c exit 3; 'two'", fail_on_error: true };
    const { stdout } = await runBin('terminator', [
      'mcp',
      'exec',
      'run_command',
      JSON.stringify(args),
      '--json',
    ]);
    const { status, stdout: printed } = JSON.parse(stdout);
    assert.deepEqual([status, printed.trim()], ['failed', 'one']);
  });

  test('runs a script file', async () => {
    const script_file = join(temporaryFolder(), 'say it.ps1');
    writeFileSync(script_file, 'Write-Output (40 + 2)\r\n');
    assert.equal((await tool('run_command', { shell, script_file })).stdout.trim(), '42');
  });

  test('runs the steps of a job, which fails with the last program that a step ran', async () => {
    const { cli, read } = project(
      { id: 'first', shell, run: '"word=Zoë" >> $env:GITHUB_OUTPUT; "in 東京"' },
      {
        shell,
        run: "[IO.File]::WriteAllText('said.txt', '${{ steps.first.outputs.word }}')\nnode -e 'process.exit(7)'",
      },
    );
    const { code, printed } = await cli('run-workflow', 'ci.yml');
    assert.notEqual(code, 0);
    assert.match(printed, /in 東京.*exited with code/s);
    assert.equal(read('said.txt'), 'Zoë');
  });
});
