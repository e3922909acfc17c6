import { type Adapter, detailOf, flag, type Reading, sum, type Translator } from './adapter.ts';

type Tokens = Partial<
  Record<'input_tokens' | 'cache_creation_input_tokens' | 'cache_read_input_tokens' | 'output_tokens', number>
>;
type ModelTokens = Partial<
  Record<'inputTokens' | 'cacheCreationInputTokens' | 'cacheReadInputTokens' | 'outputTokens', number>
>;
type Block = { type: 'text'; text: string } | { type: 'tool_use'; id: string; name: string; input: unknown };

interface Message {
  id: string;
  content: Block[];
  usage?: Tokens;
}

interface Result {
  type: 'result';
  subtype: string;
  is_error: boolean;
  result?: string;
  errors?: string[];
  /** Like `modelUsage`, of the whole conversation. */
  total_cost_usd?: number;
  modelUsage?: Record<string, ModelTokens>;
  permission_denials?: { tool_use_id: string }[];
}

type Line =
  | { type: 'system'; subtype: 'init'; session_id: string }
  | { type: 'system'; subtype: 'api_retry'; error: string; error_status: number | null }
  | { type: 'system'; subtype: 'model_fallback'; content: string }
  | { type: 'system'; subtype: 'permission_denied'; tool_use_id: string }
  | { type: 'assistant'; message: Message; parent_tool_use_id: string | null }
  | { type: 'stream_event'; event: { type: string; message?: Message; usage?: Tokens } }
  | Result;

export const claude: Adapter = {
  npmPackage: '@anthropic-ai/claude-code',
  reportsCost: true,
  stopsAtCost: true,
  limitsCommands: true,
  invoke({ message, resume, model, commands, folders, usd, args }) {
    // It would attach the file that "@name" names, wherever that is, but it looks only in a message's last block.
    const hasMention = /(^|\W)@/.test(message);
    const content = [message, 'Go ahead.'].map((text) => ({ type: 'text', text }));
    return {
      args: [
        ...['--print', '--output-format', 'stream-json', '--verbose', '--include-partial-messages'],
        ...(hasMention ? ['--input-format', 'stream-json'] : []),
        ...['--permission-mode', 'acceptEdits'],
        ...folders.flatMap((folder) => ['--add-dir', folder]),
        ...commands.flatMap((command) => ['--allowedTools', `Bash(${command}:*)`]),
        ...flag('--model', model),
        ...flag('--resume', resume),
        ...flag('--max-budget-usd', usd),
        ...args,
      ],
      // It will not start while these say that it is inside another session.
      env: { CLAUDECODE: undefined, CLAUDE_CODE_ENTRYPOINT: undefined },
      input: hasMention
        ? `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`
        : message,
    };
  },
  translator,
  async missingLogin({ ask }) {
    const { stdout } = await ask('auth', 'status');
    return /"loggedIn": *false/.test(stdout)
      ? 'Run "claude auth login", or set ANTHROPIC_API_KEY.'
      : undefined;
  },
};

function translator(): Translator {
  const calls = new Map<string, { name: string; detail: string }>();
  let streaming: string | undefined;
  // A denial is told as it happens, and again in the result.
  const deny = (id: string): Reading[] => {
    const call = calls.get(id);
    calls.delete(id);
    return call ? [{ type: 'denial', ...call }] : [];
  };
  const readBlock = (block: Block, isOwn: boolean): Reading[] => {
    if (block.type === 'text') return isOwn ? [{ type: 'text', text: block.text }] : [];
    if (block.type !== 'tool_use') return [];
    const call = { name: block.name, detail: detailOf(block.input) };
    calls.set(block.id, call);
    return [{ type: 'tool', ...call }];
  };
  return {
    record(line: Line): Reading[] {
      switch (line.type) {
        case 'system':
          if (line.subtype === 'init') return [{ type: 'conversation', id: line.session_id }];
          if (line.subtype === 'permission_denied') return deny(line.tool_use_id);
          if (line.subtype === 'model_fallback') return [{ type: 'retry', reason: line.content }];
          if (line.subtype !== 'api_retry') return [];
          return [{ type: 'retry', reason: [line.error_status, line.error].filter(Boolean).join(' ') }];
        case 'assistant': {
          const { id, content, usage } = line.message;
          return [
            ...content.flatMap((block) => readBlock(block, !line.parent_tool_use_id)),
            ...count(id, usage),
          ];
        }
        case 'stream_event':
          // Only these have a reply's final count of output.
          streaming = line.event.message?.id ?? streaming;
          return count(streaming, line.event.usage);
        case 'result':
          return [
            ...(line.permission_denials ?? []).flatMap((one) => deny(one.tool_use_id)),
            ...ending(line),
          ];
        default:
          return [];
      }
    },
  };
}

function count(id: string | undefined, tokens: Tokens | undefined): Reading[] {
  if (!tokens) return [];
  const input_tokens = sum(
    tokens.input_tokens,
    tokens.cache_creation_input_tokens,
    tokens.cache_read_input_tokens,
  );
  return [
    { type: 'count', of: 'reply', id, usage: { input_tokens, output_tokens: sum(tokens.output_tokens) } },
  ];
}

function ending({ modelUsage = {}, total_cost_usd, is_error, errors, result, subtype }: Result): Reading[] {
  const total = (key: keyof ModelTokens): number =>
    sum(...Object.values(modelUsage).map((model) => model[key]));
  const usage = {
    input_tokens: total('inputTokens') + total('cacheCreationInputTokens') + total('cacheReadInputTokens'),
    output_tokens: total('outputTokens'),
    cost_usd: total_cost_usd,
  };
  return [
    { type: 'count', of: 'conversation', usage },
    { type: 'result', error: is_error ? errors?.join('; ') || result || subtype : undefined },
  ];
}
