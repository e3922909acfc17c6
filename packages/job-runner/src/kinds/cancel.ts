import { schemaNodes } from '@terminator-kit/job-model';
import { checkCollector, collect, tasksNamed } from '../steps/background.ts';
import type { StepKind } from '../steps/step-types.ts';

/** Ends a background step, whose failure then does not count. */
export const cancel: StepKind<{ target: string }> = {
  markers: ['cancel'],
  gitHubKeys: { cancel: schemaNodes.text('The id of a background step to end.') },
  read: (written) => ({ target: written.cancel }),
  check: (step, check) => checkCollector(step, 'cancel', [step.target], check),
  // It writes nothing, so it owes nothing.
  judgesArtifacts: true,
  defaultCondition: () => 'always()',
  describe: ({ target }) => [`ends ${target}`],
  async run({ step, list }) {
    const tasks = tasksNamed(list, [step.target]);
    for (const task of tasks) task.cancel.abort();
    await collect(tasks);
    return undefined;
  },
};
