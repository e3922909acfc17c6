import { formatSummary } from '@terminator-kit/job-runner';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CI, hostedProject } from './testing/hosted.ts';
import { isAlive, yaml } from './testing/project.ts';

test("each job gets the user's files in a clean tree, and nothing that it does reaches them or the next job", async () => {
  const p = hostedProject(
    yaml`
  first:
    steps:
      - run: echo before $(ls -A) >> $TRACE
      - uses: actions/checkout@v4
      - run: |
          test -z "$(git status --porcelain)" && test $(git rev-parse HEAD) = $GITHUB_SHA
          test "$PWD" = "%{{ github.workspace }}" && test "$(dirname "$PWD")" = "$RUNNER_WORKSPACE"
          git reset -q --hard && git clean -qfdx
          echo $(cat *.txt) $(git config --global user.name) >> $TRACE
          git config --global user.name bot
          echo built > built.txt && git add -A && git commit -qm release && git tag v9
          sleep 300 &
          echo $! > $HOME/server
  second:
    needs: first
    steps:
      - uses: actions/checkout@v4
      - run: echo $(cat *.txt) $(git config --global user.name) >> $TRACE; ! ps -o stat= -p $(cat $HOME/server) | grep -v Z`,
    { 'a.txt': 'old', 'gone.txt': 'gone', '.gitignore': 'ignored.txt' },
  );
  const settings = '[user]\nname = Me\nemail = me@example.invalid\n';
  writeFileSync(join(p.env.HOME, '.gitconfig'), settings);
  p.write('a.txt', 'edited,');
  p.write('new.txt', 'new');
  p.write('ignored.txt', 'ignored');
  rmSync(join(p.path, 'gone.txt'));
  const before = p.everything();

  expect((await p.ci()).errorMessage).toBeUndefined();
  expect(p.trace()).toEqual(['before', 'edited,new Me', 'edited,new Me']);
  expect(p.everything()).toEqual(before);
  expect(readFileSync(join(p.env.HOME, '.gitconfig'), 'utf8')).toBe(settings);
  expect(isAlive(readFileSync(join(p.env.HOME, 'server'), 'utf8'))).toBe(false);
  expect(readdirSync(join(p.env.WORKFLOW_MCP_HOME, 'jobs'))).toEqual([]);
});

test('an agent workflow in .github/workflows that is given a prompt runs in the checkout, whatever its label', async () => {
  const p = hostedProject(`
  work:
    runs-on: windows-latest
    steps: [run: echo "$WORKFLOW_CONTEXT" > done.txt]`);
  expect((await p.cli('run-workflow', CI, '-p', 'the task')).code).toBe(0);
  expect(p.read('done.txt')).toBe('the task\n');

  const platforms = { 'windows-*': 'host' };
  expect((await p.ci({ prompt: 'hosted', github: true, platforms })).exitCode).toBe(0);
  expect(p.read('done.txt')).toBe('the task\n');
  expect((await p.ci({ inPlace: true, platforms })).exitCode).toBe(0);
  expect(p.read('done.txt')).toBe('\n');
  await expect(p.ci({ prompt: 'x', committed: true })).rejects.toThrow('--committed needs a hosted run');
});

test('in a job that is not hosted, a checkout into a path has the latest edits, and keeps its own files', async () => {
  const p = hostedProject(
    `
  test:
    steps:
      - { uses: actions/checkout@v4, with: { path: copy } }
      - run: echo $(cat copy/*.txt) >> $TRACE; echo built > copy/z.txt`,
    { 'a.txt': 'committed\n' },
  );
  for (const text of ['edited', 'again']) {
    p.write('a.txt', `${text}\n`);
    await p.ci({ prompt: 'Work' });
  }
  expect(p.trace()).toEqual(['edited', 'again built']);
});

test('a push fails with uncommitted files, and works with --committed', async () => {
  const p = hostedProject(`
  release:
    steps:
      - uses: actions/checkout@v4
      - run: git tag v1 && git push --no-verify origin v1`);
  const origin = p.addOrigin();
  p.write('private.txt', 'x');
  expect((await p.ci()).jobs[0]).toMatchObject({
    status: 'failed',
    tail: expect.stringContaining('--committed'),
  });
  expect(p.git('-C', origin, 'tag')).toBe('');
  expect((await p.ci({ committed: true })).exitCode).toBe(0);
  expect(p.git('-C', origin, 'ls-tree', '--name-only', 'v1')).not.toContain('private.txt');
});

test('a script that fetches the whole history gets it, although origin lacks the last commits', async () => {
  const p = hostedProject(
    `
  version:
    steps:
      - uses: actions/checkout@v4
      - run: ./version.sh
  plain:
    steps:
      - uses: actions/checkout@v4
      - run: git fetch -q --depth=1 origin main; git rev-list --count HEAD >> $TRACE`,
    {
      'version.sh':
        'cd ..; git -C "$GITHUB_WORKSPACE" fetch -q --unshallow && cd - && git rev-list --count HEAD >> $TRACE',
    },
  );
  const commit = (name: string) => {
    p.write(name, name);
    p.commitAll();
  };
  commit('pushed');
  p.addOrigin();
  commit('unpushed');
  commit('latest');
  p.write('uncommitted', 'x');
  expect([(await p.ci()).exitCode, p.trace()]).toEqual([0, ['4', '1']]);
});

test("called from a run with a worktree, a hosted file judges the agent's edit", async () => {
  const p = hostedProject(
    `
  test:
    steps:
      - { uses: actions/checkout@v4, with: { fetch-depth: 0 } }
      - run: echo $(cat a.txt) $(git diff --name-only origin/main...HEAD) >> $TRACE; echo litter > a.txt`,
    { 'a.txt': 'old' },
    `
worktree: true
jobs:
  implement: { steps: [run: echo "$WORKFLOW_CONTEXT" > a.txt] }
  judge: { needs: implement, uses: ./${CI} }`,
  );
  const { exitCode, record } = await p.run({ prompt: 'fixed' });
  expect([exitCode, p.trace()]).toEqual([0, ['fixed a.txt']]);
  expect(readFileSync(join(record!.worktreePath!, 'a.txt'), 'utf8')).toBe('fixed\n');
});

test('a leg for another system is not run, and the summary, the record and a dry run say so', async () => {
  const p = hostedProject(yaml`
  test:
    strategy: { matrix: { os: [self-hosted, windows-latest] } }
    runs-on: %{{ matrix.os }}
    steps: [run: 'echo %{{ matrix.os }} >> $TRACE']
  sign: { runs-on: [self-hosted, Windows], steps: [run: exit 1] }
  ship: { needs: sign, steps: [run: exit 1] }`);
  const result = await p.ci();
  expect([result.exitCode, p.trace()]).toEqual([0, ['self-hosted']]);
  expect(result.record!.notRun).toEqual([
    { job: 'test (windows-latest)', runsOn: 'windows-latest' },
    { job: 'sign', runsOn: 'Windows' },
  ]);
  expect(formatSummary(result)).toMatch(
    /\n2 jobs were not run.*test \(windows-latest\), sign on Windows.*\n$/,
  );
  expect((await p.ci({ job: 'ship' })).exitCode).toBe(2);
  expect((await p.ci({ dryRun: true })).notices).toMatch(
    /Will not run here:\n {2}ship: it needs "sign"\n {2}sign: it asks for Windows\n {2}test \(windows-latest\): /,
  );
  await expect(p.ci({ platforms: { Windows: 'node:20' } })).rejects.toThrow('only on the host');
});

test('a dry run finds Docker in called workflows and in composite actions', async () => {
  const p = hostedProject(
    yaml`
  plan: { steps: [uses: ./wrap] }
  call: { needs: plan, uses: ./.github/workflows/db.yml, with: { fast: '%{{ fromJSON(needs.plan.outputs.fast) }}' } }`,
    {
      'wrap/action.yml': 'runs: { using: composite, steps: [uses: docker://alpine] }',
      '.github/workflows/db.yml': `
on: { workflow_call: { inputs: { fast: { type: boolean } } } }
jobs: { db: { services: { pg: { image: postgres } }, steps: [run: 'true'] } }`,
    },
  );
  const { notices, exitCode } = await p.ci({ dryRun: true });
  expect(notices).toMatch(
    /here:\n {2}call \/ db: it needs Docker\n {2}plan: docker:\/\/alpine is a Docker action/,
  );
  expect(exitCode).toBe(1);
});

test("a called workflow's container is refused before any job runs, unless it cannot be reached", async () => {
  const p = hostedProject(
    `
  first: { steps: [run: echo first >> $TRACE] }
  call: { needs: first, uses: ./.github/workflows/db.yml }`,
    {
      '.github/workflows/db.yml': `on: workflow_call
jobs: { db: { if: vars.DB != 'no', container: postgres, steps: [run: exit 1] } }`,
    },
  );
  await expect(p.ci()).rejects.toThrow('job "call / db" needs Docker');
  expect(p.trace()).toEqual([]);
  expect([(await p.ci({ vars: { DB: 'no' } })).exitCode, p.trace()]).toEqual([0, ['first']]);
});

test.each([
  ['push', "github.event_name == 'push'", 'ci.yml cannot judge the work: "unit" would be left out'],
  ['[push, workflow_call]', "github.event_name == 'pull_request'", 'ci.yml cannot judge the work'],
  ['[push, pull_request, workflow_call]', "github.event_name == 'pull_request'", 'Still failing'],
  [
    '[push, pull_request]',
    "github.event_name == 'push' || github.event.pull_request.head.repo.full_name != github.repository",
    'Still failing',
  ],
])(
  'a judge on %s does not pass on its other jobs when its tests wait for %s',
  async (on, condition, verdict) => {
    const { run } = hostedProject(
      '',
      {
        [CI]: `on: ${on}\njobs:\n  lint: { steps: [run: 'true'] }\n  unit: { if: "${condition}", steps: [run: exit 1] }`,
      },
      `jobs: { judge: { uses: ./${CI}, restart-from: judge } }`,
    );
    const told = await run({ prompt: 'Work', env: { FIX_LOOP_MAX_CYCLES: '0' } }).then(
      ({ errorMessage }) => errorMessage,
      ({ message }) => message,
    );
    expect(told).toContain(verdict);
  },
);

test('--from-failed-step goes on in the kept workspace, with the latest edits and what earlier steps gave', async () => {
  const p = hostedProject(
    yaml`
  test:
    steps:
      - uses: actions/checkout@v4
      - id: build
        run: |
          echo build >> $TRACE; echo built > out.txt; echo stamped > stamp.txt; echo temp > "$RUNNER_TEMP/t"
          echo MODE=fast >> "$GITHUB_ENV"; echo n=7 >> "$GITHUB_OUTPUT"
      - { name: Check, run: 'echo $(cat *.txt "$RUNNER_TEMP/t") $MODE %{{ steps.build.outputs.n }} >> $TRACE; grep -q good a.txt' }
      - run: echo last >> $TRACE`,
    { 'a.txt': 'bad\n', 'gone.txt': 'gone\n', 'stamp.txt': 'plain\n' },
  );
  const failed = await p.ci();
  const { path } = failed.record!.keptWorkspaces![0]!;
  expect(formatSummary(failed)).toContain(`Workspace of test: ${path}`);
  expect(readFileSync(join(path, 'out.txt'), 'utf8')).toBe('built\n');

  p.write('a.txt', 'good\n');
  p.write('new.txt', 'new\n');
  rmSync(join(p.path, 'gone.txt'));
  const { code, stdout } = await p.cli('recover-workflow', 'demo', '--from-failed-step');
  expect([code, ...p.trace()]).toEqual([
    0,
    'build',
    'bad gone built stamped temp fast 7',
    'good new built stamped temp fast 7',
    'last',
  ]);
  expect(stdout).toContain('This was not a clean run: test went on at "Check"');
  expect(existsSync(path)).toBe(false);
});
