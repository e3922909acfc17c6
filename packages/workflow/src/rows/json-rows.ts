import { isRecord, roundedKey } from '@terminator-kit/core';
import { createScanner } from 'jsonc-parser';
import type { Variables } from '../plan/variables.ts';
import type { ParsedRow, Report } from './parsed-row.ts';

/** Reads JSON Lines, or one array of objects. */
export function jsonRows(text: string, variables: Variables, report: Report): ParsedRow[] {
  const whole = parseJson(text);
  const found = Array.isArray(whole) ? withLines(whole, text) : eachLine(text);
  return found.flatMap(({ line, value }) => {
    if (!isRecord(value)) {
      report(line, 'Each line must be one JSON object, or the whole file one array of them.');
      return [];
    }
    const rounded = roundedKey(value);
    if (rounded !== undefined)
      report(line, `In "${rounded}": a number cannot hold so many digits. Put it in quotes.`);
    // As an empty cell does, null leaves a declared variable to its default.
    const stated = Object.entries(value).filter(
      ([name, field]) => field !== null || variables.get(name)?.default === undefined,
    );
    return [{ line, inputs: Object.fromEntries(stated) }];
  });
}

function eachLine(text: string): { line: number; value: unknown }[] {
  return text
    .split(/\r\n?|\n/)
    .flatMap((content, index) =>
      content.trim() === '' ? [] : { line: index + 1, value: parseJson(content) },
    );
}

function withLines(values: unknown[], text: string): { line: number; value: unknown }[] {
  const lines: number[] = [];
  const scanner = createScanner(text, true);
  let depth = 0;
  while ((scanner.scan(), scanner.getTokenOffset() < text.length)) {
    const mark = text.charAt(scanner.getTokenOffset());
    if (depth === 1 && !',]'.includes(mark)) lines.push(scanner.getTokenStartLine() + 1);
    if ('[{'.includes(mark)) depth++;
    else if (']}'.includes(mark)) depth--;
  }
  return values.map((value, index) => ({ line: lines[index] ?? 1, value }));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message would quote the row, which may hold a secret.
    return undefined;
  }
}
