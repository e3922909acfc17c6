import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, runBin, temporaryFolder } from '../support/index.ts';
import { COMMIT, JUDGE, landingProject } from './testing/landing.ts';
import { holdUntil, project, standIn } from './testing/project.ts';

type Project = ReturnType<typeof landingProject>;

function moveOn(p: Project, file = 'later.txt') {
  p.write(file, 'later\n');
  p.commit();
}

describe('which run', () => {
  test("typed in another repository, merge names that repository's run; there, the namesake is no obstacle", async () => {
    const [p, other] = [landingProject(), landingProject()];
    const there = (...args: string[]) => runBin('workflow-mcp', args, { env: p.env, cwd: other.cwd });
    await p.pass('fix', 'echo 1 > ours.txt');
    await there('run-workflow', 'w.yml', '--name', 'fix', '--env', 'DO=echo 1 > theirs.txt');
    expect(await there('merge', 'fix')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('merge fix-2'),
    });
    expect([p.has('ours.txt'), other.has('theirs.txt')]).toEqual([false, false]);
    await p.ok('merge', 'fix');
    expect(p.has('ours.txt')).toBe(true);
  });

  test('a checkout in mid-rebase is refused', async () => {
    const p = landingProject();
    await p.pass('x', 'echo 1 > x.txt');
    moveOn(p);
    p.git('-c', 'sequence.editor=sed -i 1s/pick/edit/', 'rebase', '-qi', 'HEAD^');
    expect(await p.refused('merge', 'x')).toContain('in the middle of a rebase');
  });

  test('an edit made after the run is judged, or with no judge needs --force', async () => {
    for (const jobs of [{ test: JUDGE }, {}]) {
      const p = landingProject({ jobs });
      await p.pass('x', 'echo a > a.txt');
      writeFileSync(p.inWorktree('x', 'b.txt'), 'b\n');
      expect(await p.refused('merge', 'x')).toMatch(
        'test' in jobs ? 'does not pass' : 'has changed since it passed, in b.txt',
      );
      expect(await p.refused('merge', 'x', '--no-retest')).toContain('--force');
    }
  });

  test('what a later job changed is judged before it lands, and so is a run that left its judge out', async () => {
    const p = landingProject({
      jobs: { test: JUDGE, late: { needs: 'test', steps: [{ run: 'touch b.txt' }] } },
    });
    await p.pass('late', 'touch a.txt');
    await p.pass('part', 'touch a.txt b.txt', '--job', 'work');
    for (const key of ['late', 'part']) expect(await p.refused('merge', key)).toContain('does not pass');
  });
});

describe('the commit', () => {
  test.each([
    [
      'its summary, masked',
      `printf '# Summary\\n\\nRetry uploads.\\n\\nUses hunter2hunter2' > "$WORKFLOW_RUN_DIR/summary.md"`,
      'Retry uploads\n\nUses ***',
    ],
    ["a step's summary", 'workflow-mcp step complete --summary "Add retries"', 'Add retries'],
    ['its prompt', 'true', 'feat: retry'],
  ])('is worded from %s', async (_, script, message) => {
    const p = landingProject();
    await p.pass('x', `echo 1 > x.txt; ${script}`, '-p', 'feat: retry', '-s', 'KEY=hunter2hunter2');
    await p.ok('merge', 'x');
    expect(p.git('log', '-1', '--format=%B')).toBe(message);
  });

  test('-m is used even where the run committed everything', async () => {
    const p = landingProject();
    await p.pass('x', `echo 1 > x.txt; ${COMMIT}`);
    await p.ok('merge', 'x', '-m', '#12 Mine');
    expect(p.git('log', '-1', '--format=%s')).toBe('#12 Mine');
  });

  test("--squash lands one commit without the user's staged work, and counts as merged", async () => {
    const p = landingProject();
    await p.pass('x', `echo 1 > x.txt; ${COMMIT}; echo 2 > y.txt`);
    moveOn(p);
    p.write('notes.txt', 'mine\n');
    p.git('add', 'notes.txt');
    expect(await p.refused('merge', 'x', '--squash')).toContain('staged changes to notes.txt');
    p.git('reset', '-q');
    await p.ok('merge', 'x', '--squash', '-m', 'All');
    expect(p.git('log', '--format=%s')).toBe('All\nChange\nChange');
    expect([p.git('show', '--format=', '--name-only'), p.read('notes.txt')]).toEqual([
      'x.txt\ny.txt',
      'mine\n',
    ]);
    expect(await p.ok('merge', 'x')).toContain('Nothing to merge');
    expect(await p.prune()).toContain('Removed 1');
  });

  test('hooks in an ignored folder judge the commits of a run and of its merge', async () => {
    const p = landingProject({ files: { '.gitignore': '.hooks/\n' } });
    p.hook('.hooks/commit-msg', 'grep -q "^feat: " "$1" || { echo not conventional; exit 1; }');
    p.hook('.hooks/post-merge', '"$(cat "$MARKS/cli")" prune --older-than 0s > "$MARKS/pruned"');
    p.git('config', 'core.hooksPath', '.hooks');
    await p.pass('x', `which workflow-mcp > "$MARKS/cli"; echo 1 > x.txt; ! (${COMMIT})`);
    expect(await p.refused('merge', 'x')).toContain('not conventional');
    await p.ok('merge', 'x', '-m', 'feat: x');
    expect([p.git('show', '--format=%s', '--name-only'), p.mark('pruned')]).toEqual([
      'feat: x\n\nx.txt',
      expect.stringContaining('is being merged'),
    ]);
  });

  test.each([[[]], [['--squash']]])(
    'a hook that refuses the merge %j leaves the checkout as it was',
    async (flags) => {
      const p = landingProject();
      await p.pass('x', `echo 1 > x.txt; ${COMMIT}`);
      moveOn(p);
      p.write('notes.txt', 'unsaved\n');
      p.hook('.git/hooks/commit-msg', 'echo never; exit 1');
      expect(await p.refused('merge', 'x', ...flags)).toContain('never');
      expect([p.has('.git/MERGE_HEAD'), p.read('notes.txt')]).toEqual([false, 'unsaved\n']);
    },
  );

  test("an included file does not overwrite the user's ignored one", async () => {
    const p = landingProject({ files: { '.gitignore': '*.local\n' } });
    await p.pass('x', 'echo theirs > a.local');
    moveOn(p);
    p.write('a.local', 'mine\n');
    expect(await p.refused('merge', 'x', '--include', 'a.local')).toContain('would overwrite ignored');
    expect(p.read('a.local')).toBe('mine\n');
  });

  test('odd names land, and a wrong --include or --leave is refused', async () => {
    const p = landingProject({ files: { '.gitignore': '.env\n' }, worktree: { copy: ['.env'] } });
    p.write('.env', 'A=1\n');
    await p.pass(
      'x',
      `touch ':(x)*' -- -n $'a\\nb' $'caf\\xe9' __proto__; rm notes.txt; mkdir notes.txt; touch notes.txt/in`,
    );
    expect(await p.refused('merge', 'x', '--include', '.env')).toContain('never merged');
    expect(await p.refused('merge', 'x', '--include', '../x.txt')).toContain('names nothing');
    expect(await p.refused('merge', 'x', '--leave', '__proto__')).toContain('is not ignored');
    await p.ok('merge', 'x');
    expect(p.git('ls-files').split('\n')).toEqual([
      '-n',
      '.gitignore',
      ':(x)*',
      '__proto__',
      '"a\\nb"',
      '"caf\\351"',
      'notes.txt/in',
      'w.yml',
    ]);
  });
});

describe('what the run made', () => {
  test('lands where a file has become a folder, and a folder a file', async () => {
    const p = landingProject({ files: { 'in/a': 'a' } });
    await p.pass('x', 'rm -r notes.txt in; mkdir notes.txt; touch notes.txt/a in');
    await p.ok('merge', 'x');
    expect(p.git('ls-files')).toBe('in\nnotes.txt/a\nw.yml');
  });

  test.each([
    ['its own branch', '', 'git checkout -qb other HEAD~', 'worktree/x'],
    ['another branch', 'git checkout -qb side', 'git checkout -q -', 'side'],
    ['a detached head', 'git checkout -q --detach', 'git checkout -q -', '[0-9a-f]{12}'],
  ])('commits left on %s are named, and kept', async (_, before, after, place) => {
    const p = landingProject();
    await p.pass('x', `${before}\necho 1 > left.txt; ${COMMIT}; ${after}; echo 2 > x.txt`);
    const named = new RegExp(`left commits on ${place}`);
    expect(await p.cli('merge', 'x')).toMatchObject({ code: 0, stderr: expect.stringMatching(named) });
    expect(await p.prune()).toMatch(named);
  });

  test('a copy that the run changed neither lands nor goes', async () => {
    const p = landingProject({ files: { '.gitignore': '.env\n' }, worktree: { copy: ['.env'] } });
    p.write('.env', 'A=1\n');
    await p.pass('x', `echo B=2 >> .env; echo 1 > x.txt; ${COMMIT}`);
    await p.ok('merge', 'x');
    expect(await p.prune()).toContain('changed what was brought in: .env');
    expect([p.read('.env'), readFileSync(p.inWorktree('x', '.env'), 'utf8')]).toEqual([
      'A=1\n',
      'A=1\nB=2\n',
    ]);
  });

  test('a link to the checkout that a job made and committed does not land', async () => {
    const p = landingProject();
    await p.pass('x', `ln -s "$WORKFLOW_ORIGINAL_REPO_PATH/notes.txt" link; echo 1 > x.txt; ${COMMIT}`);
    await p.ok('merge', 'x');
    expect(p.git('ls-files')).toBe('notes.txt\nw.yml\nx.txt');
  });
});

describe('a retest', () => {
  test("has the run's set-up, outputs, artifacts and secrets, in a worktree made anew, and runs no agent", async () => {
    const check =
      'test -e deps -a -e "$WORKFLOW_RUN_DIR/plan.md" -a "${{ needs.plan.outputs.n }}${{ secrets.KEY }}" = 7hunter2hunter2';
    const p = landingProject({
      files: { '.gitignore': 'deps\n' },
      worktree: { afterCreated: 'touch deps' },
      jobs: {
        plan: {
          outputs: { n: '${{ steps.s.outputs.n }}' },
          steps: [{ id: 's', run: 'echo n=7 >> "$GITHUB_OUTPUT"; touch "$WORKFLOW_RUN_DIR/plan.md"' }],
        },
        review: { judge: true, steps: [{ run: 'claude -p Review' }] },
        test: {
          needs: 'plan',
          steps: [
            { run: { claude: 'claude -p Mend' } },
            { run: `${check}; echo test $(ls *.txt) >> "$MARKS/ran"`, 'restart-from': 'work' },
          ],
        },
      },
    });
    standIn(p, 'claude', 'echo agent >> "$MARKS/ran"');
    const secret = ['-s', 'KEY=hunter2hunter2'];
    await p.pass('x', `echo 1 > x.txt; ${COMMIT}`, ...secret);
    expect(existsSync(p.inWorktree('x'))).toBe(false);
    moveOn(p);
    const record = p.record('x');
    expect(await p.refused('merge', 'x')).toContain('KEY');
    await p.ok('merge', 'x', ...secret);
    expect(p.ran()).toEqual([
      'work',
      'agent',
      'agent',
      'test notes.txt x.txt',
      'test later.txt notes.txt x.txt',
    ]);
    expect([p.record('x'), await p.statuses(), p.git('worktree', 'list').split('\n')]).toEqual([
      record,
      [expect.anything()],
      [expect.anything()],
    ]);
  });

  test('leaves none of its own files in the work', async () => {
    const test = {
      ...JUDGE,
      steps: [{ run: 'if [ -e later.txt ]; then touch junk junk.log; fi' }],
    };
    const p = landingProject({ files: { '.gitignore': '*.log\n' }, jobs: { test } });
    await p.pass('x', 'echo 1 > x.txt');
    moveOn(p);
    await p.ok('merge', 'x');
    expect([p.has('junk'), p.read('x.txt')]).toEqual([false, '1\n']);
    expect(await p.prune()).toContain('Removed 1');
  });

  test('does not count a pass on files that changed meanwhile', async () => {
    const test = { ...JUDGE, steps: [{ run: 'rm -f later.txt' }] };
    const p = landingProject({ jobs: { test } });
    await p.pass('x', 'echo 1 > x.txt');
    moveOn(p);
    const { code, stderr } = await p.start('merge', 'x').finished;
    expect([code, p.has('x.txt'), stderr]).toEqual([
      1,
      false,
      expect.stringContaining('later.txt changed while'),
    ]);
  });

  const held = {
    ...JUDGE,
    steps: [{ run: `if [ -e later.txt ]; then echo yes > "$MARKS/held"; ${holdUntil('go')}; fi` }],
  };

  test.each(['SIGINT', 'SIGKILL'] as const)(
    'ended by %s loses nothing, and can be tried again',
    async (signal) => {
      const p = landingProject({ jobs: { test: held } });
      await p.pass('x', 'echo 1 > x.txt');
      moveOn(p);
      const merging = p.start('merge', 'x');
      await p.marked('held');
      merging.child.kill(signal);
      await merging.finished;
      expect([p.has('x.txt'), await p.ok('diff', 'x', '--stat')]).toEqual([
        false,
        expect.stringContaining('1 file changed'),
      ]);
      expect(await p.prune()).toContain('Removed 0');
      if (signal === 'SIGKILL') writeFileSync(p.inWorktree('x', 'mine.txt'), 'mine\n');
      p.release('go');
      const { code, stderr } = await p.cli('merge', 'x');
      expect([code, p.read('x.txt'), p.has('mine.txt')]).toEqual([0, '1\n', false]);
      const kept = /left commits on (\w+)/.exec(stderr)?.[1];
      expect(kept && p.git('show', `${kept}:mine.txt`)).toBe(signal === 'SIGKILL' ? 'mine' : undefined);
    },
  );

  test('keeps what the user writes and commits in the worktree meanwhile', async () => {
    const p = landingProject({ files: { '.gitignore': '*.log\n' }, jobs: { test: held } });
    await p.pass('x', 'echo 1 > x.txt');
    moveOn(p);
    const merging = p.start('merge', 'x');
    await p.marked('held');
    writeFileSync(p.inWorktree('x', 'committed.txt'), 'committed\n');
    execFileSync('bash', ['-c', COMMIT], { cwd: p.inWorktree('x') });
    const names = ['x.txt', 'staged.txt', 'new.txt', 'ignored.log'];
    for (const name of names) writeFileSync(p.inWorktree('x', name), `my ${name}`);
    p.git('-C', p.inWorktree('x'), 'add', 'staged.txt');
    p.release('go');
    const { code, stderr } = await merging.finished;
    expect([code, p.has('x.txt'), p.has('new.txt'), p.has('committed.txt')]).toEqual([
      1,
      false,
      false,
      false,
    ]);
    const commit = /committed in the worktree.*: (\w+)/.exec(stderr)![1];
    expect(p.git('show', `${commit}:committed.txt`)).toBe('committed');
    expect(await p.prune()).toContain(`left commits on ${commit}`);
    await p.ok('discard', 'x', '--yes');
    const folder = /Moved to (.*)/.exec(stderr)![1];
    expect(names.map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual(
      names.map((name) => `my ${name}`),
    );
  });

  test('does not count if the target moves meanwhile', async () => {
    const p = landingProject({ jobs: { test: held } });
    await p.pass('x', 'echo 1 > x.txt');
    moveOn(p);
    const merging = p.start('merge', 'x');
    await p.marked('held');
    moveOn(p, 'still-later.txt');
    p.release('go');
    expect([(await merging.finished).code, p.has('x.txt')]).toEqual([1, false]);
  });

  test('holds for merges typed at once', async () => {
    const p = landingProject({ jobs: { test: JUDGE } });
    await p.pass('a', 'touch a.txt');
    await p.pass('b', 'touch b.txt');
    await Promise.all([p.cli('merge', 'a'), p.cli('merge', 'b')]);
    expect([p.has('a.txt'), p.has('b.txt')].sort()).toEqual([false, true]);
  });
});

test('--pr pushes the branch and opens a pull request, again after gh has failed, and leaves the checkout alone', async () => {
  const p = landingProject();
  await p.pass('x', `echo 1 > x.txt; ${COMMIT}; echo 2 > y.txt`);
  const command = ['merge', 'x', '--pr', '--squash', '-m', 'Add $(x)\n\nAnd y'];
  expect(await p.refused(...command)).toContain('no remote');
  const remote = temporaryFolder();
  p.git('init', '-q', '--bare', remote);
  p.git('remote', 'add', 'origin', remote);
  standIn(p, 'gh', 'echo not logged in >&2; exit 4');
  expect(await p.refused(...command)).toContain('not logged in');
  standIn(p, 'gh', 'printf "%s\\n" "$@" > "$MARKS/gh"; echo https://example.invalid/pull/1');
  expect(await p.ok(...command)).toContain('https://example.invalid/pull/1');
  expect(p.mark('gh').trim().split('\n')).toEqual([
    'pr',
    'create',
    '--head',
    'worktree/x',
    '--base',
    'main',
    '--title',
    'Add $(x)',
    '--body',
    'And y',
  ]);
  expect(p.git('-C', remote, 'show', '--format=%s', '--name-only', 'worktree/x')).toBe(
    'Add $(x)\n\nx.txt\ny.txt',
  );
  expect(p.has('x.txt')).toBe(false);
});

describe('a recovery', () => {
  const deploy = {
    needs: 'test',
    steps: [{ run: `echo own > own.txt; echo yes > "$MARKS/held"; ${holdUntil('go')}` }],
  };

  test.each([
    ['in place', false],
    ['in a worktree', true],
  ])("of a run killed %s tells the run's own edits from later ones", async (_, worktree) => {
    const p = landingProject({ worktree, jobs: { test: JUDGE, deploy } });
    const runner = p.start('run-workflow', 'w.yml', '--name', 'x');
    await p.marked('held');
    runner.child.kill('SIGKILL');
    await eventually(() => !existsSync(join(p.directoryOf('x')!, '.run/life/sign')));
    await p.ok('recover-workflow', 'x', '--dry-run');
    appendFileSync(join(worktree ? p.inWorktree('x') : p.cwd, 'notes.txt'), 'untested\n');
    const refusal = await p.refused('recover-workflow', 'x');
    expect(refusal).toContain(', notes.txt has changed');
    p.release('go');
    await p.follow(refusal, 'go on as it is');
    expect(p.ran()).toEqual(['work', 'test']);
  });

  test('refuses another branch, and a merge judges the changes that one accepted', async () => {
    const p = landingProject({
      jobs: { test: JUDGE, deploy: { needs: 'test', steps: [{ run: 'test -e b.txt' }] } },
    });
    await p.attempt('x', 'touch a.txt');
    p.git('-C', p.inWorktree('x'), 'checkout', '-qb', 'wip');
    expect(await p.refused('recover-workflow', 'x')).toMatch(/HEAD has moved from worktree\/x .* to wip/);
    writeFileSync(p.inWorktree('x', 'b.txt'), '');
    await p.ok('recover-workflow', 'x', '--accept-changes');
    expect(await p.refused('merge', 'x')).toContain('does not pass');
  });
});

describe('ordinary repositories', () => {
  test('submodules within submodules are filled from the checkout, with a commit that was never pushed', async () => {
    const [p, lib, deep] = [landingProject({ jobs: { test: JUDGE } }), project(), project()];
    const submodule = ['-c', 'protocol.file.allow=always', 'submodule'];
    lib.git(...submodule, 'add', deep.cwd, 'deep');
    lib.commit();
    p.git(...submodule, 'add', lib.cwd, 'my lib');
    p.git(...submodule, 'update', '--init', '--recursive');
    p.write('my lib/notes.txt', 'local\n');
    p.git('-C', 'my lib', 'commit', '-qam', 'Local');
    p.commit();
    await p.pass(
      'x',
      'cat "my lib/notes.txt" "my lib/deep/notes.txt" > x.txt; git -C "my lib" remote get-url origin >> x.txt',
    );
    p.write('my lib/notes.txt', 'newer\n');
    p.git('-C', 'my lib', 'commit', '-qam', 'Newer');
    p.commit();
    await p.ok('merge', 'x');
    expect([p.read('x.txt'), p.git('status', '--porcelain')]).toEqual([`local\none\n${lib.cwd}\n`, '']);
    expect(await p.prune()).toContain('Removed 1');
  });

  test('a file written into a submodule that is not checked out is kept', async () => {
    const p = landingProject();
    p.git('-c', 'protocol.file.allow=always', 'submodule', 'add', project().cwd, 'lib');
    p.commit();
    p.git('submodule', 'deinit', '-f', 'lib');
    await p.pass('x', 'echo 1 > lib/made.txt');
    expect(await p.refused('merge', 'x')).toContain('lib is not checked out');
    expect(await p.prune()).toContain('Removed 0');
    expect(readFileSync(p.inWorktree('x', 'lib/made.txt'), 'utf8')).toBe('1\n');
  });

  test('a sparse checkout takes new files outside its cone, and loses none', async () => {
    const p = landingProject({ files: { 'in/a': 'a', 'out/b': 'b' } });
    p.git('sparse-checkout', 'set', 'in');
    await p.pass('x', 'mkdir new; echo 1 > new/c');
    await p.ok('merge', 'x');
    expect(p.git('ls-tree', '-r', '--name-only', 'HEAD')).toBe('in/a\nnew/c\nnotes.txt\nout/b\nw.yml');
  });

  test.each([
    ['git-crypt', ['git-crypt', 'init'], 'filter=git-crypt diff=git-crypt', 'GITCRYPT'],
    ['LFS', ['git-lfs', 'install', '--local'], 'filter=lfs diff=lfs merge=lfs -text', 'oid sha256:'],
  ])(
    'with %s, steps see the plain file and commits hold the stored one',
    async (_, [program, ...args], attributes, stored) => {
      const p = landingProject({ jobs: { test: JUDGE } });
      execFileSync(program, args, { cwd: p.cwd, env: p.env, stdio: 'pipe' });
      p.write('.gitattributes', `*.dat ${attributes}\n`);
      p.write('a.dat', 'plain\n');
      p.commit();
      await p.pass('x', 'cat a.dat a.dat > b.dat');
      moveOn(p, 'later.dat');
      await p.ok('merge', 'x');
      expect([p.read('b.dat'), p.git('cat-file', 'blob', 'HEAD:b.dat')]).toEqual([
        'plain\nplain\n',
        expect.stringContaining(stored),
      ]);
      expect(await p.prune()).toContain('Removed 1');
      expect(p.git('status', '--porcelain')).toBe('');
    },
  );

  test("a run launched by a git hook commits on its own branch, not the user's", async () => {
    const p = landingProject();
    Object.assign(p.env, { GIT_DIR: join(p.cwd, '.git'), GIT_INDEX_FILE: join(p.cwd, '.git/index') });
    await p.pass('x', `echo 1 > x.txt; ${COMMIT}`);
    expect([p.git('log', '--format=%s', 'main'), p.git('status', '--porcelain')]).toEqual(['Change', '']);
    expect(p.git('show', 'worktree/x:x.txt')).toBe('1');
  });

  test('a branch named worktree is no obstacle', async () => {
    const p = landingProject();
    p.git('checkout', '-qb', 'worktree');
    await p.pass('x', `echo 1 > x.txt; ${COMMIT}`);
    expect(await p.prune()).toContain('worktree-x is not merged');
    await p.ok('merge', 'x');
    expect([await p.prune(), p.read('x.txt')]).toEqual([expect.stringContaining('Removed 1'), '1\n']);
  });
});
