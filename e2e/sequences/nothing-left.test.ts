import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brood, isRunning } from '../support/brood.ts';
import { eventually, startBin, temporaryHome } from '../support/index.ts';

const text = JSON.stringify;
const command = (args) => ({ tool_name: 'run_command', arguments: args });

const ENGINES = {
  shell: (script) => ({ run: `${script}; true` }),
  node: (script) => ({ engine: 'node', run: `require('child_process').execFileSync(${text(script)})` }),
  python: (script) => ({ engine: 'python', run: `import subprocess\nsubprocess.run([${text(script)}])` }),
};

function sequence(steps) {
  const { path, env } = temporaryHome();
  writeFileSync(join(path, 'flow.json'), text({ variables: { n: { type: 'number', default: 0 } }, steps }));
  return {
    path,
    start: (...flags) => startBin('terminator', ['mcp', 'run', 'flow.json', ...flags], { env }),
  };
}

describe.each(Object.keys(ENGINES))('every descendant of a %s command', (engine) => {
  test('has ended when a stopped run exits', async () => {
    const { script, born, survivors } = brood();
    const running = sequence([command(ENGINES[engine](script))]).start();
    await born();
    running.child.kill('SIGINT');
    await running.finished;
    expect(survivors()).toEqual([]);
  });

  test("ends when the run's whole group is killed", async () => {
    const { script, born, survivors } = brood();
    const running = sequence([command(ENGINES[engine](script))]).start();
    await born();
    process.kill(-running.child.pid!, 'SIGKILL');
    await eventually(() => survivors().length === 0);
  });
});

test('a timeout ends every descendant, and nothing that an earlier command or script left', async () => {
  const { script, stay, born, survivors, pidOf } = brood();
  const { finished } = sequence([
    command({ run: `${stay('shell')} &` }),
    command({
      engine: 'node',
      run: `require('child_process').execSync(${text(`setsid ${stay('script')} >/dev/null 2>&1 &`)})`,
    }),
    command({ ...ENGINES.node(script), timeout_ms: 4000 }),
  ]).start();
  await born();
  expect((await finished).stdout).toContain('timed out');
  const kept = [await pidOf('shell'), await pidOf('script')];
  expect([survivors(), kept.map(isRunning)]).toEqual([[], [true, true]]);
  for (const pid of kept) process.kill(pid);
});

test("a suspended batch keeps its results file, a killed one frees it, and an earlier release's lock is no obstacle", async () => {
  const { path, start } = sequence([
    command({ run: 'echo $$ >> ran; until [ -e go ]; do sleep 0.05; done' }),
  ]);
  const lock = join(path, 'results.jsonl.lock');
  writeFileSync(join(path, 'rows.csv'), 'n\n1\n2\n');
  mkdirSync(lock);
  const batch = () => start('--each', 'rows.csv', '--results', 'results.jsonl');
  const first = batch();
  await eventually(() => existsSync(join(path, 'ran')));
  first.child.kill('SIGSTOP');
  expect((await batch().finished).stderr).toContain('Another run is writing');
  first.child.kill('SIGKILL');
  await first.finished;
  writeFileSync(join(path, 'go'), '');
  await batch().finished;
  expect([readFileSync(join(path, 'ran'), 'utf8').match(/\n/g)!.length, existsSync(lock)]).toEqual([
    2,
    false,
  ]);
});
