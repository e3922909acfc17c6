import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';

/** By the name of the program, in the order in which `init` prefers them. */
export const ADAPTERS = { claude, codex, gemini, opencode, pi };

export type AgentName = keyof typeof ADAPTERS;

export const AGENTS = Object.keys(ADAPTERS) as AgentName[];

export function isAgentName(name: string | undefined): name is AgentName {
  return AGENTS.includes(name as AgentName);
}
