import { project } from '../jobs/testing/project.ts';
import { DONE, says, withStandIn } from './testing/stand-in.ts';

const FILES = {
  'check.sh': 'for t in tests/*.sh; do sh "$t" || exit 1; done\n',
  'tests/old.sh': 'true\n',
  answer: '1\n',
};
const does = (script: string) => `${script}; echo 'Answer well' > "$WORKFLOW_RUN_DIR/summary.md"; ${DONE}`;
const TASK = '/status --version "$(exit 1)"\n${{ env.HOME }}';

async function start(template: string, turns: string[], flags: string[] = [], files = {}) {
  const p = withStandIn({ ...FILES, ...files }, turns, { CLAUDECODE: '1' });
  const file = `${template}.workflow.yml`;
  expect(await p.ok('init', '--template', template, '--test', 'sh check.sh', ...flags)).toContain(
    `run-workflow ${file}`,
  );
  const ended = await p.cli('run-workflow', file, '--name', 'task', `--prompt=${TASK}`);
  return { ...p, ended };
}

test("with --ci, the project's own CI file judges the work, and again at a merge", async () => {
  const ci =
    'on: push\njobs:\n  unit:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v4\n      - run: echo GOT $(cat answer); grep 42 answer; test ! -e clash\n';
  const turns = [does('echo 41 > answer'), does('test -z "$CLAUDECODE" && echo 42 > answer')];
  const p = await start('implement', turns, ['--ci', '--install', 'true'], {
    '.github/workflows/ci.yml': ci,
  });
  expect(p.ended).toMatchObject({ code: 0 });
  expect(p.mark('message-1')).toMatch(/^# Instructions.*sh check\.sh/s);
  expect(p.mark('message-1')).toContain(TASK);
  expect(p.mark('message-2')).toContain('GOT 41');
  p.write('clash', '');
  p.commit();
  expect(await p.cli('merge', 'task')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"test" failed'),
  });
});

test('a CI file in which nothing runs has judged nothing', async () => {
  const ci =
    "on: push\njobs: { unit: { if: github.ref_name == 'main', runs-on: ubuntu-latest, steps: [run: exit 1] } }";
  const p = await start('implement', [does('echo 2 > answer')], ['--ci', 'on-push.yml'], {
    '.github/workflows/on-push.yml': ci,
  });
  expect(p.ended).toMatchObject({ code: 1, stdout: expect.stringContaining('nothing has judged the work') });
});

test('a CI file sees the work as a pull request, so its tests run and its deployment does not', async () => {
  const job = (event: string, run: string) =>
    `{ if: github.event_name == '${event}', runs-on: ubuntu-latest, steps: [run: '${run}'] }`;
  const ci = `on: [push, pull_request]
jobs:
  unit: ${job('pull_request', 'grep -o pull_request "$GITHUB_EVENT_PATH" && echo "FROM $GITHUB_HEAD_REF"')}
  deploy: ${job('push', 'exit 1')}`;
  const p = await start('implement', [does('echo 2 > answer')], ['--ci'], { '.github/workflows/ci.yml': ci });
  expect(p.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('FROM worktree/task') });
});

test('fix-a-bug wants a test that fails, and then guards it', async () => {
  const test = "echo 'grep 42 answer' > tests/new.sh";
  const p = await start('fix-a-bug', [
    does('echo true > tests/new.sh'),
    does(test),
    does('echo true > tests/new.sh'),
    does(`${test}; echo 42 > answer`),
  ]);
  expect(p.ended).toMatchObject({ code: 0 });
  expect(p.mark('message-2')).toContain('none of them shows the bug');
  expect(p.mark('message-4')).toContain('tests/new.sh (edited)');
  p.commit();
  await p.ok('merge', 'task');
  expect(p.read('answer')).toBe('42\n');
});

test('plan-then-implement waits with the plan', async () => {
  const p = await start('plan-then-implement', [
    does('echo THE PLAN > "$WORKFLOW_RUN_DIR/plan.md"'),
    does('echo 42 > answer'),
  ]);
  expect(p.ended).toMatchObject({ code: 3, stdout: expect.stringContaining('THE PLAN') });
  await p.ok('approve', 'task');
  expect(p.mark('message-2')).toContain('Follow plan.md');
});

test("review sends the reviewer's findings back to the author", async () => {
  const p = await start('review', [
    does('echo 41 > answer'),
    says('OFF BY ONE\nOUTCOME: fix implement'),
    does('echo 42 > answer'),
    DONE,
  ]);
  expect(p.ended).toMatchObject({ code: 0 });
  expect(p.mark('arguments-2')).not.toContain('--resume');
  expect(p.mark('message-3')).toContain('OFF BY ONE');
});

test('init asks for a test command that it cannot find, and overwrites nothing', async () => {
  const p = project();
  expect(await p.cli('init')).toMatchObject({ code: 1, stderr: expect.stringContaining('--test') });
  expect(await p.cli('init', 'notes.txt', '--test', 'true')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already exists'),
  });
  expect(p.read('notes.txt')).toBe('one\n');
});
