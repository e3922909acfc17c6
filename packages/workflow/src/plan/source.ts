import {
  AutomationError,
  type DataPath,
  type Diagnostic,
  isRecord,
  parseYaml,
  type Position,
  type Progress,
  throwIfErrors,
  type ToolArguments,
} from '@terminator-kit/core';
import { readAddress } from './address.ts';
import { blankComments } from './json-comments.ts';

const MAX_DOCUMENT_DEPTH = 100;
const LONGEST_WORD = 200;
const TOOL_PREFIX = /^mcp_terminator-mcp-agent_/;

/** A sequence's arguments, and where each was written. */
export interface SequenceSource {
  fields: ToolArguments;
  /** The local file that they came from. */
  file?: string;
  locate(path: DataPath, part?: 'key' | 'value'): Position | undefined;
  /** The unquoted word that the value at `path` starts with in the file. */
  wordAt?(path: DataPath): string | undefined;
}

export function bareToolName(name: string): string {
  return name.replace(TOOL_PREFIX, '');
}

/** Reads the document at `url`, if there is one. The call's own fields override its fields. */
export async function loadSource(
  { url, ...given }: ToolArguments,
  progress: Progress,
  directory = process.cwd(),
): Promise<SequenceSource> {
  if (url === undefined) return checkDepth({ fields: given, locate: () => undefined });
  const { text, name, file } = await readAddress(String(url), directory, progress);
  const document = parseDocument(text, name);
  const fields = { ...document.fields, ...given };
  if (isRecord(document.fields.inputs) && isRecord(given.inputs))
    fields.inputs = { ...document.fields.inputs, ...given.inputs };
  const locate: SequenceSource['locate'] = (path, part) =>
    Object.hasOwn(given, path[0] ?? '') ? undefined : document.locate(path, part);
  const lines = text.split(/\r\n?|\n/);
  const wordAt = (path: DataPath): string | undefined => {
    const at = locate(path);
    return (
      at && /^[\w.+-]+/.exec(lines[at.line - 1]?.slice(at.column - 1, at.column + LONGEST_WORD) ?? '')?.[0]
    );
  };
  return checkDepth({ fields, file, locate, wordAt });
}

export function parseDocument(text: string, name: string): SequenceSource {
  // JSON is YAML once its comments are blanked out, and every position stays where it was.
  const isJson = /^\s*(?:\/[/*]|\{\s*["/])/.test(text);
  const { value, diagnostics, positionOf } = parseYaml(isJson ? blankComments(text) : text, name);
  throwIfErrors(diagnostics);
  const wrapped = isRecord(value) && bareToolName(String(value.tool_name)) === 'execute_sequence';
  const prefix = wrapped ? ['arguments'] : [];
  const { tool_name: _tool, arguments: inner, ...beside } = wrapped ? value : {};
  const fields = wrapped ? inner : value;
  if (!isRecord(fields)) {
    const message = 'A sequence is a map with a "steps" list.';
    throwIfErrors([{ level: 'error', message, position: positionOf(prefix) } satisfies Diagnostic]);
  }
  const stated = Object.entries({ ...beside, ...(fields as ToolArguments) }).filter(
    ([, field]) => field != null,
  );
  return {
    fields: Object.fromEntries(stated),
    locate: (path, part) =>
      positionOf(Object.hasOwn(beside, path[0] ?? '') ? path : [...prefix, ...path], part),
  };
}

/** Also refuses a YAML alias that contains itself. */
function checkDepth(source: SequenceSource): SequenceSource {
  const exceeds = (value: unknown, room: number): boolean =>
    typeof value === 'object' &&
    value !== null &&
    (room === 0 || Object.values(value).some((part) => exceeds(part, room - 1)));
  if (!exceeds(source.fields, MAX_DOCUMENT_DEPTH)) return source;
  throw new AutomationError('InvalidFile', `The sequence nests deeper than ${MAX_DOCUMENT_DEPTH} levels`);
}
