import { AutomationError, type Infer, objectSchema, withTraits } from '@terminator-kit/core';
import { baseFolder, defineFileTool, folderField, resolvePath } from './places.ts';
import { findSpans, replaceSpans } from './splices.ts';
import { linesOf, TextDocument } from './text-document.ts';

const input = objectSchema(
  {
    source_path: withTraits({ kind: 'path' }, { type: 'string', minLength: 1 }),
    source_mode: { type: 'string', enum: ['all', 'lines', 'pattern'] },
    source_start_line: { type: 'integer', minimum: 1 },
    source_end_line: { type: 'integer', minimum: 1 },
    source_start_pattern: { type: 'string', minLength: 1 },
    source_end_pattern: { type: 'string', minLength: 1 },
    target_path: withTraits({ kind: 'path' }, { type: 'string', minLength: 1 }),
    target_mode: { type: 'string', enum: ['append', 'prepend', 'at_line', 'replace', 'before', 'after'] },
    target_line: { type: 'integer', minimum: 1 },
    target_pattern: { type: 'string', minLength: 1 },
    replace_all: { type: 'boolean', default: false },
    ...folderField,
  },
  ['source_path', 'source_mode', 'target_path', 'target_mode'],
);

type Arguments = Infer<typeof input>;

export const copyContent = defineFileTool({
  name: 'copy_content',
  description: 'Copy lines from one file into another. Ranges are inclusive; patterns are plain text.',
  effect: 'input',
  input,
  async run(args, call) {
    const base = baseFolder(args, call);
    const source = TextDocument.open(resolvePath(args.source_path, base));
    const mayCreate = args.target_mode === 'append' || args.target_mode === 'prepend';
    const target = TextDocument.open(resolvePath(args.target_path, base), mayCreate ? 'empty' : 'fail');
    const lines = chosenLines(source, args);
    target.save(spliced(target, lines, args));
    const count = `${lines.length} line${lines.length === 1 ? '' : 's'}`;
    return { data: `Copied ${count} from ${source.path} to ${target.path}` };
  },
});

function needed<K extends keyof Arguments>(args: Arguments, name: K): NonNullable<Arguments[K]> {
  const value = args[name];
  if (value !== undefined) return value;
  const mode = name.startsWith('source') ? 'source_mode' : 'target_mode';
  throw new AutomationError('InvalidArgument', `copy_content: ${mode} "${args[mode]}" needs "${name}"`);
}

function chosenLines({ path, text }: TextDocument, args: Arguments): string[] {
  const lines = linesOf(text);
  if (args.source_mode === 'all') return lines;
  if (args.source_mode === 'lines') {
    const [first, last] = [needed(args, 'source_start_line'), needed(args, 'source_end_line')];
    if (first <= last && last <= lines.length) return lines.slice(first - 1, last);
    throw new AutomationError(
      'InvalidArgument',
      `${path} has no lines ${first}-${last}: it ends at line ${lines.length}`,
    );
  }
  const lineWith = (name: 'source_start_pattern' | 'source_end_pattern', from: number): number => {
    const pattern = needed(args, name);
    const found = lines.findIndex((line, index) => index >= from && line.includes(pattern));
    if (found >= 0) return found;
    throw new AutomationError('NotFound', `${name} is not in ${path} from line ${from + 1} on`);
  };
  const first = lineWith('source_start_pattern', 0);
  // A fence, such as ---, opens and closes with the same text.
  const sameMark = args.source_start_pattern === args.source_end_pattern;
  const closes =
    sameMark && lines.slice(first + 1).some((line) => line.includes(needed(args, 'source_end_pattern')));
  return lines.slice(first, lineWith('source_end_pattern', closes ? first + 1 : first) + 1);
}

function spliced(target: TextDocument, lines: readonly string[], args: Arguments): string {
  const { text } = target;
  const lineEnd = target.withOwnLineEnds('\n');
  const block = lines.join(lineEnd);
  if (args.target_mode === 'replace') {
    const spans = findSpans(target, needed(args, 'target_pattern'), 'target_pattern', args.replace_all);
    return replaceSpans(text, spans, () => block);
  }
  const points = [...new Set(insertionPoints(target, args))].map((start) => ({ start, end: start }));
  if (lines.length === 0) return text;
  return replaceSpans(
    text,
    points,
    ({ start }) => (start > 0 && text[start - 1] !== '\n' ? lineEnd : '') + block + lineEnd,
  );
}

/** Each is the start of a line, or the end of the text. */
function insertionPoints(target: TextDocument, args: Arguments): number[] {
  const { path, text } = target;
  const nextLine = (offset: number): number => text.indexOf('\n', offset) + 1 || text.length;
  if (args.target_mode === 'prepend') return [0];
  if (args.target_mode === 'append') return [text.length];
  if (args.target_mode === 'at_line') {
    const line = needed(args, 'target_line');
    const count = linesOf(text).length;
    if (line > count + 1)
      throw new AutomationError(
        'InvalidArgument',
        `target_line is ${line}, but ${path} ends at line ${count}`,
      );
    let offset = 0;
    for (let passed = 1; passed < line; passed++) offset = nextLine(offset);
    return [offset];
  }
  return findSpans(target, needed(args, 'target_pattern'), 'target_pattern', args.replace_all).map(
    ({ start, end }) => {
      if (args.target_mode === 'after') return nextLine(end - 1);
      return start === 0 ? 0 : text.lastIndexOf('\n', start - 1) + 1;
    },
  );
}
