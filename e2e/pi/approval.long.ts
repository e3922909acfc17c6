import { eventually } from '../support/index.ts';
import { closeAll, installExtension, piProject, startPi } from './testing/pi-session.ts';

beforeAll(installExtension, 300_000);
afterEach(closeAll);

test('Pi is told of a wait, passes a rejection on, and approves only when the person does', async () => {
  const jobs = {
    plan: { steps: [{ run: 'echo "plan $WORKFLOW_ACTIVE_REPAIR_ID" > "$WORKFLOW_RUN_DIR/plan.md"' }] },
    build: { needs: 'plan', steps: [{ approve: 'plan.md' }, { run: 'echo yes > "$MARKS/built"' }] },
  };
  const p = piProject({ 'w.yml': JSON.stringify({ jobs }) });
  const [pi, other] = await Promise.all([startPi(p), startPi(p)]);
  const run = { runKey: 'x' };
  await pi.call('launch_workflow', { workflowPath: 'w.yml', name: 'x' });
  expect(await pi.notice('x')).toContain("waiting for the user's approval: Approve plan.md?");
  const foreign = await other.calls(
    ...['approve', 'merge'].map((verb) => [`${verb}_workflow`, run]),
    ...['reject', 'revise'].map((verb) => [`${verb}_workflow`, { ...run, prompt: 'No' }]),
  );
  for (const reply of foreign) expect(reply.text).toContain('There is no run');

  await pi.call('reject_workflow', { ...run, prompt: 'Shorter' });
  await eventually(() => pi.messages('workflow-run-finished').length === 2);
  for (const keys of [['Enter'], ['Down', 'Enter']]) {
    expect([p.record('x').outcome, p.mark('built')]).toEqual(['waiting', '']);
    const replies = await pi.begin(['approve_workflow', run]);
    await pi.shows(/plan 1[^]*Not now/);
    pi.keys(...keys);
    await replies();
    await pi.hides('Not now');
  }
  await p.marked('built');
});
