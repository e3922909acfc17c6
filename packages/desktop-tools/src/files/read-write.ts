import { AutomationError, encodeLike, objectSchema, replaceFile, withTraits } from '@terminator-kit/core';
import { baseFolder, defineFileTool, folderField, resolvePath } from './places.ts';
import { findSpans, replaceSpans } from './splices.ts';
import { linesOf, TextDocument } from './text-document.ts';

const MOST_LINES = 200;

export const readFile = defineFileTool({
  name: 'read_file',
  description: `Read numbered lines of a text file, at most ${MOST_LINES} a call.`,
  effect: 'read',
  input: objectSchema(
    {
      path: withTraits({ kind: 'path' }, { type: 'string', minLength: 1 }),
      offset: { type: 'integer', minimum: 0, default: 1, description: 'First line, from 1.' },
      limit: { type: 'integer', minimum: 1, default: 100 },
      ...folderField,
    },
    ['path'],
  ),
  async run(args, call) {
    const { path, text } = TextDocument.open(resolvePath(args.path, baseFolder(args, call)));
    const lines = linesOf(text);
    if (lines.length === 0) return { data: `${path} is empty` };
    const first = Math.max(1, args.offset);
    if (first > lines.length)
      throw new AutomationError(
        'InvalidArgument',
        `offset is ${first}, but ${path} ends at line ${lines.length}`,
      );
    const last = Math.min(lines.length, first - 1 + Math.min(args.limit, MOST_LINES));
    const numbered = lines.slice(first - 1, last).map((line, index) => `${first + index}\t${line}`);
    const more = last < lines.length ? [`Continue with offset ${last + 1}.`] : [];
    return { data: [`${path}, lines ${first}-${last} of ${lines.length}`, ...numbered, ...more].join('\n') };
  },
});

export const writeFile = defineFileTool({
  name: 'write_file',
  description: 'Create or overwrite a text file, and any missing folders.',
  effect: 'input',
  input: objectSchema(
    {
      path: withTraits({ kind: 'path', variables: 'parts' }, { type: 'string', minLength: 1 }),
      content: withTraits({ kind: 'text', variables: 'words' }, { type: 'string' }),
      ...folderField,
    },
    ['path', 'content'],
  ),
  async run(args, call) {
    const path = resolvePath(args.path, baseFolder(args, call));
    replaceFile(path, encodeLike(Buffer.alloc(0), args.content));
    return { data: `Wrote ${Buffer.byteLength(args.content)} bytes to ${path}` };
  },
});

export const editFile = defineFileTool({
  name: 'edit_file',
  description: 'Replace text that occurs once in a file, or everywhere with replace_all.',
  effect: 'input',
  input: objectSchema(
    {
      path: withTraits({ kind: 'path', variables: 'parts' }, { type: 'string', minLength: 1 }),
      old_string: withTraits({ kind: 'text' }, { type: 'string', minLength: 1 }),
      new_string: withTraits({ kind: 'text' }, { type: 'string' }),
      replace_all: { type: 'boolean', default: false },
      ...folderField,
    },
    ['path', 'old_string', 'new_string'],
  ),
  async run(args, call) {
    const file = TextDocument.open(resolvePath(args.path, baseFolder(args, call)));
    const spans = findSpans(file, args.old_string, 'old_string', args.replace_all);
    const replacement = file.withOwnLineEnds(args.new_string);
    file.save(replaceSpans(file.text, spans, () => replacement));
    return { data: `Made ${spans.length} replacement${spans.length === 1 ? '' : 's'} in ${file.path}` };
  },
});
