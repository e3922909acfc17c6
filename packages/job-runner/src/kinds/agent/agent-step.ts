import { type AgentName, AGENTS, allowFault, isAgentName } from '@terminator-kit/agents';
import { AutomationError, didYouMean } from '@terminator-kit/core';
import { expand, type Scalar, type Scope } from '@terminator-kit/job-model';
import type { Launch } from '../../run/setting.ts';

export interface AgentStep {
  agent: string;
  prompt?: string;
  systemPrompt?: string;
  model?: string;
  allow: string[];
  args: Scalar[];
}

export interface AgentChoice {
  name: AgentName;
  model?: string;
  allow: string[];
  args: string[];
}

export function nameFault(name: string): string | undefined {
  if (isAgentName(name)) return undefined;
  return `There is no agent "${name}".${didYouMean(name, AGENTS)} The agents are: ${AGENTS.join(', ')}.`;
}

export function chooseAgent(step: AgentStep, scope: Scope, { settings }: Launch): AgentChoice {
  const written = expand(step.agent, scope);
  const name = settings.agent ?? written;
  const allow = step.allow.map((command) => expand(command, scope).trim()).filter(Boolean);
  const fault = nameFault(name) ?? allow.map(allowFault).find(Boolean);
  if (fault) throw new AutomationError('InvalidArgument', fault);
  // One agent's model and arguments mean nothing to another.
  if (name !== written) return { name: name as AgentName, allow, args: [] };
  const model = expand(step.model, scope) || undefined;
  return { name: name as AgentName, allow, model, args: step.args.map((arg) => expand(arg, scope)) };
}
