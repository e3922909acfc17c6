import { resolve } from 'node:path';
import { AutomationError, messageOf } from '../errors.ts';
import { readTextFile } from '../files/text-file.ts';
import { roundedKey } from '../rounded-number.ts';
import { isRecord } from './schema.ts';

/** Reads JSON from a command line, or from the file after an `@`. No error quotes it, as it may hold a secret. */
export function readJsonArgument(text: string, type: 'object' | 'array', directory?: string): object {
  const file = text.startsWith('@') ? text.slice(1) : undefined;
  let problem = `it is not an ${type}`;
  try {
    const json = file === undefined ? text : readTextFile(directory ? resolve(directory, file) : file);
    const value: unknown = JSON.parse(json);
    if (type === 'array' ? Array.isArray(value) : isRecord(value)) {
      const rounded = roundedKey(value as object);
      if (rounded === undefined) return value as object;
      problem = `"${rounded}" has more digits than a number can hold. Put it in quotes.`;
    }
  } catch (error) {
    problem = messageOf(error).replace(/, (?:\.\.\.)?".*$/s, '');
  }
  throw new AutomationError(
    'InvalidArgument',
    `cannot read ${file ?? 'the argument'} as a JSON ${type}: ${problem}`,
  );
}
