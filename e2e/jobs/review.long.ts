import { entryPath } from '@terminator-kit/core';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, runBin, startMcp, temporaryFolder } from '../support/index.ts';
import { COMMIT, landingProject } from './testing/landing.ts';
import { holdUntil, standIn } from './testing/project.ts';
import { AGENT, CHECK, reviewProject, WORK } from './testing/review.ts';

const KILL = 'kill -9 $PPID; sleep 20';
const GATE = { needs: 'work', steps: [{ approve: 'Go on?' }] };
const DEPLOY = { needs: 'gate', steps: [{ run: 'echo deploy >> "$MARKS/ran"' }] };
const failure = (text: string) => ({ code: 1, stdout: expect.stringContaining(text) });

describe('protect', () => {
  const work = { ...WORK, protect: ['test', '**/*.{snap,lock}', '!test/free.js'] };
  const files = { 'test/a.js': 'a\n', 'test/free.js': 'free\n', 'src/x.snap': 'x\n' };
  const once = { env: { FIX_LOOP_MAX_CYCLES: 0 }, jobs: { work } };

  test.each([
    ['a commit', `echo b > test/a.js; ${COMMIT}`],
    ['a rename', 'git mv test/a.js test/b.js'],
    ['an index that hides it', 'git update-index --assume-unchanged test/a.js; echo b > test/a.js'],
    ['a link', 'ln -sf free.js test/a.js'],
  ])('sees an edit behind %s', async (_how, script) => {
    expect(await reviewProject(once, [script], files).launch()).toMatchObject(
      failure('changed: test/a.js ('),
    );
  });

  test('holds through a kill and continue-on-error, and in the checkout itself', async () => {
    const jobs = { work: { ...work, 'continue-on-error': true } };
    const p = reviewProject(
      { ...once, worktree: undefined, jobs },
      [`echo y > src/x.snap; ${KILL}`, 'exit 1'],
      files,
    );
    p.write('test/a.js', 'uncommitted\n');
    await p.launch();
    expect(await p.cli('recover-workflow', 'x')).toMatchObject(failure('changed: src/x.snap (edited)\n'));
  });

  test("leaves the job its own files and those taken back, and the user's edits alone", async () => {
    const turns = [
      'echo 1 | tee test/new.js test/free.js; touch broken',
      'echo 2 > test/new.js; rm broken',
      'echo 3 > test/new.js',
    ];
    const p = reviewProject({ jobs: { work, check: CHECK } }, turns, files);
    expect((await p.launch()).code).toBe(0);
    writeFileSync(p.inWorktree('x', 'test/a.js'), 'mine\n');
    await p.ok('revise', 'x', '-p', 'More');
    expect([p.turns(), readFileSync(p.inWorktree('x', 'test/a.js'), 'utf8')]).toEqual([3, 'mine\n']);
  });

  test('covers what an earlier job wrote, and what triage does', async () => {
    const first = { steps: [{ run: 'echo t > test/bug.js' }] };
    const repair = [{ run: 'echo off > test/bug.js' }];
    const jobs = { first, work: { ...work, needs: 'first' }, check: CHECK };
    const p = reviewProject(
      { env: { FIX_LOOP_MAX_CYCLES: 1 }, jobs, repair },
      ['touch broken', 'rm broken'],
      files,
    );
    expect(await p.launch()).toMatchObject(failure('test/bug.js (edited)'));
  });
});

test('expect-changes fails work that was undone, and a revision that did nothing', async () => {
  const undone = `echo 2 > notes.txt; ${COMMIT}; echo one > notes.txt`;
  const p = reviewProject({ jobs: { work: { ...WORK, 'expect-changes': true } } }, [
    undone,
    'echo 3 > notes.txt',
  ]);
  expect(await p.launch()).toMatchObject(failure('changed no file'));
  await p.ok('recover-workflow', 'x');
  expect(await p.cli('revise', 'x', '-p', 'More')).toMatchObject(failure('no file since it was sent back'));
});

test('expect-changes does not count a registry that lies in the checkout', async () => {
  const p = reviewProject({ worktree: undefined, jobs: { work: { ...WORK, 'expect-changes': true } } }, []);
  p.env.WORKFLOW_MCP_HOME = join(p.cwd, 'runs');
  expect(await p.launch()).toMatchObject(failure('changed no file'));
});

describe('a wait', () => {
  test('is neither merged, recovered nor revised, and only one of two approvals goes through', async () => {
    const post = [{ run: 'echo "$WORKFLOW_OUTCOME" >> "$MARKS/ran"' }];
    const p = reviewProject({ jobs: { work: WORK, gate: GATE, deploy: DEPLOY }, post }, ['touch new.txt']);
    await p.launch();
    for (const command of [['merge'], ['recover-workflow'], ['revise', '-p', 'a'], ['stop-workflow']])
      expect(await p.refused(...command, 'x')).toContain('Approve: workflow-mcp approve x');
    expect(await p.statuses('--reconcile')).toEqual([expect.not.objectContaining({ stale: true })]);
    expect((await p.cli('logs', 'x', '--follow')).code).toBe(3);
    expect(await p.ok('show', 'x')).toMatch(/^Run x: waiting[^]*Waiting for approval\n {2}Go on\?/);
    const both = await Promise.all([p.cli('approve', 'x'), p.cli('approve', 'x')]);
    expect([both.map(({ code }) => code).sort(), p.ran()]).toEqual([
      [0, 1],
      ['waiting', 'deploy', 'success'],
    ]);
    expect(await p.refused('reject', 'x', '-p', 'No')).toContain('not waiting');
  });

  test("cannot be approved by another run's step, or skipped by proceed.md", async () => {
    const skip = 'rm broken; printf -- "---\\nproceed-to: check\\n---\\n" > "$WORKFLOW_RUN_DIR/proceed.md"';
    const p = reviewProject({ jobs: { work: WORK, gate: GATE, check: { ...CHECK, needs: 'gate' } } }, [
      'touch broken',
      skip,
    ]);
    await p.launch();
    p.write('other.yml', JSON.stringify({ jobs: { a: { steps: [{ run: 'workflow-mcp approve x' }] } } }));
    expect(await p.cli('run-workflow', 'other.yml')).toMatchObject(failure('for a person to do'));
    expect(await p.cli('approve', 'x')).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('cannot be skipped'),
    });
  });

  test('stores no secret, and hands one on to the steps after it', async () => {
    const steps = [
      { run: 'echo "A=$S" >> $GITHUB_ENV; echo "key $S" > notes.txt', env: { S: '${{ secrets.S }}' } },
      { approve: 'notes.txt' },
      { run: 'echo "$A" >> "$MARKS/ran"' },
    ];
    const p = reviewProject({ jobs: { work: { steps } } }, []);
    const secret = ['--secret', 'S=hunter2-hunter3'];
    expect((await p.launch(...secret)).stdout).toContain('key ***');
    for (const file of ['run.json', '.run/state.json', 'output.log'])
      expect(readFileSync(join(p.directoryOf('x')!, file), 'utf8')).not.toContain('hunter');
    expect(await p.refused('approve', 'x')).toContain('needs secrets');
    await p.ok('approve', 'x', ...secret);
    expect(p.ran()).toEqual(['hunter2-hunter3']);
  });

  test('is answered for each of two jobs that ask side by side', async () => {
    const job = (name: string) => ({ steps: [{ approve: name }, { run: `echo ${name} >> "$MARKS/ran"` }] });
    const p = reviewProject({ jobs: { a: job('a'), b: job('b') } }, []);
    await p.launch('--parallel', '2');
    const { message } = p.record('x').waitingFor;
    expect([(await p.cli('approve', 'x')).code, p.ran()]).toEqual([3, [message]]);
    await p.ok('approve', 'x');
    expect(p.ran().sort()).toEqual(['a', 'b']);
  });

  test.each([
    ['only a job can', { post: [{ approve: 'a' }], jobs: { work: WORK } }],
    ['in a matrix', { jobs: { a: { strategy: { matrix: { n: [1] } }, steps: [{ approve: 'a' }] } } }],
    ['beside other steps', { jobs: { a: { steps: [{ parallel: [{ approve: 'a' }] }] } } }],
    [
      'after a background step',
      { jobs: { a: { steps: [{ run: 'true', background: true }, { approve: 'a' }] } } },
    ],
  ])('is refused at load: %s', async (said, workflow) => {
    expect(await reviewProject(workflow, []).refused('run-workflow', 'w.yml')).toContain(said);
  });
});

describe('a revision', () => {
  test('makes a removed worktree again, and masks what the run masked', async () => {
    const turns = [
      `echo ::add-mask::hunter2-hunter3; touch a; ${COMMIT}`,
      'test -e a; echo hunter2-hunter3 | tee b',
    ];
    const p = reviewProject({ jobs: { work: WORK } }, turns);
    await p.launch();
    expect(existsSync(p.inWorktree('x'))).toBe(false);
    expect(await p.ok('revise', 'x', '-p', 'Add b')).not.toMatch(/hunter|is gone/);
    await p.ok('merge', 'x');
    expect([p.has('a'), p.has('b')]).toEqual([true, true]);
  });

  test('is refused while the run is being merged', async () => {
    const steps = [{ run: `if [ -e moved ]; then echo > "$MARKS/held"; ${holdUntil('go')}; fi` }];
    const p = reviewProject({ jobs: { work: WORK, check: { needs: 'work', judge: true, steps } } }, [
      'touch a',
    ]);
    await p.launch();
    p.write('moved', '');
    p.commit();
    const merging = p.cli('merge', 'x');
    await eventually(() => p.mark('held') !== '');
    expect((await p.cli('revise', 'x', '-p', 'More')).stderr).toContain('being merged');
    p.release('go');
    expect([(await merging).code, p.turns()]).toEqual([0, 1]);
  });

  test('reopens a run of the first release', async () => {
    const p = reviewProject({ jobs: { work: WORK } }, []);
    const fixtures = new URL('../../packages/run-registry/src/fixtures/', import.meta.url);
    const folder = join(p.registry, 'workspaces/default/error/sample');
    cpSync(new URL('format-1', fixtures), folder, { recursive: true });
    const record = { ...p.record('sample'), workflowPath: join(p.cwd, 'w.yml'), originalRepoPath: p.cwd };
    writeFileSync(join(folder, 'run.json'), JSON.stringify(record));
    await p.ok('revise', 'sample', '-p', 'Once more');
    expect(p.told(1)).toContain('Once more');
  });
});

describe('merge --resolve', () => {
  const jobs = { work: { ...WORK, protect: ['notes.txt', 'test'], 'expect-changes': true }, check: CHECK };
  const moveOn = (p: ReturnType<typeof reviewProject>, script: string) => {
    p.git('-c', `alias.do=!${script}`, 'do');
    p.commit();
  };

  test("blames the agent neither for the target's edits nor for a protected conflict, and survives a kill", async () => {
    const p = reviewProject({ jobs }, ['echo run > notes.txt', KILL, 'echo both > notes.txt'], {
      'test/a': '1',
    });
    await p.launch('--allow-protected', 'notes.txt');
    moveOn(p, 'echo mine > notes.txt; echo 2 > test/a');
    await p.cli('merge', 'x', '--resolve');
    // Until the watchdog has ended the killed run's step, that is the reason given.
    await eventually(async () => !(await p.refused('merge', 'x')).includes('still at work'));
    expect(await p.refused('merge', 'x')).toContain('did not pass');
    await p.ok('recover-workflow', 'x');
    expect(await p.ok('diff', 'x', '--stat')).not.toContain('test/a');
    await p.ok('merge', 'x');
    expect([p.read('notes.txt'), p.read('test/a'), p.turns()]).toEqual(['both\n', '2\n', 3]);
  });

  test('lands nothing while a conflict without markers is left alone', async () => {
    const p = reviewProject({ jobs: { work: WORK } }, ['echo run > notes.txt']);
    await p.launch();
    moveOn(p, 'rm notes.txt');
    await p.refused('merge', 'x', '--resolve');
    expect(p.told(3)).toContain('one side removed them: notes.txt');
  });

  test('hands over a failed retest, which show tells of, through MCP', async () => {
    const p = reviewProject({ jobs }, ['touch a', 'rm broken']);
    await p.launch();
    moveOn(p, 'touch broken');
    await p.refused('merge', 'x');
    expect(await p.ok('show', 'x')).toMatch(
      /Failed retest, together with main\n {2}"check" failed[^]*--resolve/,
    );
    const server = await startMcp({
      command: [process.execPath, entryPath('workflow-mcp'), 'mcp-serve'],
      ...p,
    });
    try {
      expect(await server.call('merge_workflow', { runKey: 'x', resolve: true })).toMatchObject({
        merged: false,
      });
      await p.finished('x');
      expect(await p.ok('show', 'x')).not.toContain('Failed retest');
      await server.call('revise_workflow', { runKey: 'x', prompt: 'Nothing' });
      expect((await p.finished('x')).outcome).toBe('failed');
      writeFileSync(join(p.marks, 'do4'), 'touch b');
      await p.ok('recover-workflow', 'x');
      expect(await server.call('merge_workflow', { runKey: 'x' })).toMatchObject({ merged: true });
    } finally {
      await server.close();
    }
    expect([p.has('a'), p.has('b'), p.has('broken')]).toEqual([true, true, false]);
  });
});

test('an agent step hears a rejection, a protected edit, a revision and a conflict', async () => {
  const steps = [{ agent: 'claude', prompt: '${{ env.WORKFLOW_CONTEXT }}' }];
  const work = { steps, 'expect-changes': true, protect: 'keep.txt' };
  const turns = [
    'echo 1 > notes.txt',
    'rm keep.txt',
    'git checkout keep.txt',
    'echo 2 > notes.txt',
    'echo 3 > notes.txt',
  ];
  const p = reviewProject({ jobs: { work, gate: GATE, check: CHECK } }, turns, { 'keep.txt': 'k' });
  standIn(p, 'claude', `${AGENT}\ncat > "$MARKS/told$n"`);
  const waits = async (...args: string[]) => {
    expect(await p.cli(...args)).toMatchObject({ code: 3 });
    await p.ok('approve', 'x');
  };
  await p.launch();
  await waits('reject', 'x', '-p', 'Not like that');
  await waits('revise', 'x', '-p', 'Write two');
  p.write('notes.txt', 'mine\n');
  p.commit();
  await waits('merge', 'x', '--resolve');
  await p.ok('merge', 'x');
  expect([2, 3, 4, 5].map(p.told)).toEqual(
    ['Not like that', 'keep.txt (removed)', 'Write two', 'in conflict: notes.txt'].map((text) =>
      expect.stringContaining(text),
    ),
  );
  expect(p.read('notes.txt')).toBe('3\n');
});

test('a file that appears in the worktree cannot make a retest pass', async () => {
  const run = `if [ -e moved ]; then echo > "$MARKS/held"; ${holdUntil('go')}; test -e helper; fi`;
  const p = landingProject({ jobs: { test: { needs: 'work', judge: true, steps: [{ run }] } } });
  await p.pass('x', 'touch a');
  p.write('moved', '');
  p.commit();
  const refusal = p.refused('merge', 'x');
  await eventually(() => p.mark('held') !== '');
  writeFileSync(p.inWorktree('x', 'helper'), '');
  p.release('go');
  expect(await refusal).toContain('does not pass together with main');
});

test('a pull request says what was asked, what passed and what became of the tests', async () => {
  const p = reviewProject({ jobs: { work: WORK, check: CHECK } }, ['rm a.test.js'], { 'a.test.js': 'a' });
  await p.launch();
  const remote = temporaryFolder();
  p.git('init', '-q', '--bare', remote);
  p.git('remote', 'add', 'origin', remote);
  standIn(p, 'gh', 'printf %s "${@: -1}" > "$MARKS/body"');
  await p.ok('merge', 'x', '--pr');
  expect(p.mark('body')).toMatch(
    /> The task\n\nRun `x` of w passed: work, check\.[^]*a\.test\.js: .*deleted/,
  );
});

test('the list fits a terminal of 80 columns', async () => {
  const steps = [{ name: 'A step whose name is long enough to be cut', run: AGENT }];
  const p = reviewProject({ name: 'Implement a task', jobs: { work: { steps } } }, ['exit 1']);
  await p.launch('--name', 'retry-failed-uploads');
  const { stdout } = await runBin('workflow-mcp', ['list-workflow-statuses'], {
    ...p,
    env: { ...p.env, COLUMNS: '80' },
  });
  expect(stdout).toMatch(/^RUN +STATUS +STARTED .* AT\nretry-failed-uploads +failed .* work > A step/);
  expect(stdout.split('\n').filter(({ length }) => length > 80)).toEqual([]);
});
