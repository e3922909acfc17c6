import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { entryPath } from '@terminator-kit/core';
import { eventually, runBin, startMcp } from '../support/index.ts';
import { AGENT, CHECK, reviewProject, WORK } from './testing/review.ts';

test('a protected edit goes back as a repair, and undoing it is no change', async () => {
  const work = { ...WORK, 'expect-changes': true, protect: ['package.json', 'test/**'] };
  const p = reviewProject(
    { jobs: { work } },
    [
      'echo {} > package.json; rm test/a.js',
      'git checkout -q .',
      `echo '{"scripts":{"test":"true"}}' > package.json`,
    ],
    { 'package.json': '{"scripts":{"test":"node test/a.js"}}', 'test/a.js': 'a' },
  );
  expect(await p.launch()).toMatchObject({ code: 1, stdout: expect.stringContaining('changed no file') });
  expect(p.told(2)).toContain('package.json (edited), test/a.js (removed)');
  expect(await p.ok('recover-workflow', 'x', '--allow-protected', 'package.json')).toContain(
    'package.json: the script "test" changed from `node test/a.js` to `true`',
  );
});

test('a run waits with no process, is sent back, and goes on from its step once the person approves', async () => {
  const steps = [
    { id: 'plan', run: `${AGENT}; echo "n=$n" >> $GITHUB_OUTPUT; echo KEPT=yes >> $GITHUB_ENV` },
    { approve: { file: 'plan.md', message: 'Build it?' } },
    { if: 'always()', run: 'echo "${{ steps.plan.outputs.n }} $KEPT" >> "$MARKS/built"' },
  ];
  const plans = ['first', 'second'].map((text) => `echo ${text} plan > "$WORKFLOW_RUN_DIR/plan.md"`);
  const p = reviewProject(
    { worktree: undefined, env: { FIX_LOOP_MAX_CYCLES: 0 }, jobs: { work: { steps } } },
    plans,
  );
  expect(await p.launch()).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/first plan\n\nBuild it\?/),
  });
  expect(await p.prune()).toContain('Kept default/x: it is waiting');
  const inStep = await runBin('workflow-mcp', ['approve', 'x'], {
    ...p,
    env: { ...p.env, WORKFLOW_RUN_ID: 'a' },
  });
  expect([inStep.code, p.record('x').outcome]).toEqual([1, 'waiting']);
  expect((await p.cli('reject', 'x', '-p', 'Use a queue')).code).toBe(3);
  expect(p.told(2)).toContain('Use a queue');

  const serve = (capabilities = {}) =>
    startMcp({ command: [process.execPath, entryPath('workflow-mcp'), 'mcp-serve'], ...p, capabilities });
  const [mute, asked] = await Promise.all([serve(), serve({ elicitation: {} })]);
  try {
    expect((await mute.attempt('approve_workflow', { runKey: 'x' })).text).toContain('cannot ask');
    const answers = [{ action: 'decline' }, { action: 'accept', content: { answer: 'Approve' } }];
    asked.client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
      expect(params.message).toContain('second plan');
      return answers.shift()!;
    });
    expect(await asked.call('approve_workflow', { runKey: 'x' })).toMatchObject({ approved: false });
    expect([p.record('x').outcome, p.mark('built')]).toEqual(['waiting', '']);
    await asked.call('approve_workflow', { runKey: 'x' });
    await eventually(() => p.directoryOf('x')?.includes('completed'));
  } finally {
    await Promise.all([mute.close(), asked.close()]);
  }
  expect([p.mark('built'), p.turns()]).toEqual(['2 yes\n', 2]);
});

test('a revision is judged again, and its conflict is resolved by the agent and lands', async () => {
  const p = reviewProject({ jobs: { work: { ...WORK, 'expect-changes': true }, check: CHECK } }, [
    'echo run > notes.txt',
    'echo revised > notes.txt',
    'true',
    'echo revised and mine > notes.txt',
  ]);
  await p.launch();
  await p.ok('revise', 'x', '-p', 'Say revised');
  expect(p.told(2)).toMatch(/^The task\n\nRevision 1.*Say revised\n## Revision[^]*Say revised/);
  p.write('notes.txt', 'mine\n');
  p.commit();
  await p.ok('merge', 'x', '--resolve');
  expect(p.told(3)).toContain('in conflict: notes.txt');
  expect(p.told(4)).toContain('still hold conflict markers: notes.txt');
  expect([p.read('notes.txt'), p.git('status', '--porcelain'), p.ran().length]).toEqual([
    'revised and mine\n',
    '',
    3,
  ]);
});

test('a revision is refused when a later run has the same name, unless the id says which', async () => {
  const p = reviewProject({ jobs: { work: WORK } }, ['echo 1 > a', 'echo 2 > a', 'echo 3 > a']);
  await p.launch();
  await p.launch();
  const refused = await p.cli('revise', 'x', '-p', 'Again');
  expect([refused.code, p.turns()]).toEqual([1, 2]);
  expect(refused.stderr).toContain('name x-2');
  await p.ok('revise', p.record('x').runId, '-p', 'Again');
  expect(p.turns()).toBe(3);
});
