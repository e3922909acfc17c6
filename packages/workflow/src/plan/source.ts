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
import { isWorkflowPath } from '@terminator-kit/ts-project';
import { memberOf } from '../language/values.ts';
import { type LoadOptions, readWorkflow, type WorkflowFile } from '../typescript/workflow-source.ts';
import { isWebAddress, localFile, readAddress } from './address.ts';

const MAX_DOCUMENT_DEPTH = 100;
const TOOL_PREFIX = /^mcp_terminator-mcp-agent_/;

/** A sequence's arguments, and where each was written. */
export interface SequenceSource {
  fields: ToolArguments;
  /** The local file that they came from. */
  file?: string;
  /** Present when that is a TypeScript workflow, whose steps are code and not among the fields. */
  workflow?: WorkflowFile;
  locate(path: DataPath, part?: 'key' | 'value'): Position | undefined;
  /** How a number or a boolean stands in the file, if printing it would give something else. */
  spellingAt(path: DataPath): string | undefined;
  /** Gives that spelling, and puts it in the value's place, where a nested sequence finds it when it runs. */
  keepAsText(path: DataPath): string | undefined;
}

const nothing = (): undefined => undefined;

export function bareToolName(name: string): string {
  return name.replace(TOOL_PREFIX, '');
}

/** A client that sends a file's content, as our own does to a server elsewhere, names it with `workflow_id`. */
export function standsForFile({ url, workflow_id }: ToolArguments): boolean {
  return url != null || workflow_id != null;
}

/** Reads the document at `url`, if there is one. The call's own fields override its fields. */
export async function loadSource(
  { url, ...given }: ToolArguments,
  progress: Progress,
  directory = process.cwd(),
  options: LoadOptions = {},
): Promise<SequenceSource> {
  const placeless = { locate: nothing, spellingAt: nothing, keepAsText: nothing };
  if (url === undefined) return checkDepth({ fields: given, ...placeless });
  const path = isWebAddress(String(url)) ? undefined : localFile(String(url), directory);
  if (path !== undefined && isWorkflowPath(path)) {
    const { fields, workflow } = await readWorkflow(path, given, progress, options);
    return checkDepth({ fields, workflow, file: workflow.project.entry, ...placeless });
  }
  const { text, name, file } = await readAddress(String(url), directory, progress);
  const document = await parseDocument(text, name);
  const fields = { ...document.fields, ...given };
  if (isRecord(document.fields.inputs) && isRecord(given.inputs))
    fields.inputs = { ...document.fields.inputs, ...given.inputs };
  const locate: SequenceSource['locate'] = (path, part) =>
    Object.hasOwn(given, path[0] ?? '') ? undefined : document.locate(path, part);
  const isFromFile = ([key = '', name = '']: DataPath): boolean =>
    key === 'inputs' && isRecord(given.inputs)
      ? !Object.hasOwn(given.inputs, name)
      : !Object.hasOwn(given, key);
  return checkDepth({
    fields,
    file,
    locate,
    spellingAt: (path) => (isFromFile(path) ? document.spellingAt(path) : undefined),
    keepAsText: (path) => (isFromFile(path) ? document.keepAsText(path) : undefined),
  });
}

/** The source, for which numbers among the call's inputs are spelt as in `typed`. */
export function withInputSpellings(source: SequenceSource, typed: unknown): SequenceSource {
  const handedOn = ([key, ...rest]: DataPath): string | undefined => {
    const [value, text] = [source.fields.inputs, typed].map((inputs) =>
      rest.map(String).reduce(memberOf, inputs),
    );
    const isSpelling = typeof text === 'string' && Number(text) === value && text !== String(value);
    return key === 'inputs' && isSpelling ? text : undefined;
  };
  return {
    ...source,
    spellingAt: (path) => handedOn(path) ?? source.spellingAt(path),
    keepAsText: (path) => handedOn(path) ?? source.keepAsText(path),
  };
}

/** JSON is YAML once its comments are blanked out, and every position stays where it was. */
export async function withoutComments(text: string): Promise<string> {
  const isJson = /^\s*(?:\/[/*]|\{\s*["/])/.test(text);
  return isJson ? (await import('./json-comments.ts')).blankComments(text) : text;
}

export async function parseDocument(text: string, name: string): Promise<SequenceSource> {
  const { value, diagnostics, positionOf, spellingAt } = parseYaml(await withoutComments(text), name);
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
  const inFile = (path: DataPath): DataPath =>
    Object.hasOwn(beside, path[0] ?? '') ? path : [...prefix, ...path];
  return {
    fields: Object.fromEntries(stated),
    locate: (path, part) => positionOf(inFile(path), part),
    spellingAt: (path) => spellingAt(inFile(path)),
    keepAsText(path) {
      const spelling = spellingAt(inFile(path));
      if (spelling !== undefined) {
        const holder = inFile(path)
          .slice(0, -1)
          .reduce((outer, key) => Reflect.get(outer as object, key), value);
        Reflect.set(holder as object, path.at(-1) ?? '', spelling);
      }
      return spelling;
    },
  };
}

/** The YAML reader has the same limit; this one is for steps given in a call. */
function checkDepth(source: SequenceSource): SequenceSource {
  const exceeds = (value: unknown, room: number): boolean =>
    typeof value === 'object' &&
    value !== null &&
    (room === 0 || Object.values(value).some((part) => exceeds(part, room - 1)));
  if (!exceeds(source.fields, MAX_DOCUMENT_DEPTH)) return source;
  throw new AutomationError('InvalidFile', `The sequence nests deeper than ${MAX_DOCUMENT_DEPTH} levels`);
}
