import { AutomationError, readTextFile } from '@terminator-kit/core';
import type { Variables } from '@terminator-kit/job-model';
import { dotenv } from '../on-demand.cjs';

const NAME = /(?:export[ \t]+)?[\w.-]+(?:[ \t]*=|:[ \t])[ \t]*/.source;
const QUOTED = /(?:'[^']*'|"(?:\\"|[^"])*"|`[^`]*`)[ \t]*(?:#.*)?/.source;
const BARE = /(?!['"`\s])[^#\n]*(?:(?<=[ \t])#.*)?/.source;
const ENTRY = new RegExp(`^[ \\t]*(?:#.*|${NAME}(?:${QUOTED}|${BARE})?)$`, 'gm');

/** dotenv passes over a line that it cannot read, and cuts a password at its `#`. Both are refused here. */
export function readSecretFile(path: string): Variables {
  const text = readTextFile(path).replace(/\r\n?/g, '\n');
  const unread = text.replace(ENTRY, (entry) => entry.replace(/.+/g, '')).split('\n');
  const index = unread.findIndex((line) => line.trim() !== '');
  if (index < 0) return dotenv().parse(text);
  // The line is not repeated: it may hold the secret.
  throw new AutomationError('InvalidFile', `${path}:${index + 1}: this line is not a clear NAME=VALUE`, {
    hint: 'Put a value that holds #, a quote or several lines in single quotes.',
  });
}
