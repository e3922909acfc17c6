import { schemaNodes } from '@terminator-kit/job-model';
import type { StepKind } from '../../steps/step-types.ts';

const { listOf, names, scalar, text } = schemaNodes;

export const agent: StepKind<{ agent: string }> = {
  markers: ['agent'],
  ownKeys: {
    agent: text('claude, codex, gemini, opencode or pi. --runner overrides it.'),
    model: text("The agent's model."),
    allow: names('Commands that the agent may run, beyond those of the project.'),
    args: listOf(scalar(), "More arguments for the agent's program."),
  },
  read: (written) => ({ agent: written.agent }),
  isAgent: () => true,
  omission: (_step, { launch }) => (launch.isRetest ? 'a retest runs no agent' : undefined),
  judgesArtifacts: true,
  describe: (step) => [`asks ${step.agent}`],
  run: async (active) => ({ message: `There is no adapter for ${active.step.agent}` }),
};
