import { entryPath } from '@terminator-kit/core';
import { runningSince } from '@terminator-kit/win32';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { project } from './project.ts';
import { eventually } from './support.ts';

const STAY = "require('fs').writeFileSync('pid', `${process.pid}`); setTimeout(() => {}, 120_000)";
const LEAVE_BEHIND = `require('child_process').spawn(process.execPath, ['-e', ${JSON.stringify(STAY)}], { detached: true, stdio: 'ignore' }).unref();
  while (!require('fs').existsSync('pid') || !require('fs').statSync('pid').size);`;

describe('a job', () => {
  test('runs steps in cmd and Node, passes outputs on, and ends what they leave behind', async () => {
    const { cli, read, stayer } = project(
      { id: 'first', shell: 'cmd', run: 'echo word=hello>>"%GITHUB_OUTPUT%"' },
      { shell: 'node {0}', run: LEAVE_BEHIND },
      { shell: 'cmd', run: 'echo ${{ steps.first.outputs.word }}>said.txt' },
    );
    const { code, printed } = await cli('run-workflow', 'ci.yml');
    assert.equal(code, 0, printed);
    assert.equal(read('said.txt'), 'hello');
    assert.equal(runningSince(await stayer()), undefined);
    assert.match((await cli('list-workflow-statuses')).printed, /success/);
  });

  test('from .github/workflows runs in a workspace of its own, beside a leg for Linux that does not', async () => {
    const { options, cli } = project();
    const folder = join(options.cwd, '.github', 'workflows');
    mkdirSync(folder, { recursive: true });
    const steps = [{ shell: 'cmd', run: 'echo in %CD% on ${{ runner.os }}& echo x>made.txt' }];
    const strategy = { matrix: { os: ['windows-latest', 'ubuntu-latest'] } };
    writeFileSync(
      join(folder, 'ci.yml'),
      JSON.stringify({ on: 'push', jobs: { main: { 'runs-on': '${{ matrix.os }}', strategy, steps } } }),
    );
    const { code, printed } = await cli('run-workflow', '.github/workflows/ci.yml');
    assert.equal(code, 0, printed);
    assert.equal(printed.match(/in \S:.*\\work\\.* on Windows/g)?.length, 1, printed);
    assert.equal(existsSync(join(options.cwd, 'made.txt')), false);
  });

  test('fails with the exit code of a step', async () => {
    const { code, printed } = await project({ shell: 'cmd', run: 'exit /b 7' }).cli('run-workflow', 'ci.yml');
    assert.notEqual(code, 0);
    assert.match(printed, /exited with code 7/);
  });

  test('whose runner is killed takes its steps with it, and is then listed as stale', async () => {
    const { options, cli, stayer } = project({
      shell: 'node {0}',
      run: `${LEAVE_BEHIND} setTimeout(() => {}, 120_000)`,
    });
    const runner = spawn(process.execPath, [entryPath('workflow-mcp'), 'run-workflow', 'ci.yml'], {
      ...options,
      stdio: 'ignore',
    });
    const pid = await stayer();
    assert.match((await cli('list-workflow-statuses')).printed, /running/);
    runner.kill();
    await eventually(() => runningSince(pid) === undefined);
    assert.match((await cli('list-workflow-statuses')).printed, /stale/);
  });
});
