import { AutomationError, isRecord, parseJson } from '@terminator-kit/core';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Adapter, detailOf, flag, type Reading, SHELL_HELPERS, sum } from './adapter.ts';

interface Tokens {
  input: number;
  output: number;
  reasoning?: number;
  cache?: { read: number; write: number };
}

type Line = { sessionID: string } & (
  | { type: 'text'; part: { text: string } }
  | { type: 'tool_use'; part: { tool: string; state: { input: unknown; error?: string } } }
  | {
      type: 'step_finish' | 'any_step_finish';
      part: { id: string; reason: string; tokens: Tokens; cost?: number };
    }
  | { type: 'error'; error: { name: string; data?: { message?: string } } }
);

const REFUSAL = /^The user (has specified a rule|rejected permission)/;

/** Before it loads a plugin it installs a package, which without a network would be retried for over a minute. */
const RETRIES = 'npm_config_fetch_retries';

const PLUGIN = `export const CountReplies = async () => ({
  async event({ event }) {
    const part = event.properties?.part;
    if (part?.type === 'step-finish') process.stdout.write(JSON.stringify({ type: 'any_step_finish', part }) + '\\n');
  },
});
`;

/** Its stream leaves out its subagents, whose replies only a plugin hears of. */
function withPlugin(env: NodeJS.ProcessEnv, scratch: string): NodeJS.ProcessEnv {
  const path = join(scratch, 'count-replies.js');
  writeFileSync(path, env[RETRIES] ? PLUGIN : `delete process.env.${RETRIES};\n${PLUGIN}`);
  const own = parseJson(env.OPENCODE_CONFIG_CONTENT || '{}');
  if (!isRecord(own))
    throw new AutomationError(
      'InvalidArgument',
      'OPENCODE_CONFIG_CONTENT must be plain JSON, with no comments',
    );
  const plugin = [own.plugin ?? [], pathToFileURL(path).href].flat();
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...own, plugin }), [RETRIES]: env[RETRIES] || '0' };
}

/** The last rule that matches decides. One that would ask ends the whole turn, since nobody can answer. */
function only(patterns: string[]): Record<string, string> {
  return { '*': 'deny', ...Object.fromEntries(patterns.map((pattern) => [pattern, 'allow'])) };
}

export const opencode: Adapter = {
  npmPackage: 'opencode-ai',
  reportsCost: true,
  limitsCommands: true,
  invoke: ({ message, resume, model, commands, folders, args, env, scratch }) => ({
    args: [
      // Its retries are only in its log.
      ...['run', '--format', 'json', '--print-logs', '--log-level', 'ERROR'],
      ...flag('--model', model),
      ...flag('--session', resume),
      ...args,
    ],
    env: {
      ...withPlugin(env, scratch),
      OPENCODE_PERMISSION:
        env.OPENCODE_PERMISSION ??
        JSON.stringify({
          bash: only([...commands, ...SHELL_HELPERS].map((command) => `${command} *`)),
          external_directory: only(folders.map((folder) => join(folder, '*'))),
        }),
    },
    input: message,
  }),
  translator: () => ({
    record: (line: Line): Reading[] => [{ type: 'conversation', id: line.sessionID }, ...read(line)],
    plain(line) {
      const reason = / message="stream error" .* error\.error="?(?:AI_\w+: )?([^"]*)/.exec(line)?.[1];
      return reason === undefined ? undefined : [{ type: 'retry', reason }];
    },
  }),
};

function read(line: Line): Reading[] {
  switch (line.type) {
    case 'text':
      return [{ type: 'text', text: line.part.text }];
    case 'tool_use': {
      const { tool, state } = line.part;
      const call = { name: tool, detail: detailOf(state.input) };
      const denial: Reading[] = REFUSAL.test(state.error ?? '') ? [{ type: 'denial', ...call }] : [];
      return [{ type: 'tool', ...call }, ...denial];
    }
    case 'any_step_finish':
    case 'step_finish': {
      const { id, reason, tokens, cost } = line.part;
      const usage = {
        input_tokens: sum(tokens.input, tokens.cache?.read, tokens.cache?.write),
        output_tokens: sum(tokens.output, tokens.reasoning),
        cost_usd: cost,
      };
      const result: Reading[] = line.type === 'step_finish' && reason === 'stop' ? [{ type: 'result' }] : [];
      return [{ type: 'count', of: 'reply', id, usage }, ...result];
    }
    case 'error':
      return [{ type: 'result', error: line.error.data?.message ?? line.error.name }];
    default:
      return [];
  }
}
