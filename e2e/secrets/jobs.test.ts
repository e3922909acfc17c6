import { cpSync, existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { holdUntil, project } from '../jobs/testing/project.ts';
import { killWithWatchdog } from '../support/brood.ts';
import { eventually, temporaryFolder } from '../support/index.ts';
import { leaks, PRINTER, SECRET } from './leaks.ts';

const withSecret = { S: '${{ secrets.S }}' };
const print = 'python3 print.py';
const fromMarks = 'export S="$(cat "$MARKS/value")"';
const untilMended = { run: 'test -e "$MARKS/mended"' };

/** Steps find the secret in `$MARKS/value` too, which is not searched. */
function secretProject(workflow: object, files = {}) {
  const p = project(
    { 'w.yml': JSON.stringify(workflow), 'print.py': PRINTER, ...files },
    { TMPDIR: temporaryFolder() },
  );
  writeFileSync(join(p.marks, 'value'), SECRET);
  const outputs: string[] = [];
  const cli = async (...args: string[]) => {
    const { code, stdout, stderr } = await p.cli(...args);
    outputs.push(stdout, stderr);
    return { code, text: stdout + stderr };
  };
  const leaked = () => leaks([p.env.HOME!, p.env.TMPDIR!], ...outputs);
  return { ...p, cli, leaked };
}
const launch = ['run-workflow', 'w.yml', '--name', 'r'];
const given = ['--secret', `S=${SECRET}`];

test('no spelling of a secret reaches a log, record, summary, repair or report', async () => {
  const p = secretProject({
    env: withSecret,
    jobs: {
      fix: { steps: [{ name: 'Use ${{ secrets.S }}', run: `${print} >> "$GITHUB_STEP_SUMMARY"` }] },
      check: {
        needs: 'fix',
        outputs: { piece: '${{ steps.s.outputs.piece }}' },
        steps: [
          { id: 's', run: 'echo "piece=${S:0:12}" >> "$GITHUB_OUTPUT"; echo "::error title=$S::$S"' },
          { run: `${print}; exit 1`, 'restart-from': 'fix' },
        ],
      },
    },
  });
  const { code, text } = await p.cli(...launch, ...given, '--prompt', `With ${encodeURIComponent(SECRET)}`);
  await p.cli('report', 'r', '-o', 'r.html', '--junit', 'r.xml');
  await p.cli('logs', 'r');
  expect([code, text]).toEqual([1, expect.stringContaining("*** '***' b'***'")]);
  expect(p.read('r.html')).toContain('***');
  expect(p.leaked()).toEqual([]);
});

describe('a killed run', () => {
  const held = {
    jobs: {
      a: {
        steps: [
          { run: `echo 'A=\${{ secrets.S }}' >> "$GITHUB_ENV"; echo "$A" > "$RUNNER_TEMP/key"` },
          {
            shell: 'python3 {0}',
            run: `import os, time
open(os.environ["GITHUB_OUTPUT"], "a").write('b=\${{ secrets.S }}')
open(os.environ["MARKS"] + "/held", "a").write("yes\\n")
while os.path.isdir(os.environ["MARKS"]): time.sleep(0.05)`,
          },
        ],
      },
    },
  };

  test('leaves no secret on disk', async () => {
    const p = secretProject(held);
    const runner = p.start(...launch, ...given);
    await p.marked('held');
    runner.child.kill('SIGKILL');
    await eventually(() => !existsSync(join(p.directoryOf('r')!, '.run/scratch')));
    expect(p.leaked()).toEqual([]);
  });

  test('is swept by whatever next sees it, if its watchdog died too', async () => {
    const p = secretProject(held);
    const runner = p.start(...launch, ...given);
    await p.marked('held');
    killWithWatchdog(runner.child.pid!);
    await runner.finished;
    expect(p.leaked()).not.toEqual([]);
    await p.cli('list-workflow-statuses');
    expect(p.leaked()).toEqual([]);
    await p.cli('stop-workflow', 'r');
  });
});

test.each(['bash', 'sh'])(
  'a %s script with a secret in it is never written, and runs as any other',
  async (shell) => {
    const run = `printf %s '\${{ secrets.S }}' > "$MARKS/got"\nenv | grep -c 4711 > "$MARKS/held" || true\n${holdUntil('go')}\nmissing-command\ntouch "$MARKS/after"`;
    const p = secretProject({ jobs: { a: { steps: [{ run, shell }] } } });
    const running = p.cli(...launch, ...given);
    expect([await p.marked('held'), p.mark('got'), p.leaked()]).toEqual(['0', SECRET, []]);
    p.release('go');
    expect((await running).text).toMatch(/exited with code 127/);
    expect(existsSync(join(p.marks, 'after'))).toBe(false);
  },
);

test('a desktop step writes neither its inputs nor its record, and no cut leaves a piece', async () => {
  const complain = `printf %s "$S" >&2; printf %0495d 0 >&2; exit 1`;
  const steps = [`echo yes > "$MARKS/held"; ${holdUntil('go')}`, complain].map((run) => ({
    tool_name: 'run_command',
    arguments: { run, env: { S: '${{ key }}' }, fail_on_error: true },
  }));
  const inputs = '{"key": ${{ toJSON(secrets.S) }} }';
  const p = secretProject(
    { jobs: { a: { steps: [{ uses: 'terminator/run', with: { sequence: 's.json', inputs } }] } } },
    { 's.json': JSON.stringify({ steps }) },
  );
  const running = p.cli(...launch, ...given);
  await p.marked('held');
  expect(p.leaked()).toEqual([]);
  p.release('go');
  expect((await running).text).toContain('status 1: ***000');
  expect(p.leaked()).toEqual([]);
});

describe('a recovery', () => {
  const mask = { run: `${fromMarks}; echo "::add-mask::$S"; echo ::add-mask::8642` };

  test('masks what the run masked, and the old value of a secret that has changed', async () => {
    const p = secretProject({
      jobs: {
        a: { steps: [mask] },
        b: { needs: 'a', steps: [{ run: `${fromMarks}; ${print}; echo pin 8642 old-token-1` }, untilMended] },
      },
    });
    await p.cli(...launch, '--secret', 'T=old-token-1');
    await p.cli('recover-workflow', 'r', '--secret', 'T=new-token-2');
    p.release('mended');
    const { code, text } = await p.cli('recover-workflow', 'r', '--secret', 'T=new-token-3');
    expect([code, text]).toEqual([0, expect.stringContaining('pin *** ***\n')]);
    expect(p.leaked()).toEqual([]);
    expect(existsSync(join(p.directoryOf('r')!, '.run/masks'))).toBe(false);
  });

  const handedOn = {
    jobs: {
      a: {
        outputs: { token: '${{ steps.s.outputs.token }}' },
        steps: [{ id: 's', run: `${fromMarks}; echo "token=$S" >> "$GITHUB_OUTPUT"` }],
      },
      b: {
        needs: 'a',
        env: { GOT: '${{ needs.a.outputs.token }}' },
        steps: [mask, { run: 'echo "$GOT" >> "$MARKS/got"' }, untilMended],
      },
    },
  };

  test.each([
    ['is given it again', ['--secret', `MASKED=${SECRET}`]],
    ['makes it again', ['--job', 'a']],
  ])('passes on an output that was masked later only if it %s', async (_, flags) => {
    const p = secretProject(handedOn);
    await p.cli(...launch);
    p.release('mended');
    expect(p.leaked()).toEqual([]);
    for (const wrong of [[], ['--secret', 'MASKED=another']]) {
      expect((await p.cli('recover-workflow', 'r', ...wrong)).text).toMatch(/outputs of "a".*--job a/s);
    }
    expect((await p.cli('recover-workflow', 'r', ...flags)).code).toBe(0);
    expect([p.mark('got'), p.leaked()]).toEqual([`${SECRET}\n${SECRET}\n`, []]);
  });

  test('asks for an input that a step masked, which leaves the record', async () => {
    const p = secretProject({
      on: { workflow_dispatch: { inputs: { password: {} } } },
      env: { GOT: '${{ inputs.password }}' },
      jobs: { a: { steps: [mask, { run: 'echo "$GOT" >> "$MARKS/got"' }, untilMended] } },
    });
    await p.cli(...launch, '--input', `password=${SECRET}`, '--prompt', `Use ${SECRET}`);
    p.release('mended');
    expect((await p.cli('recover-workflow', 'r')).text).toContain('without a value that a step masked');
    expect((await p.cli('recover-workflow', 'r', ...given)).code).toBe(0);
    expect([p.mark('got'), p.leaked()]).toEqual([`${SECRET}\n${SECRET}\n`, []]);
  });

  test('opens a run that was saved in version 1, twice', async () => {
    const sample = new URL('fixtures/run-v1/', import.meta.url);
    const p = project({ 'w.yml': readFileSync(new URL('w.yml', sample), 'utf8') });
    const folder = join(p.registry, 'workspaces/default/error/old');
    cpSync(sample, folder, { recursive: true });
    const record = join(folder, 'run.json');
    writeFileSync(record, readFileSync(record, 'utf8').replaceAll('/project', p.cwd));
    const recover = () => p.cli('recover-workflow', 'old', '--secret', 'TOKEN=new-token-42');
    p.env.MARKS = '';
    expect((await recover()).code).toBe(1);
    p.env.MARKS = p.marks;
    expect((await recover()).code).toBe(0);
    expect(p.mark('seen')).toBe(
      'https://x/new-token-42|Bearer new-token-42|as <secret:TOKEN> is written|use new-token-42, not <secret:OTHER>\n',
    );
  });
});

test('what a launch-command prints when it fails is masked', async () => {
  const p = secretProject({
    'launch-command': `${fromMarks}; ${print}; exit 1; {command}`,
    jobs: { a: { steps: [{ run: 'true' }] } },
  });
  expect((await p.cli(...launch, ...given)).text).toMatch(/launch-command failed.*\*\*\*/s);
  expect(p.leaked()).toEqual([]);
});

test('a hand-off that was killed with its watchdog is swept by a later one', async () => {
  const p = secretProject({
    'launch-command': `echo yes >> "$MARKS/held"; ${holdUntil('go')}; exit 1; {command}`,
    jobs: { a: { steps: [{ run: 'true' }] } },
  });
  const launcher = p.start(...launch, ...given);
  await p.marked('held');
  killWithWatchdog(launcher.child.pid!);
  await launcher.finished;
  p.release('go');
  expect(p.leaked()).toEqual([expect.stringContaining('launch.json')]);
  for (const name of readdirSync(p.env.TMPDIR!)) utimesSync(join(p.env.TMPDIR!, name), 0, 0);
  await p.cli(...launch);
  expect(p.leaked()).toEqual([]);
});
