import { isRecord, parseJson, roundedKey } from '@terminator-kit/core';
import { createScanner, printParseErrorCode, visit } from 'jsonc-parser';
import { asText } from '../language/values.ts';
import type { Variables } from '../plan/variables.ts';
import type { ParsedRows, Report } from './parsed-row.ts';

const MAX_COLUMNS = 1000;

/** Reads JSON Lines, or one array of objects. */
export function jsonRows(text: string, variables: Variables, report: Report): ParsedRows {
  const whole = parseJson(text);
  const isBrokenArray = whole === undefined && /^\s*\[/.test(text);
  if (isBrokenArray) reportSyntax(text, report);
  const found = Array.isArray(whole) ? withLines(whole, text) : isBrokenArray ? [] : eachLine(text);
  const objects = found.flatMap(({ line, value }) => {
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
    return [{ line, value, inputs: Object.fromEntries(stated) }];
  });
  const names = [...new Set(objects.flatMap(({ value }) => Object.keys(value)))];
  if (names.length > MAX_COLUMNS)
    report(1, `The rows have more than the limit of ${MAX_COLUMNS} different keys.`);
  const columns = names.slice(0, MAX_COLUMNS).map((name) => ({ header: name, name }));
  const rows = objects.map(({ line, value, inputs }) => {
    const cells = columns.map(({ name }) => (Object.hasOwn(value, name) ? asText(value[name] ?? '') : ''));
    return { line, inputs, cells };
  });
  return { columns, headerLine: rows[0]?.line ?? 1, rows };
}

function reportSyntax(text: string, report: Report): void {
  let first: { line: number; cause: string } | undefined;
  visit(
    text,
    {
      onError: (code, _offset, _length, line) =>
        void (first ??= { line: line + 1, cause: printParseErrorCode(code) }),
    },
    { disallowComments: true },
  );
  report(first?.line ?? 1, `This is not a valid JSON array of objects (${first?.cause ?? 'InvalidSymbol'}).`);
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
