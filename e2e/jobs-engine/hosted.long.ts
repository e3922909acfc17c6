import { entryPath } from '@terminator-kit/core';
import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { eventually, startMcp } from '../support/index.ts';
import { CI, hostedProject } from './testing/hosted.ts';
import { project, yaml } from './testing/project.ts';

/** A job that checks out with these inputs, and notes what the script prints. */
const probe = (id: string, inputs: string, script: string) => `
  ${id}:
    steps:
      - { uses: actions/checkout@v4, with: { ${inputs} } }
      - run: |
          echo ${id}: $(${script}) >> $TRACE`;

const folders = ({ env }: { env: { WORKFLOW_MCP_HOME: string } }) =>
  readdirSync(join(env.WORKFLOW_MCP_HOME, 'jobs'));

test('checkout gives the history, refs and files that its inputs ask for', async () => {
  const refs = 'git for-each-ref --format="%(refname:short)" refs/heads refs/remotes refs/tags';
  const p = hostedProject(
    [
      probe('plain', '', `git rev-list --count HEAD; ${refs}; git rev-parse --abbrev-ref @{u}; cat a.txt`),
      probe('two', 'fetch-depth: 2', 'git rev-list --count HEAD'),
      probe('tags', 'fetch-depth: 2, fetch-tags: true', 'git tag'),
      probe('all', 'fetch-depth: 0', `git rev-list --count HEAD; ${refs}`),
      probe('tag', 'ref: v1', 'git describe; git branch --show-current; cat a.txt'),
      probe('theirs', 'ref: pages', 'git branch --show-current; cat a.txt'),
      probe('unfetched', 'ref: later', 'git branch --show-current; cat a.txt'),
      probe('deeper', '', 'git fetch -q --unshallow; git rev-list --count HEAD'),
      probe('cone', 'sparse-checkout: x', 'ls -d */*.md a.txt; git status --porcelain'),
      probe(
        'file',
        'sparse-checkout: y/y.md, sparse-checkout-cone-mode: false',
        'ls -d */*.md *.txt 2>/dev/null',
      ),
      probe('path', 'path: in/here', 'ls; cat in/here/a.txt'),
      probe('other', 'repository: octo/tools, path: t', 'git -C t branch --show-current; cat t/a.txt'),
    ].join(''),
    { 'a.txt': 'one', 'x/x.md': '', 'y/y.md': '' },
  );
  p.git('tag', '-am', 'First', 'v1');
  p.git('branch', 'pages');
  for (const text of ['two', 'three']) {
    p.write('a.txt', text);
    p.git('commit', '-qam', text);
  }
  p.git('tag', 'v2', 'HEAD^');
  const origin = p.addOrigin();
  p.git('branch', '-D', 'pages');
  p.git('-C', origin, 'branch', 'later', 'v2');
  p.git('clone', '-q', '--bare', '.', join(p.env.HOME, 'octo/tools'));
  p.write('a.txt', 'edited');
  const before = p.everything();

  const { jobs } = await p.ci({ env: { GITHUB_SERVER_URL: `file://${p.env.HOME}` } });
  expect(jobs.filter(({ status }) => status !== 'completed')).toEqual([]);
  expect(p.trace()).toEqual([
    'plain: 1 main origin/main origin/main edited',
    'two: 2',
    'tags: v2',
    'all: 3 main origin/main origin/pages v1 v2',
    'tag: v1 one',
    'theirs: pages one',
    'unfetched: later two',
    'deeper: 3',
    'cone: a.txt x/x.md',
    'file: y/y.md',
    'path: in edited',
    'other: main three',
  ]);
  expect(p.everything()).toEqual(before);
});

test("submodules come from the user's own, with their edits, and only when asked for", async () => {
  const p = hostedProject(
    probe('without', '', 'ls lib') +
      probe('direct', 'submodules: true', 'cat lib/a.txt; ls lib/inner; git status --porcelain') +
      probe(
        'nested',
        'submodules: recursive',
        'cat lib/inner/a.txt; git submodule status --recursive | grep -c "^ "',
      ),
  );
  const [lib, inner] = ['lib', 'inner'].map((name) => hostedProject(' {}', { 'a.txt': `${name}\n` }));
  const local = ['-c', 'protocol.file.allow=always', 'submodule', '--quiet'];
  for (const [outer, added, name] of [
    [lib!, inner!, 'inner'],
    [p, lib!, 'lib'],
  ] as const) {
    outer.git(...local, 'add', added.path, name);
    outer.git('commit', '-qm', 'Add');
  }
  p.git(...local, 'update', '--init', '--recursive');
  p.write('lib/a.txt', 'edited');
  const before = p.everything();
  expect((await p.ci()).errorMessage).toBeUndefined();
  expect(p.trace()).toEqual(['without:', 'direct: edited', 'nested: inner 2']);
  expect(p.everything()).toEqual(before);

  p.git('submodule', 'deinit', '--force', 'lib');
  writeFileSync(join(p.env.HOME, '.gitconfig'), '[protocol "file"]\nallow = always\n');
  await p.ci({ job: 'direct' });
  expect(p.trace().at(-1)).toBe('direct: lib');
});

test('odd files, and folders that are no ordinary checkout, arrive as they are', async () => {
  const script = probe(
    'a',
    '',
    'git status --porcelain; git -c core.quotePath=false ls-files -- . ":!.github"',
  );
  const p = hostedProject(script, { 'was-file': '', 'was-folder/x': '', 'secret.env': '' });
  rmSync(join(p.path, 'was-file'));
  rmSync(join(p.path, 'was-folder'), { recursive: true });
  symlinkSync('was-file', join(p.path, 'was-folder'));
  p.write('was-file/:ü', '');
  p.write('.gitignore', '*.env');
  p.git('rm', '-q', '--cached', 'secret.env');
  p.git('init', '-q', 'unborn');
  p.write('unborn/x', '');
  p.git('checkout', '-q', '--detach');
  const hostEnv = { ...p.env, WORKFLOW_MCP_HOME: join(p.path, 'registry'), GIT_DIR: join(p.path, '.git') };
  expect((await p.ci({ hostEnv })).errorMessage).toBeUndefined();
  expect(p.trace()).toEqual(['a: .gitignore flow.workflow.yml was-file/:ü was-folder']);

  const plain = project('', { [CI]: `on: push\njobs:${script}`, '.gitignore': '*.yml\n!ci.yml' });
  await plain.run({ workflowPath: join(plain.path, CI), cwd: plain.env.HOME });
  plain.git('init', '-q');
  await plain.run({ workflowPath: CI });
  expect(plain.trace()).toEqual(['a: .gitignore', 'a: .gitignore']);
});

test('no way of pushing gets uncommitted files out, and none writes to a repository without an origin', async () => {
  const ways = [
    'git push origin HEAD:refs/heads/leak',
    'git push --no-verify "$HOME/origin.git" HEAD:refs/heads/leak',
    'git remote set-url --push origin "$HOME/origin.git"; git push origin HEAD:refs/heads/leak',
    'git init -q site; cd site; git commit -qm x --allow-empty; git push "$HOME/origin.git" HEAD:refs/heads/leak',
  ];
  const p = hostedProject(
    ways.map((way, index) => `\n  j${index}: { steps: [uses: actions/checkout@v4, run: '${way}'] }`).join(''),
  );
  const before = p.everything();
  expect((await p.ci({ job: 'j0' })).jobs[0]!.tail).toContain('has no origin');
  expect(p.everything()).toEqual(before);

  const origin = p.addOrigin();
  const settings = `[user]\nname = Me\nemail = me@example.invalid\n[url "${origin}"]\npushInsteadOf = ${origin}\n`;
  writeFileSync(join(p.env.HOME, '.gitconfig'), settings);
  p.write('private.txt', 'x');
  expect((await p.ci()).jobs.map(({ tail }) => tail)).toEqual(
    ways.map(() => expect.stringContaining('--committed')),
  );
  expect(p.git('-C', origin, 'branch', '--list', 'leak')).toBe('');
});

test('a path that leads out of the workspace is refused, and nothing there is removed', async () => {
  const p = hostedProject(`
  a:
    steps:
      - run: ln -s "$HOME/my project" out
      - { uses: actions/checkout@v4, with: { path: out } }`);
  const before = p.everything();
  expect((await p.ci()).errorMessage).toContain('lies outside the workspace');
  expect(p.everything()).toEqual(before);
});

test('parallel legs share nothing, only the failed one goes on, and prune removes what is kept', async () => {
  const p = hostedProject(
    yaml`
  test:
    strategy: { fail-fast: false, matrix: { n: [1, 2, 3] } }
    steps:
      - uses: actions/checkout@v4
      - run: mkdir -p only/mine; test ! -e only/n; echo %{{ matrix.n }} > only/n; chmod a-w only
      - run: echo $(cat only/n a.txt) >> $TRACE; test %{{ matrix.n }} != 2`,
    { 'a.txt': 'old' },
  );
  await p.ci({ parallel: 3 });
  expect(folders(p)).toHaveLength(1);
  for (const text of ['edited', 'old']) {
    p.write('a.txt', text);
    expect((await p.recover({ fromFailedStep: true })).exitCode).toBe(1);
  }
  expect(p.trace().slice(3)).toEqual(['2 edited', '2 old']);
  expect((await p.recover({ fromFailedStep: true, dryRun: true })).notices).toMatch(
    /test \(2\) \[goes on in .*\n {2}- step 3/,
  );

  p.write(CI, p.read(CI).replace('mkdir', 'true; mkdir'));
  const { notices, record } = await p.recover({ fromFailedStep: true });
  expect(notices).toContain('runs from its first step: the steps before the failed one have changed');
  expect(record!.resumedAt).toBeUndefined();
  expect(folders(p)).toHaveLength(1);
  await p.cli('prune', '--older-than', '0s');
  expect(folders(p)).toEqual([]);
});

test('--from-failed-step starts a background step again, and is refused where nothing was kept', async () => {
  const p = hostedProject(`
  a:
    steps:
      - run: echo first >> $TRACE
      - { id: slow, background: true, run: 'echo slow >> $TRACE; exit 1' }
      - wait: slow`);
  await p.ci();
  expect((await p.recover({ fromFailedStep: true })).exitCode).toBe(1);
  expect(p.trace()).toEqual(['first', 'slow', 'slow']);

  const inPlace = hostedProject('\n  a: { steps: [run: exit 1] }');
  await inPlace.ci({ inPlace: true });
  await expect(inPlace.recover({ fromFailedStep: true })).rejects.toThrow('has no kept workspace');
});

test('a kept job folder and its saved state hold no secret, and a killed run keeps no folder', async () => {
  const p = hostedProject(yaml`
  a:
    env: { KEY: '%{{ secrets.KEY }}' }
    steps:
      - run: echo "COPY=$KEY" >> "$GITHUB_ENV"; echo "$KEY" > "$RUNNER_TEMP/key"; git config --global a.b "$KEY"
      - run: test -z "$HANG" || { echo hanging >> $TRACE; sleep 300; }; exit 1`);
  const { record } = await p.ci({ secrets: { KEY: 'very-secret-value' } });
  expect(existsSync(record!.keptWorkspaces![0]!.path)).toBe(true);
  expect(() => execFileSync('grep', ['-rq', 'very-secret-value', p.env.WORKFLOW_MCP_HOME])).toThrow();

  const running = p.start('run-workflow', CI, '--env', 'HANG=1');
  await p.traced('hanging');
  expect(folders(p)).toEqual(['1', '2']);
  running.child.kill('SIGKILL');
  await eventually(() => folders(p).length === 1);
});

test('no job waits for the removal of the workspace before it, and a kill does not cut that short', async () => {
  const p = hostedProject(
    `
  first: { steps: [run: touch built] }
  second: { needs: first, steps: [run: echo second in $PWD >> $TRACE] }`,
    { 'slow/rm': '#!/bin/sh\necho removing >> $TRACE; sleep 300' },
  );
  p.env.PATH = `${join(p.path, 'slow')}:${p.env.PATH}`;
  const running = p.start('run-workflow', CI);
  await eventually(() => p.trace().length === 3);
  expect(p.trace()).toContainEqual(expect.stringContaining('/jobs/1/work/'));
  expect(folders(p)).toHaveLength(2);
  expect(running.child.exitCode).toBeNull();
  running.child.kill('SIGKILL');
  await eventually(() => folders(p).length === 0);
});

test('what was not run is in the JSON and in JUnit', async () => {
  const p = hostedProject('\n  mac: { runs-on: macos-15, steps: [run: exit 1] }');
  expect((await p.cli('run-workflow', CI, '--name', 'x')).code).toBe(2);
  const shown = JSON.parse((await p.cli('show', 'x', '--format', 'json')).stdout);
  expect(shown.notRun).toEqual([{ job: 'mac', runsOn: 'macos-15' }]);
  await p.cli('report', 'x', '--junit', 'j.xml');
  expect(p.read('j.xml')).toContain('<skipped message="not run: it asks for macos-15"/>');
  expect((await p.cli('run-workflow', CI, '--platform', 'macos-15=host')).code).toBe(1);
});

test("a hosted file's dry run looks into remote workflows and actions, and leaves nothing", async () => {
  const p = hostedProject(`
  a: { steps: [uses: octo/tools/boxed@main, uses: octo/tools/boxed@v9] }
  b: { uses: octo/tools/${CI}@main }`);
  const tools = hostedProject('\n  win: { runs-on: windows-2025, steps: [run: dir] }', {
    'boxed/action.yml': 'runs: { using: docker, image: Dockerfile }',
  });
  mkdirSync(join(p.env.HOME, 'octo'));
  symlinkSync(tools.path, join(p.env.HOME, 'octo/tools'));
  const { notices } = await p.ci({ dryRun: true, env: { GITHUB_SERVER_URL: `file://${p.env.HOME}` } });
  expect(notices.split('Will not run here:\n')[1]!.split('\n')).toEqual([
    expect.stringContaining('no tag or branch "v9"'),
    expect.stringContaining('is a Docker action'),
    '  b / win: it asks for windows-2025',
  ]);
  expect(existsSync(p.env.WORKFLOW_MCP_HOME)).toBe(false);
});

test("this project's own CI file passes with uncommitted edits, and leaves them alone", async () => {
  const script = 'grep -q edited a.txt && echo $npm_lifecycle_event >> $TRACE && git clean -qfdx';
  const p = hostedProject(' {}', {
    [CI]: readFileSync(new URL(`../../${CI}`, import.meta.url), 'utf8'),
    'package.json': JSON.stringify({ scripts: { test: script, lint: script, typecheck: script } }),
  });
  p.write('a.txt', 'edited');
  const before = p.everything();
  const { exitCode, record } = await p.ci();
  expect([exitCode, p.trace(), record!.notRun!.length]).toEqual([0, ['test', 'lint', 'typecheck'], 3]);
  expect(p.everything()).toEqual(before);
});

test('a job that waits for an approval goes on in the workspace that it had', async () => {
  const p = hostedProject(`
  a:
    steps:
      - run: echo built > out.txt
      - approve: Ship it?
      - run: cat out.txt >> $TRACE`);
  await p.ci({ github: true });
  expect((await p.cli('approve', 'demo')).code).toBe(0);
  expect([p.trace(), folders(p)]).toEqual([['built'], []]);
});

test('the launch and recover tools take the same choices, and report the same caveats', async () => {
  const p = hostedProject(
    `
  win: { runs-on: windows-2025, steps: [run: exit 1] }
  mac:
    runs-on: macos-15
    steps: [uses: actions/checkout@v4, run: echo built >> $TRACE, run: grep good a.txt]`,
    { 'a.txt': 'bad' },
  );
  const command = [process.execPath, entryPath('workflow-mcp'), 'mcp-serve'];
  const server = await startMcp({ command, env: p.env, cwd: p.path });
  const endsAs = (state: string) =>
    eventually(async () => {
      const shown = await server.call('show_workflow', { runKey: 'x' });
      return shown.state === state && shown;
    });
  try {
    p.write('a.txt', 'good');
    const platforms = { 'macos-15': 'host' };
    await server.call('launch_workflow', { workflowPath: CI, name: 'x', committed: true, platforms });
    expect((await endsAs('failed')).keptWorkspaces).toHaveLength(1);
    p.git('commit', '-qam', 'Mend');
    await server.call('recover_workflow', { runKey: 'x', fromFailedStep: true });
    const caveats = { notRun: [{ job: 'win' }], resumedAt: [{ job: 'mac', step: 'step 3' }] };
    expect(await endsAs('success')).toMatchObject(caveats);
    expect(JSON.stringify(await server.call('workflow_runs', {}))).toContain('"runsOn":"windows-2025"');
    expect(p.trace()).toEqual(['built']);
  } finally {
    await server.close();
  }
});
