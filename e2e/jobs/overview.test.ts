import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { entryPath } from '@terminator-kit/core';
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, runBin, startMcp } from '../support/index.ts';
import { holdUntil, project } from './testing/project.ts';

const workflow = JSON.stringify({
  worktree: true,
  jobs: {
    edit: { steps: [{ run: 'echo editing; eval "$DO"' }] },
    check: {
      needs: 'edit',
      steps: [
        { run: 'echo linted' },
        { run: 'echo tolerated; false', 'continue-on-error': true },
        {
          name: 'Tests',
          run: 'echo "try $WORKFLOW_ACTIVE_REPAIR_ID"; ! test -e bad',
          'restart-from': 'edit',
        },
      ],
    },
  },
});
const p = project({ 'w.yml': workflow }, { FIX_LOOP_MAX_CYCLES: '1' });
const launch = (name: string, script: string, ...flags: string[]) =>
  p.cli('run-workflow', 'w.yml', '--name', name, '--env', `DO=${script}`, ...flags);
const serve = (capabilities = {}) =>
  startMcp({ command: [process.execPath, entryPath('workflow-mcp'), 'mcp-serve'], ...p, capabilities });
const untimed = (text: string) => text.replace(/ \(\d+m?s\)/g, '');

beforeAll(async () => {
  await launch('broken', 'touch bad; rm -f notes.txt', '--prompt', 'Mend it\n\u001b[2Jplease');
  await launch('landed', 'echo two > notes.txt');
  await launch('rival', 'echo three > notes.txt');
  await p.ok('merge', 'landed', '--squash');
});

test('show gives the prompt, jobs, repairs and files, and commands that work', async () => {
  const shown = untimed(await p.ok('show', 'broken'));
  expect(shown).toMatch(/^Run broken: failed, \d/);
  expect(shown).toContain('Prompt\n  Mend it\n  please\n');
  expect(shown).toContain('  ✔ edit, attempt 2\n  ✖ check, attempt 2: Still failing');
  expect(shown).toContain('1. check sent the work back to edit (open)');
  expect(shown).toContain('  added     bad\n  deleted   notes.txt\n');
  const [, words] = /See what failed: workflow-mcp (.*)/.exec(shown)!;
  const failed = untimed(await p.ok(...words.split(' ')));
  expect(failed).toMatch(/^▸ check › Tests\ntry 1\n✖ check › Tests.*\n✖ check: Still failing.*\n$/);

  expect(JSON.parse(await p.ok('show', 'rival', '--format', 'json'))).toMatchObject({
    state: 'success',
    landing: 'conflict',
    jobs: ['edit', 'check'].map((name) => ({ name, status: 'completed', durationMs: expect.any(Number) })),
    changedFiles: [{ path: 'notes.txt', status: 'modified' }],
  });
});

test('logs keeps to a job and to its last lines', async () => {
  const once = '▸ edit\n▸ edit › step 1\nediting\n✔ edit › step 1\n✔ edit\n';
  expect(untimed(await p.ok('logs', 'broken', '--job', 'edit'))).toBe(once + once);
  expect(untimed(await p.ok('logs', 'broken', '--job', 'edit', '--tail', '5'))).toBe(once);
  expect(untimed(await p.ok('logs', 'rival', '--tail', '1'))).toBe('✔ check\n');
  expect(await p.cli('logs', 'rival', '--job', 'chek')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('edit, check'),
  });
  expect(await p.cli('logs', 'rival', '--failed')).toMatchObject({ code: 0, stdout: '' });
});

test('logs follows one of two jobs that run side by side', async () => {
  const job = (own: string, other: string) => ({
    steps: [
      {
        run: `echo from ${own}; echo > "$MARKS/${own}"; ${holdUntil(other)}; ${holdUntil('go')}; echo ${own} done`,
      },
    ],
  });
  const q = project({ 'w.yml': JSON.stringify({ jobs: { a: job('a', 'ab'), ab: job('ab', 'a') } }) });
  const runner = q.start('run-workflow', 'w.yml', '--name', 'r', '--parallel', '2');
  await q.marked('ab');
  const follower = q.start('logs', 'r', '--job', 'a', '--follow');
  await follower.printed(/from a\n/);
  q.release('go');
  await runner.finished;
  expect(untimed((await follower.finished).stdout)).toBe(
    '▸ a\n▸ a › step 1\n[a] from a\n[a] a done\n✔ a › step 1\n✔ a\n',
  );
});

test("the list says where each run's work stands, and --here keeps to this repository", async () => {
  const other = project({ 'w.yml': 'jobs: { a: { steps: [run: "true"] } }' });
  await runBin('workflow-mcp', ['run-workflow', 'w.yml', '--name', 'foreign'], {
    env: p.env,
    cwd: other.cwd,
  });
  expect(
    (await p.statuses()).map(({ runKey, landing, repository }) => [runKey, landing, repository]),
  ).toEqual([
    ['foreign', undefined, other.cwd],
    ['rival', 'conflict', p.cwd],
    ['landed', 'merged', p.cwd],
    ['broken', 'conflict', p.cwd],
  ]);
  const here = await p.ok('list-workflow-statuses', '--here');
  expect(here).toMatch(/^landed +default +success .* \d+m?s +merged +my project +w$/m);
  expect(here).not.toContain('foreign');
});

test('a run of the first release is shown', async () => {
  const q = project();
  const sample = new URL('../../packages/run-registry/src/fixtures/format-1', import.meta.url);
  cpSync(sample, join(q.registry, 'workspaces/default/error/sample'), { recursive: true });
  expect(await q.ok('show', 'sample')).toMatch(/failed, 123ms[^]*✔ first \(51ms\)\n {2}✖ second \(36ms\)/);
});

test('MCP clients see the same, and discard only with the consent of the person', async () => {
  const [mute, asked] = await Promise.all([serve(), serve({ elicitation: {} })]);
  const run = { runKey: 'rival' };
  const { worktreePath } = p.record('rival');
  try {
    expect(await mute.call('show_workflow', run)).toMatchObject({ landing: 'conflict', changedFileCount: 1 });
    expect((await mute.call('workflow_runs', { here: true })).runs[0]).toMatchObject({
      ...run,
      landing: 'conflict',
    });
    const tail = await mute.call('tail_workflow', { runKey: 'broken', failed: true, lines: 3 });
    expect(tail).toMatch(/before: \d+\]\ntry 1\n/);
    expect(await mute.attempt('discard_workflow', run)).toMatchObject({
      isError: true,
      text: expect.stringContaining('cannot ask'),
    });

    const consent = { action: 'accept', content: { answer: 'Discard it' } };
    const editFirst = () => (writeFileSync(join(worktreePath, 'mine.txt'), 'new'), consent);
    const answers = [() => ({ action: 'decline' }), editFirst, () => consent];
    asked.client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
      expect(params.message).toContain('uncommitted changes: ');
      return answers.shift()!();
    });
    expect(await asked.call('discard_workflow', run)).toMatchObject({ discarded: false });
    expect((await asked.attempt('discard_workflow', run)).text).toContain('changed meanwhile');
    expect(existsSync(worktreePath)).toBe(true);
    expect(await asked.call('discard_workflow', run)).toMatchObject({ discarded: true });
    expect([existsSync(worktreePath), p.directoryOf('rival'), p.git('branch', '--list', '*/rival')]).toEqual([
      false,
      undefined,
      '',
    ]);
  } finally {
    await Promise.all([mute.close(), asked.close()]);
  }
});

test('discard names what would be lost, and needs a yes', async () => {
  const refused = await p.cli('discard', 'broken');
  expect([refused.code, refused.stdout]).toEqual([1, expect.stringMatching(/uncommitted changes: .*bad/)]);
  const command = `${process.execPath} ${entryPath('workflow-mcp')} discard broken`;
  p.tmux('new-session', '-d', `${command}; ${command}; ${command}; sleep 60`);
  try {
    for (const [index, keys] of [['C-d'], ['n', 'Enter'], ['y', 'Enter']].entries()) {
      await eventually(() => p.tmux('capture-pane', '-p').split('[y/N]').length === index + 2);
      expect(p.directoryOf('broken')).toBeDefined();
      p.tmux('send-keys', ...keys);
    }
    await eventually(() => /Kept[^]*Kept[^]*Discarded/.test(p.tmux('capture-pane', '-p')));
  } finally {
    p.tmux('kill-server');
  }
  await p.ok('discard', 'landed', '--yes');
  expect([p.git('branch'), p.git('worktree', 'list').split('\n').length, p.read('notes.txt')]).toEqual([
    '* main',
    1,
    'two\n',
  ]);
});
