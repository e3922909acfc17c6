import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { holdUntil, project } from './testing/project.ts';

const workflow = (script: string, worktree = 'true') => ({
  'w.yml': `worktree: ${worktree}\njobs:\n  work:\n    steps:\n      - run: |\n${script.replace(/^/gm, '          ')}\n`,
});
const COMMIT = 'git add -A && git -c user.name=Agent -c user.email=agent@example.com commit -qm Work';
const ALL_KINDS = `echo saved > committed.txt; ${COMMIT}\necho two >> notes.txt; echo new > 'untracked file.txt'`;

test('16 launches at once each get a worktree, and leave no stray branch', async () => {
  const p = project(workflow('pwd >> "$MARKS/places"'));
  await Promise.all(Array.from({ length: 16 }, () => p.ok('run-workflow', 'w.yml', '--name', 'crowd')));
  const runs = await p.statuses();
  expect(new Set(p.mark('places').trim().split('\n'))).toEqual(
    new Set(runs.map(({ worktreePath }) => worktreePath)),
  );
  expect(runs).toHaveLength(16);
  expect(p.git('branch', '--format=%(refname:short)').split('\n').sort()).toEqual(
    ['main', ...runs.map(({ runKey }) => `worktree/${runKey}`)].sort(),
  );
  expect(p.git('worktree', 'list').split('\n')).toHaveLength(1);

  expect(await p.ok('prune', '--older-than', '1h')).toContain('Removed 0');
  expect(await p.ok('prune', '--older-than', '0s')).toContain('Removed 16');
  expect([p.git('branch'), await p.statuses()]).toEqual(['* main', []]);
});

test('committed, changed and untracked work survives failure, stop, recovery, success and prune', async () => {
  const p = project(
    workflow(
      `if [ ! -e committed.txt ]; then\n${ALL_KINDS}\nexit 1\nfi\necho yes > "$MARKS/again"\n${holdUntil('go')}`,
    ),
  );
  const intact = async () => {
    expect(await p.ok('prune', '--older-than', '0s')).toContain('Removed 0');
    const read = (name: string) => readFileSync(join(p.record('work').worktreePath, name), 'utf8');
    expect(['committed.txt', 'notes.txt', 'untracked file.txt'].map(read)).toEqual([
      'saved\n',
      'one\ntwo\n',
      'new\n',
    ]);
  };
  expect((await p.cli('run-workflow', 'w.yml', '--name', 'work')).code).toBe(1);
  await intact();
  const recovery = p.start('recover-workflow', 'work');
  await p.marked('again');
  expect((await p.cli('merge', 'work')).stderr).toContain('still at work');
  await p.ok('stop-workflow', 'work');
  expect((await recovery.finished).code).toBe(130);
  await intact();
  p.release('go');
  await p.ok('recover-workflow', 'work');
  await intact();

  const status = () => p.git('-C', p.record('work').worktreePath, 'status', '--porcelain');
  const before = status();
  expect(await p.ok('diff', 'work')).toMatch(/\+saved.*\+two.*\+new/s);
  expect(status()).toBe(before);
  await p.ok('merge', 'work');
  expect(['committed.txt', 'notes.txt', 'untracked file.txt'].map(p.read)).toEqual([
    'saved\n',
    'one\ntwo\n',
    'new\n',
  ]);
  expect(await p.ok('merge', 'work')).toContain('Nothing to merge');
  expect(await p.ok('prune', '--older-than', '0s', '--dry-run')).toContain('Would remove 1');
  expect(await p.ok('prune', '--older-than', '0s')).toContain('Removed 1');
  expect(p.git('branch')).toBe('* main');
});

test.each([
  ["on the run's branch", '', 'is not merged'],
  ['on a detached head', 'git checkout -q --detach', 'no longer on'],
])('a commit %s is kept until it is merged', async (_, before, reason) => {
  const p = project(workflow(`${before}\necho saved > committed.txt; ${COMMIT}`));
  await p.ok('run-workflow', 'w.yml', '--name', 'work');
  expect(await p.ok('prune', '--older-than', '0s')).toContain(reason);
  await p.ok('merge', 'work');
  expect(p.read('committed.txt')).toBe('saved\n');
});

test("a merge that conflicts, or would overwrite the user's edit, changes nothing in the checkout", async () => {
  const p = project({ ...workflow(ALL_KINDS), 'mine.txt': 'mine\n' });
  await p.ok('run-workflow', 'w.yml', '--name', 'work');
  p.write('notes.txt', 'one\nthree\n');
  expect(await p.cli('merge', 'work')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('would be overwritten'),
  });
  expect(p.read('notes.txt')).toBe('one\nthree\n');

  p.commit();
  p.write('mine.txt', 'unsaved\n');
  const head = p.git('rev-parse', 'HEAD');
  expect(await p.cli('merge', 'work')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('conflicts with main in notes.txt'),
  });
  expect([p.git('rev-parse', 'HEAD'), p.git('status', '--porcelain'), p.read('mine.txt')]).toEqual([
    head,
    'M mine.txt',
    'unsaved\n',
  ]);
  expect(p.git('show', 'worktree/work:untracked file.txt')).toBe('new');
});

test('ignored files are copied on request, and uncommitted ones are warned of', async () => {
  const p = project({
    ...workflow(
      'cat .env config/local.json > "$MARKS/seen"; test ! -e draft.txt',
      "{ copy: ['.env', '**/local.json', '*.txt'] }",
    ),
    '.gitignore': '.env\nlocal.json\n',
  });
  p.write('.env', 'A=1\n');
  p.write('config/local.json', '{}\n');
  p.write('draft.txt', '');
  const { code, stdout, stderr } = await p.cli('run-workflow', 'w.yml');
  expect([code, p.mark('seen')]).toEqual([0, 'A=1\n{}\n']);
  expect(stdout + stderr).toMatch(/uncommitted changes.*draft\.txt/);
});

test('an existing branch of the same name is left alone, and a deleted worktree is made again', async () => {
  const p = project(
    workflow(`if [ ! -e committed.txt ]; then echo saved > committed.txt; ${COMMIT}; exit 1; fi`),
  );
  p.git('branch', 'worktree/work');
  await p.cli('run-workflow', 'w.yml', '--name', 'work');
  expect(p.record('work').worktreeBranch).toBe('worktree/work-2');
  rmSync(p.record('work').worktreePath, { recursive: true });
  await p.ok('recover-workflow', 'work');
  expect(p.git('rev-parse', 'worktree/work')).toBe(p.git('rev-parse', 'main'));
});

test('a path that another run has since taken is not read, merged or kept as this one', async () => {
  const p = project(workflow('eval "$DO"', '{ path: ../reused }'));
  await p.ok('run-workflow', 'w.yml', '--name', 'good', '--env', `DO=echo g > good.txt; ${COMMIT}`);
  await p.cli('run-workflow', 'w.yml', '--name', 'bad', '--env', 'DO=echo b > bad.txt; exit 1');
  expect(await p.ok('diff', 'good', '--stat')).toMatch(/good\.txt.*1 file changed/s);
  await p.ok('merge', 'good');
  expect(p.git('ls-files', '*.txt')).toBe('good.txt\nnotes.txt');
  expect(await p.ok('prune', '--older-than', '0s')).toMatch(/Kept default\/bad.*\nRemoved default\/good/);
  expect(p.read('../reused/bad.txt')).toBe('b\n');
});

test('a recovery does not pass over work that went with its worktree, or over the job that failed', async () => {
  const p = project({
    'w.yml': `worktree: true
jobs:
  write: { steps: [run: echo work > work.txt] }
  check: { steps: [run: test -e "$MARKS/mended"] }
  last: { steps: [run: cp work.txt "$MARKS"] }`,
  });
  await p.cli('run-workflow', 'w.yml', '--name', 'work');
  p.release('mended');
  expect((await p.cli('recover-workflow', 'work', '--job', 'last')).stderr).toContain(
    '"check" has not passed',
  );
  rmSync(p.record('work').worktreePath, { recursive: true });
  const { code, stderr } = await p.cli('recover-workflow', 'work');
  expect([code, stderr]).toEqual([1, expect.stringContaining('is gone')]);
  await p.ok(.../workflow-mcp (recover.*)/.exec(stderr)![1].split(' '));
  expect(p.mark('work.txt')).toBe('work\n');
});

test('work in a submodule or a nested repository is named, and stops a merge and a prune', async () => {
  const local = ['-c', 'protocol.file.allow=always', 'submodule'];
  const p = project(workflow(`git ${local.join(' ')} update --init; eval "$DO"`));
  p.git(...local, 'add', project().cwd, 'lib');
  p.commit();
  const work = {
    dirty: ['echo edit >> lib/notes.txt', 'lib has uncommitted changes'],
    unpushed: [
      `cd lib; echo edit >> notes.txt; ${COMMIT}; cd ..; ${COMMIT}`,
      'lib has commits that are not pushed',
    ],
    nested: [`git init -q app; cd app; echo x > x; ${COMMIT}`, 'app is a git repository of its own'],
  };
  const head = p.git('rev-parse', 'HEAD');
  await Promise.all(
    Object.entries(work).map(async ([name, [script, words]]) => {
      await p.ok('run-workflow', 'w.yml', '--name', name, '--env', `DO=${script}`);
      expect((await p.cli('diff', name)).stderr).toContain(words);
      expect(await p.cli('merge', name)).toMatchObject({ code: 1, stderr: expect.stringContaining(words) });
    }),
  );
  await p.ok('run-workflow', 'w.yml', '--name', 'clean', '--env', 'DO=true');
  expect(existsSync(p.record('clean').worktreePath)).toBe(false);
  expect(await p.ok('prune', '--older-than', '0s')).toContain('Removed 1, kept 3');
  expect(p.git('rev-parse', 'HEAD')).toBe(head);
});

test('a merge says when it brings commits that the run started from', async () => {
  const p = project(workflow('echo new > new.txt'));
  p.git('checkout', '-qb', 'dev');
  p.write('dev.txt', '');
  p.commit();
  await p.ok('run-workflow', 'w.yml', '--name', 'work');
  p.git('checkout', '-q', 'main');
  expect(await p.cli('merge', 'work')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('1 earlier commit'),
  });
});

test('a worktree that git fails to make leaves no branch or folder', async () => {
  const p = project(workflow('echo ran > "$MARKS/ran"'));
  writeFileSync(join(p.cwd, '.git/hooks/post-checkout'), '#!/bin/sh\necho the hook objects >&2; exit 1\n', {
    mode: 0o755,
  });
  expect((await p.cli('run-workflow', 'w.yml', '--name', 'work')).code).toBe(1);
  expect(p.record('work').errorMessage).toContain('the hook objects');
  expect([p.git('branch'), p.mark('ran'), existsSync(join(p.registry, 'worktrees/default/work'))]).toEqual([
    '* main',
    '',
    false,
  ]);
});

test("diff shows the run's work even where a git hook has pointed git at another repository", async () => {
  const p = project({ 'w.yml': 'worktree: true\njobs: { a: { steps: [run: echo two >> notes.txt] } }' });
  await p.ok('run-workflow', 'w.yml', '--name', 'edit');
  p.env.GIT_DIR = join(project().cwd, '.git');
  expect(await p.ok('diff', 'edit')).toContain('+two');
});

test('prune removes what fix wrote once no run needs it', async () => {
  const p = project();
  const fixes = join(p.registry, 'fixes');
  for (const name of ['used', 'unused', 'new']) {
    mkdirSync(join(fixes, name), { recursive: true });
    writeFileSync(join(fixes, name, 'fix.yml'), 'worktree: true\njobs: { a: { steps: [run: touch work] } }');
    if (name !== 'new') utimesSync(join(fixes, name), 0, 0);
  }
  await p.ok('run-workflow', join(fixes, 'used/fix.yml'));
  await p.ok('prune', '--older-than', '0s');
  expect(readdirSync(fixes)).toEqual(['new', 'used']);
});

test('the warning of uncommitted changes leaves out the workflow, which is read where it is', async () => {
  const p = project();
  p.write('flows/w.yml', "worktree: true\njobs: { a: { steps: [run: 'true'] } }");
  p.write('draft.txt', '');
  expect(await p.ok('run-workflow', 'flows/w.yml')).toMatch(
    /lacks the uncommitted changes in .*: draft\.txt\n/,
  );
});
