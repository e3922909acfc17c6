import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { project } from './testing/project.ts';

const sample = (name: string) =>
  readFileSync(join(import.meta.dirname, 'fixtures/before-manifests', name), 'utf8');

test('a run of the first release is recovered, merged and pruned without landing a copy or losing a file', async () => {
  const p = project({ 'w.yml': sample('w.yml'), '.gitignore': '.env\nnode_modules/\nlib/\n' });
  p.write('.env', 'KEY=rotated\n');
  p.write('node_modules/dep.js', '');
  const worktree = join(p.registry, 'worktrees/default/bad');
  p.git('worktree', 'add', '-q', '-b', 'worktree/bad', worktree);
  symlinkSync(join(p.cwd, 'node_modules'), join(worktree, 'node_modules'));
  const run = join(p.registry, 'workspaces/default/error/bad');
  const files = {
    [join(run, 'run.json')]: sample('run.json')
      .replaceAll('<project>', p.cwd)
      .replace('<registry>', p.registry)
      .replace('<base>', p.git('rev-parse', 'HEAD')),
    [join(run, '.run/state.json')]: sample('state.json'),
    [join(p.cwd, '.git/worktrees/bad/workflow-mcp-run')]: 'default/bad',
    [join(worktree, '.gitignore')]: 'lib/\n',
    [join(worktree, '.env')]: 'KEY=private\n',
    [join(worktree, 'lib/made.js')]: 'made\n',
    [join(worktree, 'c')]: 'c\n',
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  expect(await p.ok('diff', 'bad', '--stat')).toContain('2 files changed');
  await p.ok('recover-workflow', 'bad');
  expect((await p.cli('merge', 'bad')).stderr).toContain('git ignores: lib/made.js');
  await p.ok('merge', 'bad', '--leave', 'lib');
  expect(await p.ok('merge', 'bad')).toContain('Nothing to merge');
  expect(p.git('ls-tree', '-r', '--name-only', 'worktree/bad')).toBe('.gitignore\nc\nnotes.txt\nw.yml');
  expect(await p.ok('prune', '--older-than', '0s')).toMatch(/Kept.*lib\/made\.js.*\.env/);
});
