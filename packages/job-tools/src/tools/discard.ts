import { AutomationError, objectSchema } from '@terminator-kit/core';
import { suggestCommand } from '@terminator-kit/run-registry';
import { discard } from '../discard.ts';
import { defineJobTool, selectorFields } from './define.ts';

const [KEEP, DISCARD] = ['Keep it', 'Discard it'];

export const discardWorkflow = defineJobTool({
  name: 'discard_workflow',
  description:
    'Delete a finished run with its worktree and branch. The user is told what would be lost, and decides.',
  effect: 'input',
  input: objectSchema(selectorFields, ['runKey']),
  async run(args, { session, ask }) {
    const record = await session.find(args);
    const discarded = await discard(session.registry, record, async (message) => {
      if (ask) return (await ask({ message, choices: [KEEP, DISCARD] })) === DISCARD;
      throw new AutomationError(
        'UnsupportedOperation',
        `Run ${record.runKey} was kept: only the user may discard it, and this client cannot ask them`,
        { hint: `${message}\nLeave it to the user, who can type: ${suggestCommand('discard', record)}` },
      );
    });
    const message = discarded ? `Discarded run ${record.runKey}.` : `The user kept run ${record.runKey}.`;
    return { data: { discarded, message } };
  },
});
