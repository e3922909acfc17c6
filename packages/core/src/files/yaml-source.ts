import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from 'yaml';
import type { Diagnostic, Position } from '../diagnostics.ts';
import { messageOf } from '../errors.ts';

/** Keys and indexes that lead from a document's root to a value. */
export type DataPath = readonly (string | number)[];

/** How far aliases may multiply a document; an alias bomb passes it within a few levels. */
const MAX_ALIAS_COUNT = 10_000;

export interface YamlSource {
  /** Undefined when the text is broken: later checks would only mislead. */
  value: unknown;
  diagnostics: Diagnostic[];
  /** Where the value at `path`, or its key, stands; for a missing one, its nearest parent. */
  positionOf(path: DataPath, part?: 'key' | 'value'): Position;
}

export function parseYaml(source: string, file: string): YamlSource {
  // YAML counts a lone CR as a line break, and the library does not.
  const text = source.replace(/\r(?!\n)/g, '\n');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  const at = (offset: number): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col };
  };
  const diagnostics: Diagnostic[] = [];
  const fail = (message: string, offset: number): void =>
    void diagnostics.push({ level: 'error', message, position: at(offset) });

  for (const { message, pos } of document.errors) fail(message + unseenCause(text, pos[0]), pos[0]);
  let value: unknown;
  try {
    for (const offset of unquotedPlaceholders(document)) {
      fail('YAML reads an unquoted {{ }} as a map. Put the whole value in quotes.', offset);
    }
    if (diagnostics.length === 0) value = document.toJS({ maxAliasCount: MAX_ALIAS_COUNT });
  } catch (error) {
    fail(messageOf(error), 0);
  }
  return { value, diagnostics, positionOf: (path, part = 'value') => at(offsetOf(document, path, part)) };
}

/** Names what an editor shows as a space, when it is on the line that does not parse. */
function unseenCause(text: string, offset: number): string {
  const [line = ''] = text.slice(text.lastIndexOf('\n', offset - 1) + 1).split('\n', 1);
  return /(?:^ *|[:-])\u00A0/.test(line)
    ? '. This line has a no-break space: replace it with a plain one.'
    : '';
}

function unquotedPlaceholders(document: Document): number[] {
  const offsets: number[] = [];
  visit(document, {
    Map(_, map) {
      if (map.flow && isMap(map.items[0]?.key)) offsets.push(map.range?.[0] ?? 0);
    },
  });
  return offsets;
}

function offsetOf(document: Document, path: DataPath, part: 'key' | 'value'): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const [depth, step] of path.entries()) {
    if (isAlias(node)) node = node.resolve(document);
    let marker: unknown;
    if (isMap(node)) {
      const pair = node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step));
      node = pair?.value;
      marker = (part === 'key' && depth === path.length - 1) || !isNode(node) ? pair?.key : node;
    } else if (isSeq(node)) {
      marker = node = node.items[Number(step)];
    }
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
  }
  return offset;
}
