import { allowFault } from '@terminator-kit/agents';
import { expand, schemaNodes, type Step, type StepCheck, toList } from '@terminator-kit/job-model';
import { PASSING, scopeOf } from '../../run/frames.ts';
import type { PlanView, StepKind } from '../../steps/step-types.ts';
import { type AgentStep, chooseAgent, nameFault } from './agent-step.ts';

const { listOf, names, scalar, text } = schemaNodes;

const isLiteral = (value: string): boolean => !value.includes('${{');

/** `prompt` and `systemPrompt` are declared with the command kind. */
export const agent: StepKind<AgentStep> = {
  markers: ['agent'],
  ownKeys: {
    agent: text('claude, codex, gemini, opencode or pi. --runner overrides it.'),
    model: text("The agent's model."),
    allow: names('Commands that the agent may run, beyond those of the project.'),
    args: listOf(scalar(), "More arguments for the agent's program."),
  },
  read: ({ agent: name, prompt, systemPrompt, model, allow, args = [] }) => ({
    agent: name,
    prompt,
    systemPrompt,
    model,
    allow: toList(allow),
    args,
  }),
  label: () => 'Agent',
  check,
  isAgent: () => true,
  omission: (_step, { launch }) => (launch.isRetest ? 'a retest runs no agent' : undefined),
  judgesArtifacts: true,
  describe,
  run: async (active) => (await import('./run-agent.ts')).runAgentStep(active),
};

function check(step: Step<AgentStep>, { error }: StepCheck): void {
  const unknown = isLiteral(step.agent) && nameFault(step.agent);
  if (unknown) error('unknown-agent', ['agent'], unknown);
  for (const command of step.allow.filter(isLiteral)) {
    const fault = allowFault(command.trim());
    if (fault) error('agent-allow', ['allow'], fault);
  }
}

function describe(step: Step<AgentStep>, { frame }: PlanView): string[] {
  const { launch } = frame.setting;
  const scope = scopeOf(frame, PASSING);
  const isKnown = [step.agent, ...step.allow].every((value) => isLiteral(expand(value, scope)));
  const { name, model } = isKnown ? chooseAgent(step, scope, launch) : { name: step.agent, model: undefined };
  const prompt = step.prompt === undefined ? (launch.prompt ?? '') : expand(step.prompt, scope);
  return [`asks ${name}${model ? ` (${model})` : ''}:`, prompt.trimEnd()];
}
