import { type Adapter, detailOf, flag, type Reading, sum } from './adapter.ts';

interface Tokens {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  cost?: { total: number };
}

interface Message {
  role: string;
  content: { type: string; text?: string }[];
  usage?: Tokens;
  stopReason?: string;
  errorMessage?: string;
}

type Line =
  | { type: 'session'; id: string }
  | { type: 'message_end'; message: Message }
  | { type: 'tool_execution_start'; toolName: string; args: unknown }
  | { type: 'auto_retry_start'; errorMessage: string }
  | { type: 'compaction_end'; result?: { usage?: Tokens } }
  | { type: 'agent_settled' };

export const pi: Adapter = {
  npmPackage: '@earendil-works/pi-coding-agent',
  reportsCost: true,
  limitsCommands: false,
  invoke: ({ message, resume, model, args }) => ({
    args: ['--mode', 'json', ...flag('--model', model), ...flag('--session', resume), ...args],
    input: message,
  }),
  translator() {
    // It exits with 0 even when its last request failed.
    let error: string | undefined;
    return {
      record(line: Line): Reading[] {
        switch (line.type) {
          case 'session':
            return [{ type: 'conversation', id: line.id }];
          case 'message_end': {
            const { role, content, usage, stopReason, errorMessage } = line.message;
            if (role !== 'assistant') return [];
            error =
              stopReason === 'error' || stopReason === 'aborted' ? (errorMessage ?? stopReason) : undefined;
            const texts = content.filter(({ type }) => type === 'text').map(({ text }) => text);
            return [{ type: 'text', text: texts.join('\n') }, ...count(usage)];
          }
          case 'tool_execution_start':
            return [{ type: 'tool', name: line.toolName, detail: detailOf(line.args) }];
          case 'auto_retry_start':
            return [{ type: 'retry', reason: line.errorMessage }];
          case 'compaction_end':
            return count(line.result?.usage);
          case 'agent_settled':
            return [{ type: 'result', error }];
          default:
            return [];
        }
      },
    };
  },
  async missingLogin({ ask }) {
    const { stdout } = await ask('--list-models');
    return /^No models available/m.test(stdout)
      ? `Run "pi" and type /login, or set a provider's key.`
      : undefined;
  },
};

function count(tokens: Tokens | undefined): Reading[] {
  if (!tokens) return [];
  const { input, cacheRead, cacheWrite, output, cost } = tokens;
  const usage = {
    input_tokens: sum(input, cacheRead, cacheWrite),
    output_tokens: output,
    cost_usd: cost?.total,
  };
  return [{ type: 'count', of: 'reply', usage }];
}
