import { schemaNodes, toList } from '@terminator-kit/job-model';
import { checkCollector, collect, tasksNamed, uncollectedTasks } from '../steps/background.ts';
import type { StepKind } from '../steps/step-types.ts';

/** Waits for background steps, and fails if one of them did. */
export const wait: StepKind<{ targets: string[]; all: boolean }> = {
  markers: ['wait', 'wait-all'],
  gitHubKeys: {
    wait: schemaNodes.names('Ids of background steps to wait for.'),
    'wait-all': { enum: [true, null], description: 'Waits for every background step.' },
  },
  read: (written) => ({ targets: toList<string>(written.wait), all: written['wait-all'] !== undefined }),
  check(step, check) {
    if (step.all && step.targets.length > 0) check.refuse('cannot have both wait and wait-all');
    checkCollector(step, step.all ? 'wait-all' : 'wait', step.targets, check);
  },
  // It writes nothing, so it owes nothing.
  judgesArtifacts: true,
  defaultCondition: () => 'always()',
  describe: ({ targets }) => [`waits for ${targets.join(', ') || 'every background step'}`],
  run: ({ step, list }) => collect(step.all ? uncollectedTasks(list) : tasksNamed(list, step.targets)),
};
