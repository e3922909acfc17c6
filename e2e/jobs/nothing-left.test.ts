import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { brood, isRunning } from '../support/brood.ts';
import { eventually } from '../support/index.ts';
import { holdUntil, project, TMUX_LAUNCH } from './testing/project.ts';

const workflow = (...steps) => JSON.stringify({ jobs: { work: { steps } } });

test("a cancelled step's descendants have all ended by the next step, and an earlier step's server has not", async () => {
  const { script, stay, born, survivors, pidOf } = brood();
  const p = project({
    'w.yml': workflow(
      { run: `setsid ${stay('server')} &` },
      { id: 'brood', run: script, background: true },
      { run: holdUntil('cancel') },
      { cancel: 'brood' },
      { run: `echo > "$MARKS/after"; ${holdUntil('go')}` },
    ),
  });
  const runner = p.start('run-workflow', 'w.yml');
  await born();
  p.release('cancel');
  await p.marked('after');
  const server = await pidOf('server');
  expect([survivors(), isRunning(server)]).toEqual([[], true]);
  p.release('go');
  await runner.finished;
  expect(isRunning(server)).toBe(false);
});

test('a killed runner takes its step and its servers with it, but not what was told to outlive it', async () => {
  const { script, stay, born, survivors, pidOf } = brood();
  const leave = [
    `env -i ${stay('grouped')} &`,
    `setsid ${stay('daemon')} &`,
    `setsid env -u WORKFLOW_STATUS_FILE ${stay('kept')} &`,
  ];
  const p = project({ 'w.yml': workflow({ run: leave.join('\n') }, { run: script }) });
  const runner = p.start('run-workflow', 'w.yml');
  await born();
  const [kept, ...servers] = await Promise.all(['kept', 'grouped', 'daemon'].map(pidOf));
  process.kill(-runner.child.pid!, 'SIGKILL');
  await eventually(() => survivors().length === 0 && !servers.some(isRunning));
  expect(isRunning(kept)).toBe(true);
  process.kill(kept);
});

test("a recovery that begins at once is not hurt by the killed runner's clean-up", async () => {
  const step = `trap '' TERM; echo $$ >> "$MARKS/step"; ${holdUntil('go')}`;
  const p = project({ 'w.yml': workflow({ run: step }) });
  const runner = p.start('run-workflow', 'w.yml', '--name', 'held');
  const first = Number(await p.marked('step'));
  runner.child.kill('SIGKILL');
  await runner.finished;
  const recovery = p.start('recover-workflow', 'held');
  await eventually(() => p.mark('step').split('\n').length === 3);
  expect(isRunning(first)).toBe(false);
  p.release('go');
  expect((await recovery.finished).code).toBe(0);
});

test.each([
  ['tmux', TMUX_LAUNCH, 'SIGTERM'],
  ['the background', `launch-command: '{command} &'`, 'SIGKILL'],
] as const)('a run that a step launched into %s outlives that step', async (_, launch, signal) => {
  const inner = `${launch}\njobs: { work: { steps: [{ run: ${JSON.stringify(holdUntil('go'))} }] } }`;
  const outer = `workflow-mcp run-workflow inner.yml --name inner; echo $$ > "$MARKS/step"; sleep 300`;
  const p = project({ 'inner.yml': inner, 'outer.yml': workflow({ run: outer }) });
  try {
    const runner = p.start('run-workflow', 'outer.yml');
    const step = Number(await p.marked('step'));
    runner.child.kill(signal);
    await eventually(() => !isRunning(step));
    p.release('go');
    expect((await p.finished('inner')).outcome).toBe('success');
  } finally {
    p.tmux('kill-server');
  }
});

test("a killed runner takes a git hook's descendants with it", async () => {
  const { script, born, survivors } = brood();
  const p = project({ 'w.yml': 'worktree: true\njobs: { work: { steps: [run: "true"] } }' });
  symlinkSync(script, join(p.cwd, '.git/hooks/post-checkout'));
  const runner = p.start('run-workflow', 'w.yml');
  await born();
  runner.child.kill('SIGKILL');
  await eventually(() => survivors().length === 0);
});
