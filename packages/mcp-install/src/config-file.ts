import { formatPosition, isRecord } from '@terminator-kit/core';
import {
  applyEdits,
  type FormattingOptions,
  modify,
  parse,
  type ParseError,
  printParseErrorCode,
} from 'jsonc-parser';
import { isDeepStrictEqual } from 'node:util';
import { describeUpdate, relaunches, untouched } from './existing-entry.ts';
import { ENTRY_NAME, type Launch } from './launch.ts';
import { readSettings, writeSettings } from './settings-text.ts';

/** Where a client's JSON keeps its servers, and how it says to start one. */
export interface Layout {
  keys: string[];
  fields?(launch: Launch): Record<string, unknown>;
}

const USUAL: Layout = { keys: ['mcpServers'] };

/** Points the entries that are ours at this installation, or else adds one. The rest stays, comments included. */
export function addToConfigFile(path: string, launch: Launch, layout = USUAL): string {
  const updated = updateConfigFile(path, launch, layout);
  if (updated) return updated;
  writeSettings(path, withEntry(path, readSettings(path), layout, ENTRY_NAME, launch));
  return `Added ${ENTRY_NAME} in ${path}.`;
}

/** Gives undefined if the file has no entry that is ours. */
export function updateConfigFile(path: string, launch: Launch, layout = USUAL): string | undefined {
  const before = readSettings(path);
  const entries = relaunches(path, readServers(path, before, layout), launch);
  if (entries.length === 0) return undefined;
  const text = entries.reduce((edited, [name, own]) => withEntry(path, edited, layout, name, own), before);
  if (text !== before) writeSettings(path, text);
  return describeUpdate(
    path,
    entries.map(([name]) => name),
    text !== before,
  );
}

function withEntry(path: string, before: string, layout: Layout, name: string, launch: Launch): string {
  const fields = layout.fields?.(launch) ?? { ...launch };
  const keys = [...layout.keys, name];
  const entryIn = (text: string): Record<string, unknown> | undefined =>
    readServers(path, text, layout)[name] as Record<string, unknown> | undefined;
  const differences = (text: string): [string, unknown][] =>
    Object.entries(fields).filter(([key, value]) => !isDeepStrictEqual(entryIn(text)?.[key], value));

  const formattingOptions = formattingOf(before);
  let text = before.trim() === '' ? '{}\n' : before;
  if (entryIn(text)) {
    for (const [key, value] of differences(text))
      text = applyEdits(text, modify(text, [...keys, key], value, { formattingOptions }));
  } else {
    // Put last, the entry would come between its neighbour and a comment on that line.
    text = applyEdits(text, modify(text, keys, fields, { formattingOptions, getInsertionIndex: () => 0 }));
  }
  if (differences(text).length > 0) throw untouched(`${path} repeats a key on the way to ${keys.join('.')}`);
  return text;
}

function readServers(path: string, text: string, { keys }: Layout): Record<string, unknown> {
  const errors: ParseError[] = [];
  let value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const lines = text.slice(0, errors[0].offset).split(/\r\n?|\n/);
    const place = formatPosition({ file: path, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 });
    throw untouched(`${place}: this is not valid JSON (${printParseErrorCode(errors[0].error)})`);
  }
  for (const [depth, key] of [...keys, undefined].entries()) {
    if (value === undefined) return {};
    if (!isRecord(value))
      throw untouched(`${path}: ${keys.slice(0, depth).join('.') || 'the top level'} must be an object`);
    if (key !== undefined) value = value[key];
  }
  return value as Record<string, unknown>;
}

function formattingOf(text: string): FormattingOptions {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const insertSpaces = !indent.startsWith('\t');
  return {
    insertSpaces,
    tabSize: insertSpaces ? indent.length : 4,
    eol: text.includes('\r\n') ? '\r\n' : '\n',
  };
}
