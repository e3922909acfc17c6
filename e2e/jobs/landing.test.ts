import { existsSync, readFileSync } from 'node:fs';
import { COMMIT, JUDGE, landingProject } from './testing/landing.ts';

test('after a second try under one name, merge gives the command for it, and takes the first only by force', async () => {
  const p = landingProject();
  await p.attempt('fix', 'echo bad > bad.txt; exit 1');
  await p.pass('fix', 'echo good > good.txt');
  const refusal = await p.refused('merge', 'fix', '--force');
  expect(await p.refused('merge', p.record('fix').runId)).toContain('did not pass');
  await p.follow(refusal, 'the latest');
  expect([p.has('good.txt'), p.has('bad.txt')]).toEqual([true, false]);
  await p.follow(refusal, 'the earlier');
  expect(p.has('bad.txt')).toBe(true);
});

test('an untracked file is no obstacle if the run brings the same, and is kept if it does not', async () => {
  const p = landingProject();
  await p.pass('x', 'echo same | tee twin.txt > other.txt');
  p.write('twin.txt', 'same\n');
  p.write('other.txt', 'mine\n');
  expect(await p.refused('merge', 'x')).toContain('other.txt');
  expect([p.read('twin.txt'), p.read('other.txt')]).toEqual(['same\n', 'mine\n']);
  p.write('other.txt', 'same\n');
  await p.ok('merge', 'x');
  expect([p.git('status', '--porcelain'), p.git('show', 'HEAD:twin.txt')]).toEqual(['', 'same']);
});

test('what was brought in never lands, though the run stops ignoring it and commits it', async () => {
  const afterCreated = 'ln -s "$WORKFLOW_ORIGINAL_REPO_PATH/node_modules" node_modules';
  const p = landingProject({
    files: { '.gitignore': '.env\nnode_modules/\n' },
    worktree: { copy: ['.env'], afterCreated },
  });
  p.write('.env', 'KEY=private\n');
  p.write('node_modules/dep.js', 'dep');
  await p.pass('x', `echo dist > .gitignore; ${COMMIT}; echo new > new.txt`);
  expect(await p.ok('diff', 'x')).not.toMatch(/private|120000/);
  await p.ok('merge', 'x');
  expect(p.git('log', '--format=', '--name-only', 'main').split('\n').sort()).toEqual([
    '.gitignore',
    '.gitignore',
    'new.txt',
    'notes.txt',
    'w.yml',
  ]);
  expect(await p.prune()).toContain('Removed 1');
  expect([p.read('.env'), p.read('node_modules/dep.js')]).toEqual(['KEY=private\n', 'dep']);
});

test('an ignored file that the jobs made stops a merge until it is settled, and is never pruned', async () => {
  const p = landingProject({ files: { '.gitignore': 'build/\nnode_modules/\n*.log\n' } });
  await p.pass(
    'x',
    'mkdir -p src/build build node_modules; echo 1 | tee src/build/a.js build/a.js node_modules/a run.log',
  );
  expect(await p.refused('merge', 'x')).toContain('git ignores: run.log, src/build/a.js\n');
  await p.ok('merge', 'x', '--include', 'src/build', '--leave', 'run.log');
  expect(p.git('show', '--format=', '--name-only')).toBe('src/build/a.js');
  expect(await p.prune()).toMatch(/Kept default\/x: .*ignores: run\.log\n/);
  expect(readFileSync(p.inWorktree('x', 'run.log'), 'utf8')).toBe('1\n');
});

test('two runs that pass alone cannot break the branch together', async () => {
  const p = landingProject({ jobs: { test: JUDGE } });
  await p.pass('a', 'echo a > a.txt');
  await p.pass('b', 'echo b > b.txt');
  await p.ok('merge', 'a');
  const refusal = await p.refused('merge', 'b');
  expect(refusal).toContain('does not pass together with main');
  expect(p.ran()).toEqual(['work', 'test', 'work', 'test', 'test']);
  expect(p.git('-C', p.inWorktree('b'), 'status', '--short', '--branch')).toBe('## worktree/b');
  expect(existsSync(p.inWorktree('b', 'a.txt'))).toBe(false);
  await p.follow(refusal, 'untested');
  expect([p.has('b.txt'), p.ran().length]).toEqual([true, 5]);
});

test('a recovery refuses a changed tree, and judges it again on request', async () => {
  const deploy = { needs: 'test', steps: [{ run: 'test -e "$MARKS/online"; echo deploy >> "$MARKS/ran"' }] };
  const p = landingProject({ worktree: false, jobs: { test: JUDGE, deploy } });
  await p.attempt('x', 'echo own > own.txt');
  p.release('online');
  p.write('w.yml', `${p.read('w.yml')}\n# Mended`);
  p.write('notes.txt', 'untested\n');
  const refusal = await p.refused('recover-workflow', 'x');
  expect(refusal).toContain(', notes.txt has changed');
  await p.follow(refusal, 'judge it again');
  expect(p.ran()).toEqual(['work', 'test', 'test', 'deploy']);
});
