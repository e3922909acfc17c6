/** What the mock model does with one request. */
export type Turn =
  | { say: string }
  /** With `delegated`, OpenCode hands the text to a subagent. */
  | { run: string; delegated?: boolean }
  | { write: string; content: string }
  /** Refuses the request with this HTTP status. */
  | { status: number };

export type Reply = Exclude<Turn, { status: number }>;

/** Any port is free in a namespace of its own. */
export const PORT = 8099;

export const TOKENS = { input: 1000, output: 50 };

/** Gives the server-sent events of a reply. `id` is new for each. */
type Dialect = (reply: Reply, id: string, request: { model?: string; tools?: unknown }) => object[];

const anthropic: Dialect = (reply, id, { model }) => {
  const call = (name: string, input: object) => [
    { type: 'tool_use', id: `toolu_${id}`, name, input: {} },
    { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  ];
  const [block, delta] =
    'say' in reply
      ? [
          { type: 'text', text: '' },
          { type: 'text_delta', text: reply.say },
        ]
      : 'run' in reply
        ? call('Bash', { command: reply.run })
        : call('Write', { file_path: reply.write, content: reply.content });
  const usage = { input_tokens: TOKENS.input, output_tokens: 1 };
  return [
    {
      type: 'message_start',
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: 'say' in reply ? 'end_turn' : 'tool_use' },
      usage: { output_tokens: TOKENS.output },
    },
    { type: 'message_stop' },
  ];
};

const responses: Dialect = (reply, id) => {
  const call = (cmd: string) => ({
    type: 'function_call',
    call_id: `call_${id}`,
    name: 'exec_command',
    arguments: JSON.stringify({ cmd, login: false, yield_time_ms: 30_000 }),
  });
  const patch = (path: string, content: string) =>
    `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, '+')}\n*** End Patch\nEND`;
  const item =
    'say' in reply
      ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: reply.say }] }
      : call('run' in reply ? reply.run : patch(reply.write, reply.content));
  const { input, output } = TOKENS;
  const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage } },
  ];
};

const gemini: Dialect = (reply) => {
  const part =
    'say' in reply
      ? { text: reply.say }
      : {
          functionCall:
            'run' in reply
              ? { name: 'run_shell_command', args: { command: reply.run } }
              : { name: 'write_file', args: { file_path: reply.write, content: reply.content } },
        };
  const { input, output } = TOKENS;
  return [
    {
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: input,
        candidatesTokenCount: output,
        totalTokenCount: input + output,
      },
    },
  ];
};

/** OpenCode's and Pi's, whose tools differ only in what they call a path. */
const chatCompletions: Dialect = (reply, id, { tools }) => {
  const call = (name: string, input: object) => ({
    tool_calls: [
      { index: 0, id: `call_${id}`, type: 'function', function: { name, arguments: JSON.stringify(input) } },
    ],
  });
  const pathKey = JSON.stringify(tools ?? []).includes('"filePath"') ? 'filePath' : 'path';
  const delta =
    'say' in reply
      ? { content: reply.say }
      : 'run' in reply
        ? reply.delegated
          ? call('task', { prompt: reply.run, description: 'Helps', subagent_type: 'general' })
          : call('bash', { command: reply.run, description: 'Runs a command' })
        : call('write', { [pathKey]: reply.write, content: reply.content });
  const { input, output } = TOKENS;
  return [
    { id, choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
    {
      id,
      choices: [{ index: 0, delta: {}, finish_reason: 'say' in reply ? 'stop' : 'tool_calls' }],
      usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    },
  ];
};

export const DIALECTS: [path: RegExp, dialect: Dialect][] = [
  [/\/messages(\?|$)/, anthropic],
  [/\/responses$/, responses],
  [/:streamGenerateContent/, gemini],
  [/\/chat\/completions$/, chatCompletions],
];
