import type { AgentName } from '@terminator-kit/agents';
import type { Step } from '@terminator-kit/job-model';
import { type JobFrame, PASSING, scopeOf } from '../../run/frames.ts';
import { type Command, resolveCommand, resolveRunConfig } from './resolve-command.ts';

const PREAMBLE = /^\s*(#|set\s|$)/;
/** The agent itself, or one that is piped its task. Nothing has run before it that could have logged it in. */
const FIRST_COMMAND = /^\s*(?:(?:cat|echo|printf)\s[^|;&]*\|\s*|exec\s+)?(claude|codex|gemini)(?=\s|$)/;
/** What needs no login, may bring one, or is ready for a failure. */
const EXCUSES = /(?<=\s)(?:auth|login|mcp|-[chvV]|--(?:config|help|oss|profile|settings|version))\b|\|\|/g;

/** The agent that a script begins by starting, with those of its words that may make a login needless. */
export function agentStartedBy(
  frame: JobFrame,
  step: Step<Command>,
  env: Record<string, string>,
): { name: AgentName; args: string[] } | undefined {
  const runConfig = resolveRunConfig(frame, step, scopeOf(frame, PASSING, env), false);
  const resolved = resolveCommand(frame, step, scopeOf(frame, PASSING, env, { runConfig }));
  // On a terminal, the user can log in there and then.
  if (!resolved || (resolved.interactive && frame.setting.launch.options.terminal)) return undefined;
  const lines = resolved.command.replaceAll('\\\n', ' ').split('\n');
  const first = lines.find((line) => !PREAMBLE.test(line)) ?? '';
  const name = FIRST_COMMAND.exec(first)?.[1] as AgentName | undefined;
  return name && { name, args: first.match(EXCUSES) ?? [] };
}
