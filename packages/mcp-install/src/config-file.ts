import {
  AutomationError,
  formatPosition,
  isRecord,
  PRIVATE_FILE,
  readTextFile,
  replaceFile,
} from '@terminator-kit/core';
import {
  applyEdits,
  type FormattingOptions,
  modify,
  parse,
  type ParseError,
  printParseErrorCode,
} from 'jsonc-parser';
import { existsSync, lstatSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { ENTRY_NAME, type Launch } from './launch.ts';

const ENTRY = ['mcpServers', ENTRY_NAME];
/** An argument that names this server, as a package or as a path. */
const SERVER_ARGUMENT = /(^|[/\\])terminator-(mcp-agent|kit)(@.*|\.js)?$/;

/** Sets the server's `command` and `args` in a JSON file, and keeps the rest as it is, comments included. */
export function addToConfigFile(path: string, { command, args }: Launch): string {
  const exists = existsSync(path);
  if (!exists && lstatSync(path, { throwIfNoEntry: false }))
    throw untouched(`${path} is a link to a file that does not exist`);
  let text = exists ? readTextFile(path) : '';
  const entry = readEntry(path, text);
  const launch = { command, args: [...args, ...flagsOf(entry).filter((flag) => !args.includes(flag))] };
  if (isDeepStrictEqual({ command: entry?.command, args: entry?.args }, launch)) {
    return `${path} already has ${ENTRY_NAME}.`;
  }

  // Put last, the entry would come between its neighbour and a comment on that line.
  const options = { formattingOptions: formattingOf(text), getInsertionIndex: entry ? undefined : () => 0 };
  if (text.trim() === '') text = '{}\n';
  if (!entry) text = applyEdits(text, modify(text, ENTRY, launch, options));
  else {
    for (const [key, value] of Object.entries(launch))
      text = applyEdits(text, modify(text, [...ENTRY, key], value, options));
  }
  const edited = readEntry(path, text);
  if (!isDeepStrictEqual({ command: edited?.command, args: edited?.args }, launch)) {
    throw untouched(`${path} repeats a key on the way to ${ENTRY.join('.')}`);
  }
  // Always plain UTF-8, since a client's JSON parser may refuse a byte order mark.
  replaceFile(path, text, PRIVATE_FILE.mode);
  return `${entry ? 'Updated' : 'Added'} ${ENTRY_NAME} in ${path}.`;
}

function untouched(problem: string): AutomationError {
  return new AutomationError('InvalidFile', problem, { hint: 'The file was left as it is.' });
}

function readEntry(path: string, text: string): Record<string, unknown> | undefined {
  const errors: ParseError[] = [];
  let value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const lines = text.slice(0, errors[0].offset).split(/\r\n?|\n/);
    const place = formatPosition({ file: path, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 });
    throw untouched(`${place}: this is not valid JSON (${printParseErrorCode(errors[0].error)})`);
  }
  for (const [depth, key] of [...ENTRY, undefined].entries()) {
    if (value === undefined) return undefined;
    if (!isRecord(value))
      throw untouched(`${path}: ${ENTRY.slice(0, depth).join('.') || 'the top level'} must be an object`);
    if (key !== undefined) value = value[key];
  }
  const entry = value as Record<string, unknown>;
  if (entry.url !== undefined || entry.serverUrl !== undefined) {
    throw untouched(
      `${path} already connects ${ENTRY_NAME} by URL. Remove that entry to start a local server instead`,
    );
  }
  return entry;
}

/** The flags that the user gave the server that is there now. Dropping `--read-only` would be no small thing. */
function flagsOf(entry: Record<string, unknown> | undefined): string[] {
  const words = [entry?.command, entry?.args ?? []].flat().map(String);
  const server = words.findLastIndex((word) => SERVER_ARGUMENT.test(word));
  return server === -1 ? [] : words.slice(server + 1);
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
