import { AutomationError, PRIVATE_FILE } from '@terminator-kit/core';
import { removeOnDeath } from '@terminator-kit/process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkingEachLine } from './strict/cmd.ts';

const BEYOND_ASCII = /[^\0-\x7f]/;
/** What cmd takes a percent sign for, and any other text that is beyond ASCII. */
const PIECES = /%[%~*\d]|%[^%\r\n]+%|[^\0-\x7f]+/g;

interface Batch {
  text: string;
  variables: Record<string, string>;
}

/** cmd runs only the first line of a command, and says nothing of the rest. Undefined for a single line. */
export function batchOf(command: string, expandsLate: boolean, strict = false): Batch | undefined {
  if (!/[\r\n]/.test(command.trim())) return undefined;
  const names = new Map<string, string>();
  // The file is read in the console's code page, and variables in Unicode.
  const plain = command.trim().replace(PIECES, (piece) => {
    if (!BEYOND_ASCII.test(piece)) return piece;
    if (piece.startsWith('%')) {
      throw new AutomationError(
        'InvalidArgument',
        `In a cmd command of several lines, ${piece} must be ASCII`,
        {
          hint: 'Write a percent sign as %%, or use the shell powershell.',
        },
      );
    }
    if (!names.has(piece)) names.set(piece, `TERMINATOR_TEXT_${names.size}`);
    return `%${names.get(piece)}%`;
  });
  const opening = expandsLate ? ['@echo off', 'setlocal EnableDelayedExpansion'] : ['@echo off'];
  const lines = plain.split(/\r\n?|\n/);
  return {
    text: [...opening, ...(strict ? checkingEachLine(lines) : lines), ''].join('\r\n'),
    variables: Object.fromEntries([...names].map(([piece, name]) => [name, piece])),
  };
}

export async function withBatchFile<T>(text: string, use: (file: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'terminator-command-'));
  const withdraw = removeOnDeath(folder);
  try {
    const file = join(folder, 'command.cmd');
    writeFileSync(file, text, PRIVATE_FILE);
    return await use(file);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    withdraw();
  }
}
