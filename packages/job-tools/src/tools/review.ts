import { AutomationError, objectSchema } from '@terminator-kit/core';
import { describeApproval } from '@terminator-kit/job-runner';
import { answerHint } from '@terminator-kit/run-registry';
import { mergeWork } from '../merge-work.ts';
import { assertReviewable } from '../recovery.ts';
import { defineJobTool, selectorFields } from './define.ts';
import { allowProtected, describeLaunch } from './launch.ts';

const [LATER, APPROVE] = ['Not now', 'Approve'];
const prompt = { type: 'string', minLength: 1, description: 'What should change, for the agent.' } as const;
const paths = { type: 'array', items: { type: 'string' } } as const;

export const reviseWorkflow = defineJobTool({
  name: 'revise_workflow',
  description:
    'Send a finished run back to its agent with a comment, in the background. It goes on in its worktree, and is judged again.',
  effect: 'execute',
  input: objectSchema(
    {
      ...selectorFields,
      prompt,
      job: { type: 'string', description: 'Start at this job instead of the one that does the task.' },
      allowProtected,
    },
    ['runKey', 'prompt'],
  ),
  run: async ({ prompt: comment, ...args }, { session }) =>
    describeLaunch(
      await session.recover({ ...args, review: { type: 'revise', prompt: comment } }),
      'reopened',
    ),
});

export const approveWorkflow = defineJobTool({
  name: 'approve_workflow',
  description: 'Show the user what a waiting run asks. If they approve, it goes on in the background.',
  effect: 'execute',
  input: objectSchema(selectorFields, ['runKey']),
  async run(args, { session, ask }) {
    const record = await session.find(args);
    const { runKey, runId, waitingFor } = record;
    const review = { type: 'approve' } as const;
    assertReviewable(record, review);
    if (!ask || !waitingFor) {
      throw new AutomationError(
        'UnsupportedOperation',
        `Run ${runKey} still waits: only the user may approve it, and this client cannot ask them`,
        { hint: `Leave it to the user, who can type either of these.\n${answerHint(record)}` },
      );
    }
    const question = describeApproval(waitingFor, session.registry.runDirectoryFor(record));
    const message = `Run ${runKey} is waiting for your approval.\n\n${question}`;
    if ((await ask({ message, choices: [LATER, APPROVE] })) !== APPROVE)
      return { data: { approved: false, message: `The user did not approve. Run ${runKey} still waits.` } };
    // The answer holds only for the question that was shown.
    return describeLaunch(await session.recover({ ...args, runId, review }), 'approved and resumed');
  },
});

export const rejectWorkflow = defineJobTool({
  name: 'reject_workflow',
  description: "Turn down what a waiting run asks. The user's comment goes to its agent as a repair.",
  effect: 'execute',
  input: objectSchema({ ...selectorFields, prompt }, ['runKey', 'prompt']),
  run: async ({ prompt: comment, ...args }, { session }) =>
    describeLaunch(
      await session.recover({ ...args, review: { type: 'reject', prompt: comment } }),
      'sent back',
    ),
});

export const mergeWorkflow = defineJobTool({
  name: 'merge_workflow',
  description:
    "Merge a passed run's work into the user's branch, if they want it there. Its tests run again first if the branch has moved on.",
  effect: 'execute',
  input: objectSchema(
    {
      ...selectorFields,
      message: { type: 'string', description: "The commit's message. Default: from the run's summary." },
      squash: { type: 'boolean', description: 'Land one commit.' },
      resolve: { type: 'boolean', description: "Hand a conflict to the run's agent, in the background." },
      include: { ...paths, description: 'Ignored files of the run to merge too.' },
      leave: { ...paths, description: 'Ignored files of the run to leave in its worktree.' },
    },
    ['runKey'],
  ),
  async run({ runKey, workspace, ...flags }, { session, progress }) {
    const record = await session.find({ runKey, workspace });
    const notices: string[] = [];
    const result = await mergeWork(session.registry, record, {
      ...flags,
      cwd: session.cwd,
      retest: { signal: progress.signal },
      onNotice: (level, message) => void notices.push(level === 'info' ? message : `warning: ${message}`),
    });
    if (typeof result === 'string') return { data: { merged: true, message: result, notices } };
    await session.recover({ runKey, workspace, review: result });
    const message = `Nothing is merged yet. Run ${runKey} is back with its agent; once it has passed, call merge_workflow again.`;
    return { data: { merged: false, message, notices } };
  },
});
