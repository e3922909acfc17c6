import { packageRoot } from '@terminator-kit/core';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { holdUntil, isRunning, project } from '../jobs/testing/project.ts';
import { brood, killWithWatchdog } from '../support/brood.ts';
import { eventually, run, runBin, temporaryHome } from '../support/index.ts';

const AS_ON_A_MAC = {
  NODE_OPTIONS: `--require "${join(packageRoot(), 'e2e/macos/fixtures/as-on-a-mac.cjs')}"`,
};

/** A shell line that leaves a daemon behind, in a session of its own, and writes its pid to a mark. */
const daemon = (mark: string) =>
  `node -e "const { pid } = require('child_process').spawn('sleep', ['100'], { detached: true, stdio: 'ignore' }); ` +
  `console.log(String(pid)); process.exit()" > "$MARKS/${mark}"`;

const workflow = (lines: string[]) =>
  JSON.stringify({ jobs: { work: { steps: [{ run: lines.join('\n') }] } } });

describe('with no /proc', () => {
  test('a run ends the daemon that its step left, and no other', async () => {
    const other = project({ 'w.yml': workflow([daemon('daemon'), holdUntil('go')]) }, AS_ON_A_MAC);
    const p = project(
      { 'w.yml': workflow([daemon('daemon'), 'echo $RUNNER_OS > "$MARKS/os"']) },
      AS_ON_A_MAC,
    );
    const otherRun = other.start('run-workflow', 'w.yml');
    const spared = Number(await other.marked('daemon'));
    await p.ok('run-workflow', 'w.yml');
    expect([p.mark('os'), isRunning(Number(p.mark('daemon'))), isRunning(spared)]).toEqual([
      'macOS\n',
      false,
      true,
    ]);
    other.release('go');
    expect([(await otherRun.finished).code, isRunning(spared)]).toEqual([0, false]);
  });

  test("a stop ends a step's descendants, except orphans that cleared their environment", async () => {
    const { script, born, survivors, pidOf } = brood();
    const runner = project({ 'w.yml': workflow([script]) }, AS_ON_A_MAC).start('run-workflow', 'w.yml');
    await born();
    runner.child.kill('SIGTERM');
    await runner.finished;
    const left = survivors();
    for (const name of left) process.kill(await pidOf(name), 'SIGKILL');
    expect(left).toEqual(['hidden', 'closed']);
  });

  test('a live run is told from a killed one, whose step is ended by its recovery', async () => {
    const p = project({ 'w.yml': workflow(['echo $$ >> "$MARKS/step"', holdUntil('go')]) }, AS_ON_A_MAC);
    const runner = p.start('run-workflow', 'w.yml', '--name', 'held');
    const step = Number(await p.marked('step'));
    expect((await p.statuses())[0].stale).toBeFalsy();
    killWithWatchdog(runner.child.pid!);
    await runner.finished;
    expect([(await p.statuses())[0].stale, isRunning(step)]).toEqual([true, true]);
    await p.statuses('--reconcile');
    expect(await p.ok('prune', '--older-than', '0s')).toContain('its steps are still running');
    const recovery = p.start('recover-workflow', 'held');
    await eventually(() => p.mark('step').split('\n').length === 3);
    expect(isRunning(step)).toBe(false);
    p.release('go');
    expect((await recovery.finished).code).toBe(0);
  });
});

test('doctor finds a browser in its bundle', async () => {
  const { path, env } = temporaryHome({ ...AS_ON_A_MAC, PATH: '/nowhere' });
  const browser = join(path, 'Applications/Chromium.app/Contents/MacOS/Chromium');
  mkdirSync(dirname(browser), { recursive: true });
  writeFileSync(browser, '', { mode: 0o755 });
  const { stdout } = await runBin('terminator', ['doctor', '--json'], { env });
  expect(JSON.parse(stdout).checks).toContainEqual({ name: 'Browser', status: 'ok', detail: browser });
});

test("npm start picks the Mac's example, which is a valid sequence", async () => {
  const { env } = temporaryHome(AS_ON_A_MAC);
  const { code, stdout } = await run(process.execPath, ['tools/start.js', '--dry-run'], {
    env,
    cwd: packageRoot(),
  });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/steps: 7\s+variables: 0/)]);
});
