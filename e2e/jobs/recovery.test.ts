import { entryPath, packageRoot } from '@terminator-kit/core';
import { WorkflowRegistryService } from '@terminator-kit/run-registry';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { killWithWatchdog } from '../support/brood.ts';
import { eventually, startMcp } from '../support/index.ts';
import { killAtRandomMoments } from './testing/kills.ts';
import { holdUntil, isRunning, project } from './testing/project.ts';

const held = `
jobs:
  first:
    steps:
      - run: echo ran >> "$MARKS/first"
  second:
    needs: first
    steps:
      - name: Hold
        run: |
          echo $$ >> "$MARKS/second"
          ${holdUntil('go')}
      - run: echo ran >> "$MARKS/last"
post:
  - run: echo "$WORKFLOW_OUTCOME" >> "$MARKS/post"
`;

async function heldRun(...flags: string[]) {
  const p = project({ 'w.yml': held });
  const runner = p.start('run-workflow', 'w.yml', '--name', 'Held Run', ...flags);
  return { p, runner, step: Number(await p.marked('second')) };
}

/** With its watchdog gone too, the step is left for a recovery to end. */
async function killedRun(...flags: string[]) {
  const started = await heldRun(...flags);
  killWithWatchdog(started.runner.child.pid!);
  await started.runner.finished;
  return started;
}

test('after kill -9 a run is stale, and recovery ends the orphaned step and skips finished jobs', async () => {
  const { p, step } = await killedRun();
  const [stale] = await p.statuses();
  expect(stale).toMatchObject({
    runKey: 'held-run',
    stage: 'running',
    stale: true,
    effectiveOutcome: 'interrupted',
  });
  expect(isRunning(step)).toBe(true);

  const suggested = /Resume it: workflow-mcp (.*)/.exec(await p.ok('list-workflow-statuses'))![1];
  const recovery = p.start(...suggested.split(' '));
  await eventually(() => p.mark('second').split('\n').length === 3);
  expect(isRunning(step)).toBe(false);
  p.release('go');
  expect((await recovery.finished).code).toBe(0);
  expect([p.mark('first'), p.mark('last')]).toEqual(['ran\n', 'ran\n']);
  expect(p.record('held-run')).toMatchObject({ outcome: 'success', recoveredFrom: stale.runId });
  expect(p.record('held-run').stale).toBeUndefined();
});

test('a run killed at seeded moments keeps readable records and its work, and recovers', () =>
  killAtRandomMoments(7, 6));

test('--reconcile closes a stale run, whose orphan prune leaves alone and stop ends', async () => {
  const { p, step } = await killedRun();
  expect(await p.statuses('--reconcile')).toMatchObject([
    { stage: 'error', outcome: 'interrupted', failedJob: 'second' },
  ]);
  expect(await p.ok('prune', '--older-than', '0s')).toContain('its steps are still running');
  await p.ok('stop-workflow', 'held-run');
  expect(isRunning(step)).toBe(false);
});

test('of several recoveries started together exactly one proceeds', async () => {
  const { p } = await killedRun();
  const recoveries = [1, 2, 3].map(() => p.start('recover-workflow', 'held-run'));
  await eventually(() => recoveries.filter(({ child }) => child.exitCode !== null).length === 2);
  p.release('go');
  const results = await Promise.all(recoveries.map(({ finished }) => finished));
  expect(results.map(({ code }) => code).sort()).toEqual([0, 1, 1]);
  for (const { code, stderr } of results) if (code) expect(stderr).toContain('already claimed');
  expect(p.mark('last')).toBe('ran\n');
});

test("a recovery adopts a host's claim, and its owner comes from the claim alone", async () => {
  const { p } = await killedRun('--env', 'PI_SESSION_ID=first-owner');
  p.release('go');
  const before = readFileSync(join(p.directoryOf('held-run')!, 'run.json'), 'utf8');
  expect(await p.ok('recover-workflow', 'held-run', '--dry-run')).toContain('$MARKS/last');
  expect(readFileSync(join(p.directoryOf('held-run')!, 'run.json'), 'utf8')).toBe(before);

  const { claimId } = await new WorkflowRegistryService(p.registry).claimRunRecovery(
    'default',
    'held-run',
    'claimant',
  );
  p.env.PI_SESSION_ID = 'caller';
  expect((await p.cli('recover-workflow', 'held-run', '--recovery-claim', 'other')).stderr).toContain(
    'already claimed',
  );
  await p.ok('recover-workflow', 'held-run', '--recovery-claim', claimId);
  expect(p.record('held-run').env).toEqual({ PI_SESSION_ID: 'claimant' });
  expect((await p.cli('recover-workflow', 'held-run')).stderr).toContain('has completed');
});

test('a server, --reconcile, prune and a recovery leave a live run untouched', async () => {
  const { p, runner, step } = await heldRun();
  const before = p.record('held-run');
  const mcp = await startMcp({
    command: [process.execPath, entryPath('workflow-mcp'), 'mcp-serve'],
    env: p.env,
  });
  expect((await mcp.call('workflow_runs')).runs).toMatchObject([{ runKey: 'held-run', state: 'running' }]);
  await mcp.close();
  await p.statuses('--reconcile');
  await p.ok('prune', '--older-than', '0s');
  expect((await p.cli('recover-workflow', 'held-run')).stderr).toContain('is still running');
  expect([p.record('held-run'), isRunning(step)]).toEqual([before, true]);
  p.release('go');
  expect((await runner.finished).code).toBe(0);
});

test('a pause holds between steps until the run is resumed, and logs follows it to its end', async () => {
  const { p, runner } = await heldRun();
  const follower = p.start('logs', 'held-run', '--follow');
  await follower.printed(/Hold/);
  expect((await p.cli('control-workflow', 'pause', 'held-run', '--run-id', 'another')).code).toBe(1);
  const resume = /workflow-mcp (.*)/.exec(await p.ok('control-workflow', 'pause', 'held-run'))![1];
  p.release('go');
  await eventually(() => p.record('held-run').executionState === 'paused');
  expect(await p.statuses()).toMatchObject([{ stage: 'running', executionState: 'paused' }]);
  expect(p.mark('last')).toBe('');
  await p.ok(...resume.split(' '));
  expect((await runner.finished).code).toBe(0);
  const log = readFileSync(join(p.directoryOf('held-run')!, 'output.log'), 'utf8');
  expect(await follower.finished).toMatchObject({ code: 0, stdout: log });
});

test('a stop by run id ends the step, runs post and records the reason', async () => {
  const { p, runner, step } = await heldRun();
  await p.ok('stop-workflow', '--run-id', p.record('held-run').runId, '--reason', 'wrong task');
  expect((await runner.finished).code).toBe(130);
  expect([isRunning(step), p.mark('post'), p.mark('last')]).toEqual([false, 'interrupted\n', '']);
  expect(p.record('held-run')).toMatchObject({
    outcome: 'interrupted',
    errorMessage: expect.stringContaining('wrong task'),
  });
});

test('max-workflows admits exactly its number of launches made together', async () => {
  const p = project({ 'w.yml': `max-workflows: 2\n${held}` });
  const runners = [1, 2, 3, 4].map(() => p.start('run-workflow', 'w.yml', '--name', 'same'));
  await eventually(() => runners.filter(({ child }) => child.exitCode !== null).length === 2);
  expect((await p.statuses()).map(({ runKey }) => runKey).sort()).toEqual(['same', 'same-2']);
  p.release('go');
  const results = await Promise.all(runners.map(({ finished }) => finished));
  expect(results.filter(({ code, stderr }) => code === 1 && stderr.includes('max-workflows'))).toHaveLength(
    2,
  );
});

test.each([
  ['logs', '../outside'],
  ['recover-workflow', '..'],
  ['stop-workflow', 'a/../b'],
  ['merge', 'key', '--workspace', '../..'],
  ['list-workflow-statuses', '--workspace', '..'],
  ['run-workflow', 'w.yml', '--workspace', '../outside'],
])('%s refuses ".." in a key or workspace', async (...args) => {
  const p = project({ 'w.yml': held });
  expect(await p.cli(...args)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/is not a valid (run key|workspace)/),
  });
  expect(existsSync(p.registry)).toBe(false);
});

test('a run stored in format 1 is recovered with the outputs of its finished job', async () => {
  const fixtures = join(packageRoot(), 'packages/run-registry/src/fixtures');
  const p = project({
    'sample.workflow.yml': readFileSync(join(fixtures, 'sample.workflow.yml'), 'utf8'),
    mended: '',
  });
  const directory = join(p.registry, 'workspaces/default/error/sample');
  cpSync(join(fixtures, 'format-1'), directory, { recursive: true });
  writeFileSync(
    join(directory, 'run.json'),
    JSON.stringify(p.record('sample')).replaceAll('/project', p.cwd),
  );
  const output = await p.ok('recover-workflow', 'sample');
  expect(output).toContain('answer 42');
  expect(output).not.toContain('first ran');
});
