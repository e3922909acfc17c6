import { isFile, namesIn, readSlice } from '@terminator-kit/core';
import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  type Adapter,
  detailOf,
  flag,
  homeOf,
  type Reading,
  SHELL_HELPERS,
  type Translator,
} from './adapter.ts';

type Line =
  | { type: 'init'; session_id: string }
  | { type: 'message'; role: string; content: string }
  | { type: 'tool_use'; tool_id: string; tool_name: string; parameters: unknown }
  | { type: 'tool_result'; tool_id: string; error?: { type: string } }
  | { type: 'error'; severity: string; message: string }
  | {
      type: 'result';
      status: string;
      error?: { message: string };
      stats?: { input_tokens: number; total_tokens: number };
    };

const REFUSALS = ['policy_violation', 'path_not_in_workspace'];
const LOGIN =
  /selected(Auth)?Type|GEMINI_API_KEY|GOOGLE_GENAI_USE_|GOOGLE_GEMINI_BASE_URL|CLOUD_SHELL|_USE_COMPUTE_ADC/;
const SETTINGS_BYTES = 1024 * 1024;

const folderOf = (env: NodeJS.ProcessEnv): string => join(env.GEMINI_CLI_HOME || homeOf(env), '.gemini');

export const gemini: Adapter = {
  npmPackage: '@google/gemini-cli',
  reportsCost: false,
  limitsCommands: true,
  invoke({ message, resume, model, commands, folders, args, env, scratch }) {
    const policy = join(scratch, 'policy.toml');
    const prefixes = JSON.stringify([...commands, ...SHELL_HELPERS]);
    // At the lowest priority, so that the user's own rules win.
    writeFileSync(
      policy,
      `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = ${prefixes}\ndecision = "allow"\npriority = 0\nallowRedirection = true\n`,
    );
    // Naming any policy takes the user's out of use.
    const policies = [policy, join(folderOf(env), 'policies')].filter((path) => existsSync(path));
    // It would attach the file that "@name" names.
    const escaped = message.replaceAll('@', '\\@');
    return {
      args: [
        // Every new worktree is a folder that it does not trust yet.
        ...['--output-format', 'stream-json', '--skip-trust'],
        ...(args.some((arg) => /^(-y$|--yolo|--approval-mode)/.test(arg))
          ? []
          : ['--approval-mode', 'auto_edit']),
        ...policies.flatMap((path) => ['--policy', path]),
        ...folders.flatMap((folder) => ['--include-directories', folder]),
        ...flag('--model', model),
        ...flag('--resume', resume),
        ...args,
      ],
      input:
        escaped === message
          ? message
          : `Each at sign below has had a backslash put before it, which is no part of the text.\n\n${escaped}`,
    };
  },
  translator,
  findJournals(conversation, env) {
    const projects = join(folderOf(env), 'tmp');
    return namesIn(projects).flatMap((project) => {
      const chats = join(projects, project, 'chats');
      const names = namesIn(chats).filter((name) => name.endsWith(`-${conversation.slice(0, 8)}.jsonl`));
      return names.map((name) => join(chats, name));
    });
  },
  // It has no command that says, so this looks wherever it would.
  async missingLogin({ env, cwd }) {
    const folders = [folderOf(env), homeOf(env), '/etc/gemini-cli', '/Library/Application Support/GeminiCli'];
    for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder))
      folders.push(folder, join(folder, '.gemini'));
    const texts = folders
      .flatMap((folder) => [join(folder, 'settings.json'), join(folder, '.env')])
      .filter(isFile)
      .map((path) => readSlice(path, SETTINGS_BYTES, 0).bytes.toString());
    const isSet = [...Object.keys(env), ...texts].some((text) => LOGIN.test(text));
    return isSet ? undefined : 'Run "gemini" and sign in, or set GEMINI_API_KEY.';
  },
};

function translator(): Translator {
  const calls = new Map<string, { name: string; detail: string }>();
  const counted = new Set<string>();
  const journalled = { input_tokens: 0, output_tokens: 0 };
  let text = '';
  let fault: string | undefined;
  let inTrace = false;
  const read = (line: Line): Reading[] => {
    switch (line.type) {
      case 'init':
        return [{ type: 'conversation', id: line.session_id }];
      case 'tool_use': {
        const call = { name: line.tool_name, detail: detailOf(line.parameters) };
        calls.set(line.tool_id, call);
        return [{ type: 'tool', ...call }];
      }
      case 'tool_result': {
        const call = calls.get(line.tool_id);
        return call && REFUSALS.includes(line.error?.type ?? '') ? [{ type: 'denial', ...call }] : [];
      }
      case 'error':
        fault = line.message;
        return [];
      case 'result': {
        const { input_tokens = 0, total_tokens = 0 } = line.stats ?? {};
        const error = line.status === 'success' ? undefined : (line.error?.message ?? fault ?? line.status);
        // Its own figure for output leaves out thinking.
        const usage = { input_tokens, output_tokens: total_tokens - input_tokens };
        return [
          { type: 'count', of: 'process', usage },
          { type: 'result', error },
        ];
      }
      default:
        return [];
    }
  };
  return {
    record(line: Line): Reading[] {
      // A message comes in pieces, and is whole when something else follows.
      if (line.type === 'message') {
        if (line.role === 'assistant') text += line.content;
        return [];
      }
      const said = text;
      text = '';
      return [{ type: 'text', text: said }, ...read(line)];
    },
    plain(line) {
      if (inTrace && /^(\s|\}$)/.test(line)) return [];
      const reason = /^(Attempt \d+ failed.*?)\.? Retrying/.exec(line)?.[1];
      inTrace = reason !== undefined || line.startsWith('Error when talking to Gemini API');
      if (reason !== undefined) return [{ type: 'retry', reason }];
      return /^(Warning: (256-color|True color)|Ripgrep is not|Error executing tool .*denied by policy)/.test(
        line,
      )
        ? []
        : undefined;
    },
    journal({ id, tokens }: { id: string; tokens?: { input: number; total: number } }): Reading[] {
      // A message is written again whenever one of its calls moves on.
      if (!tokens || counted.has(id)) return [];
      counted.add(id);
      journalled.input_tokens += tokens.input;
      journalled.output_tokens += tokens.total - tokens.input;
      return [{ type: 'count', of: 'conversation', usage: { ...journalled } }];
    },
  };
}
