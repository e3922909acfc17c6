// "codex mcp add" replaces a whole entry, with the user's limits in it, so its file is edited here.
import { isRecord } from '@terminator-kit/core';
import { isDeepStrictEqual } from 'node:util';
import { parse, TomlError } from 'smol-toml';
import { describeUpdate, relaunches, untouched } from './existing-entry.ts';
import { ENTRY_NAME, type Launch } from './launch.ts';
import { readSettings, writeSettings } from './settings-text.ts';

type Settings = { mcp_servers?: Record<string, object> };

/** Codex gives a server next to none of its own environment, apart from the variables that are named. */
const DESKTOP_VARIABLES = [
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
  'XDG_RUNTIME_DIR',
  'XDG_SESSION_TYPE',
  'XDG_CURRENT_DESKTOP',
  'DBUS_SESSION_BUS_ADDRESS',
  'TERMINATOR_HEADLESS',
];
const APPROVALS =
  '"codex exec" cancels each tool that is not read-only, unless you give the entry default_tools_approval_mode = "approve".';

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`;
const COMMAND = new RegExp(String.raw`(?<=\bcommand["']?[ \t]*=[ \t]*)(?:${STRING})`, 'g');
const ARGS = new RegExp(String.raw`(?<=\bargs["']?[ \t]*=[ \t]*)\[(?:${STRING}|#.*$|[\s,])*\]`, 'gm');
/** A line that sets `command`, and what comes before that word, such as a dotted key's start. */
const COMMAND_LINE = /^(.*?)["']?\bcommand["']?[ \t]*=.*/gm;

/** JSON's strings, and lists of them, are TOML's too. */
const asToml = (value: string | string[]): string =>
  Array.isArray(value) ? `[${value.map(asToml).join(', ')}]` : JSON.stringify(value);

export function addToCodex(path: string, launch: Launch): string {
  const before = readSettings(path);
  const eol = before.includes('\r\n') ? '\r\n' : '\n';
  const entries = relaunches(path, read(path, before).mcp_servers ?? {}, launch);
  let text = before;

  /** Takes the first edit after which the file means what it did, but for those fields. */
  const set = (name: string, fields: object, edits: string[]): void => {
    const wanted = read(path, text);
    const servers = (wanted.mcp_servers ??= {});
    if (isDeepStrictEqual({ ...servers[name], ...fields }, { ...servers[name] })) return;
    servers[name] = { ...servers[name], ...fields };
    const edited = edits.find((edit) => means(edit, wanted));
    if (edited === undefined)
      throw untouched(`${path} is laid out in a way in which ${name} cannot be set safely`);
    text = edited;
  };
  const atEach = (pattern: RegExp, replace: (match: RegExpExecArray) => string): string[] =>
    [...text.matchAll(pattern)].map(
      (match) => text.slice(0, match.index) + replace(match) + text.slice(match.index + match[0].length),
    );

  for (const [name, { command, args }] of entries) {
    set(
      name,
      { command },
      atEach(COMMAND, () => asToml(command)),
    );
    set(name, { args }, [
      ...atEach(ARGS, () => asToml(args)),
      ...atEach(COMMAND_LINE, ([line, start]) => `${line}${eol}${start}args = ${asToml(args)}`),
      ...atEach(COMMAND, ([value]) => `${value}, args = ${asToml(args)}`),
    ]);
  }
  if (entries.length === 0) {
    const fields = { ...launch, ...(process.platform === 'linux' && { env_vars: DESKTOP_VARIABLES }) };
    const lines = Object.entries(fields).map(([key, value]) => `${key} = ${asToml(value)}`);
    const table = [`[mcp_servers.${ENTRY_NAME}]`, ...lines, ''].join(eol);
    set(ENTRY_NAME, fields, [text.trim() === '' ? table : text.trimEnd() + eol + eol + table]);
  }
  if (text !== before) writeSettings(path, text);
  const names = entries.map(([name]) => name);
  return names.length > 0
    ? describeUpdate(path, names, text !== before)
    : `Added ${ENTRY_NAME} in ${path}. ${APPROVALS}`;
}

function read(path: string, text: string): Settings {
  let settings: Settings;
  try {
    settings = parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    // Its message quotes the file, which may hold a secret.
    if (error instanceof TomlError)
      throw untouched(`${path}:${error.line}:${error.column}: this is not valid TOML`);
    throw error;
  }
  if (!isRecord(settings.mcp_servers ?? {})) throw untouched(`${path}: mcp_servers must be a table`);
  return settings;
}

function means(text: string, wanted: Settings): boolean {
  try {
    // Cloned, so that tables with and without a prototype compare alike.
    return isDeepStrictEqual(structuredClone(read('', text)), structuredClone(wanted));
  } catch {
    return false;
  }
}
