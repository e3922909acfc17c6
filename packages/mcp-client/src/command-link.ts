import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { AutomationError, messageOf } from '@terminator-kit/core';
import type { Link } from './link.ts';

/** Words end at spaces, and double quotes group them. There is no shell, and a backslash is only a backslash. */
export function splitCommand(line: string): string[] {
  if (line.split('"').length % 2 === 0) {
    throw new AutomationError('InvalidArgument', '--command has a double quote that is not closed');
  }
  return (line.match(/(?:[^\s"]|"[^"]*")+/g) ?? []).map((word) => word.replaceAll('"', ''));
}

/** Starts a stdio server with our whole environment, which holds the way to the desktop. */
export function commandLink(line: string): Link {
  const [command, ...args] = splitCommand(line);
  if (!command) throw new AutomationError('InvalidArgument', '--command is empty');
  return {
    // Large enough that no tree is folded, and small enough for the SDK's buffer.
    pageChars: 1_000_000,
    open: () => new StdioClientTransport({ command, args, env: { LOG_LEVEL: 'error', ...process.env } }),
    lost: new AbortController().signal,
    explain: (error) =>
      new AutomationError('LaunchFailed', `The server "${command}" gave no reply: ${messageOf(error)}`, {
        cause: error,
      }),
    end: async () => undefined,
  };
}
