import { entryPath } from '@terminator-kit/core';
import { holdUntil } from '../jobs/testing/project.ts';
import { eventually } from '../support/index.ts';
import { DONE, recorded, withStandIn } from './testing/stand-in.ts';

const ONE_STEP = 'jobs: { work: { steps: [{ agent: claude }] } }';
const LAUNCH = ['run-workflow', 'w.yml', '--name', 'task', '-p', 'The task'];

test('the tree and the record show what the agent is doing, while it does it', async () => {
  const p = withStandIn(ONE_STEP, [
    `${recorded('first')} | sed '/"name":"Write"/q'; ${holdUntil('go')}; ${DONE}`,
  ]);
  p.tmux('new-session', '-d', '-x', '160', process.execPath, entryPath('workflow-mcp'), ...LAUNCH);
  try {
    const row = /▸ Agent \(\w+\): claude: 3 tool calls \(1 denied\), 3,101 tokens → Write \S+a\.txt/;
    await eventually(() => row.test(p.tmux('capture-pane', '-p')));
    expect(p.record('task')).toMatchObject({
      usage: { input_tokens: 3000 },
      executionCursor: { activity: expect.stringContaining('→ Write') },
    });
    p.release('go');
    expect(await p.finished('task')).toMatchObject({ outcome: 'success' });
  } finally {
    p.tmux('kill-server');
  }
});

test('an agent that stays open after its verdict holds nothing up', async () => {
  const p = withStandIn(ONE_STEP, [`${DONE}; ${holdUntil('never')}`]);
  expect(await p.cli(...LAUNCH)).toMatchObject({ code: 0 });
});

test('a killed run keeps its spend, and its agent is told of the interruption', async () => {
  const p = withStandIn(ONE_STEP, [
    `${recorded('first')} | sed '/"name":"Write"/q'; ${holdUntil('never')}`,
    DONE,
  ]);
  const running = p.start(...LAUNCH);
  await eventually(() => p.record('task')?.usage?.input_tokens === 3000);
  running.child.kill('SIGKILL');
  await running.finished;
  await p.ok('recover-workflow', 'task');
  expect(p.mark('arguments-2')).toContain('--resume');
  expect(p.mark('message-2')).toContain('was interrupted');
  expect(p.record('task').usage.input_tokens).toBe(3000);
});
