import { namesIn, unlessMissing } from '@terminator-kit/core';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Adapter, detailOf, flag, homeOf, type Reading } from './adapter.ts';
import { type JournalLine, Refusals } from './codex-refusals.ts';

interface Settings {
  profile?: string;
  model_provider?: string;
  model_providers?: Record<string, { env_key?: string }>;
}

/** Of the whole conversation. */
interface Tokens {
  input_tokens: number;
  output_tokens: number;
}

type Item = { id: string; status?: string } & (
  | { type: 'agent_message'; text: string }
  | { type: 'command_execution'; command: string; aggregated_output: string }
  | { type: 'file_change'; changes: { path: string }[] }
  | { type: 'mcp_tool_call'; server: string; tool: string; arguments: unknown }
  | { type: 'web_search'; query: string }
);

type Line =
  | { type: 'thread.started'; thread_id: string }
  | { type: 'item.started' | 'item.completed'; item: Item }
  | { type: 'error'; message: string }
  | { type: 'turn.completed'; usage: Tokens }
  | { type: 'turn.failed'; error: { message: string } };

const folderOf = (env: NodeJS.ProcessEnv): string => env.CODEX_HOME || join(homeOf(env), '.codex');

export const codex: Adapter = {
  npmPackage: '@openai/codex',
  reportsCost: false,
  limitsCommands: false,
  invoke: ({ message, resume, model, folders, toolFolders, args }) => ({
    args: [
      ...['exec', '--json', '--skip-git-repo-check', '--config', 'approval_policy=never'],
      // It refuses to be given a sandbox twice.
      ...(args.some((arg) =>
        /^(-s$|--sandbox|--dangerously-bypass-approvals|--yolo|--approve-for-me)/.test(arg),
      )
        ? []
        : ['--sandbox', 'workspace-write']),
      // With no network, nothing can be installed, and no test can listen on loopback.
      ...['--config', 'sandbox_workspace_write.network_access=true'],
      ...[...folders, ...toolFolders].flatMap((folder) => ['--add-dir', folder]),
      ...flag('--model', model),
      ...args,
      ...flag('resume', resume),
      '-',
    ],
    input: message,
  }),
  translator() {
    const begun = new Set<string>();
    const running = new Map<string, string>();
    const refusals = new Refusals();
    const readItem = (item: Item, isOver: boolean): Reading[] => {
      if (item.type === 'agent_message') return isOver ? [{ type: 'text', text: item.text }] : [];
      const call = callOf(item);
      if (!call) return [];
      const readings: Reading[] = begun.has(item.id) ? [] : [{ type: 'tool', ...call }];
      begun.add(item.id);
      if (isOver) running.delete(item.id);
      else running.set(item.id, call.detail);
      return isRefused(item, refusals) ? [...readings, { type: 'denial', ...call }] : readings;
    };
    const readRefusal = (detail: string | undefined): Reading[] => {
      if (detail === undefined) return [];
      const types = [...running.values()].includes(detail)
        ? (['denial'] as const)
        : (['tool', 'denial'] as const);
      return types.map((type) => ({ type, name: 'shell', detail }));
    };
    return {
      record(line: Line): Reading[] {
        switch (line.type) {
          case 'thread.started':
            return [{ type: 'conversation', id: line.thread_id }];
          case 'item.started':
          case 'item.completed':
            return readItem(line.item, line.type === 'item.completed');
          case 'error':
            return line.message.startsWith('Reconnecting') ? [{ type: 'retry', reason: line.message }] : [];
          case 'turn.completed':
            return [...count(line.usage), { type: 'result' }];
          case 'turn.failed':
            return [{ type: 'result', error: line.error.message }];
          default:
            return [];
        }
      },
      plain(line) {
        const detail = /\berror=patch rejected: (.*)/.exec(line)?.[1];
        return detail === undefined ? undefined : [{ type: 'denial', name: 'edit', detail }];
      },
      journal: (line: JournalLine & { payload?: { info?: { total_token_usage?: Tokens } } }) => [
        ...count(line.payload?.info?.total_token_usage),
        ...readRefusal(refusals.inJournal(line)),
      ],
    };
  },
  findJournals(conversation, env) {
    // They are filed by year, month and day.
    const search = (folder: string, depth: number): string | undefined => {
      for (const name of namesIn(folder).sort().reverse()) {
        const path = join(folder, name);
        const found = depth > 0 ? search(path, depth - 1) : name.endsWith(`${conversation}.jsonl`) && path;
        if (found) return found;
      }
      return undefined;
    };
    const path = search(join(folderOf(env), 'sessions'), 3);
    return path ? [path] : [];
  },
  async missingLogin({ env, ask }) {
    const settings = unlessMissing(() => readFileSync(join(folderOf(env), 'config.toml'), 'utf8')) ?? '';
    const { parse } = await import('smol-toml');
    const { model_provider: provider = 'openai', model_providers, profile } = parse(settings) as Settings;
    // Its own answer is only about a stored login to OpenAI.
    if (provider !== 'openai') {
      const key = profile === undefined ? model_providers?.[provider]?.env_key : undefined;
      // Codex also reads variables from a file of its own.
      if (!key || env[key] || existsSync(join(folderOf(env), '.env'))) return undefined;
      return `Set ${key}, from which its provider "${provider}" takes its key.`;
    }
    if (env.CODEX_API_KEY || env.OPENAI_API_KEY || profile !== undefined) return undefined;
    const { stdout, stderr } = await ask('login', 'status');
    return /^Not logged in/m.test(stdout + stderr) ? 'Run "codex login", or set CODEX_API_KEY.' : undefined;
  },
};

function callOf(item: Item): { name: string; detail: string } | undefined {
  switch (item.type) {
    case 'command_execution':
      return { name: 'shell', detail: item.command.replace(/^\S*sh -l?c (['"]?)(.*)\1$/s, '$2') };
    case 'file_change':
      return { name: 'edit', detail: item.changes.map(({ path }) => path).join(', ') };
    case 'mcp_tool_call':
      return { name: `${item.server}.${item.tool}`, detail: detailOf(item.arguments) };
    case 'web_search':
      return { name: 'search', detail: item.query };
    default:
      return undefined;
  }
}

function isRefused(item: Item, refusals: Refusals): boolean {
  if (item.status !== 'failed') return item.status === 'declined';
  return item.type === 'command_execution' && refusals.isNew(item.aggregated_output);
}

function count(tokens: Tokens | undefined): Reading[] {
  if (!tokens) return [];
  const { input_tokens, output_tokens } = tokens;
  return [{ type: 'count', of: 'conversation', usage: { input_tokens, output_tokens } }];
}
