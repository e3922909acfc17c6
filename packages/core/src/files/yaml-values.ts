import { isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';
import { isRecord } from '../tools/schema.ts';
import { MAX_DEPTH, TOO_DEEP, YamlFault } from './yaml-syntax.ts';

/** An alias bomb passes this within a few levels. */
const MAX_VALUES = 1_000_000;

/** A value, and how it stands in the text. */
export interface Written {
  value: unknown;
  offset: number;
  keyOffset?: number;
  /** A number or a boolean as it was typed, when printing its value would give something else. */
  spelling?: string;
  parts?: Map<string, Written> | Written[];
}

/**
 * Gives a syntax tree its values. The library's own conversion forgets spellings, and searches the whole
 * document for each alias. Here an alias becomes a copy, so that a reader may change one use alone.
 */
export function readValues(root: ParsedNode | null): Written {
  const anchors = new Map<string, ParsedNode>();
  const targets = new Map<ParsedNode, ParsedNode>();
  let count = 0;

  const read = (node: ParsedNode | null, depth: number, fallback: number, isCopy: boolean): Written => {
    const offset = node?.range[0] ?? fallback;
    if (++count > MAX_VALUES)
      throw new YamlFault(`With its aliases expanded, this holds more than ${MAX_VALUES} values.`, offset);
    if (!node) return { value: null, offset };
    if (isAlias(node)) {
      const target = targets.get(node) ?? anchors.get(node.source);
      if (!target)
        throw new YamlFault(
          'This alias has no anchor before it. Put a value that starts with * in quotes.',
          offset,
        );
      targets.set(node, target);
      return { ...read(target, depth, offset, true), offset };
    }
    if (node.anchor && !isCopy) anchors.set(node.anchor, node);
    if (isScalar(node)) return readScalar(node);
    if (depth >= MAX_DEPTH)
      throw new YamlFault(isCopy ? `${TOO_DEEP} An alias may contain itself.` : TOO_DEEP, offset);
    const readPart = (part: ParsedNode | null, at = offset): Written => read(part, depth + 1, at, isCopy);
    if (isMap(node)) return readMap(node, readPart);
    const parts = node.items.map((item) => readPart(item));
    return { value: parts.map(({ value }) => value), offset, parts };
  };
  return read(root, 0, 0, false);
}

function readScalar({ value, source, anchor, range: [offset] }: Scalar.Parsed): Written {
  if (anchor && value === null && source === '')
    throw new YamlFault('YAML takes an unquoted & for an anchor. Put the whole value in quotes.', offset);
  const isRespelt = (typeof value === 'number' || typeof value === 'boolean') && String(value) !== source;
  return isRespelt ? { value, offset, spelling: source } : { value, offset };
}

function readMap(map: YAMLMap.Parsed, read: (node: ParsedNode | null, at?: number) => Written): Written {
  const parts = new Map<string, Written>();
  const own = new Set<string>();
  for (const pair of map.items) {
    const key = read(pair.key);
    if (key.parts) {
      if (map.flow && isMap(pair.key))
        throw new YamlFault(
          'YAML reads an unquoted {{ }} as a map. Put the whole value in quotes.',
          map.range[0],
        );
      throw new YamlFault('A key must be text. Put it in quotes.', key.offset);
    }
    const name = key.spelling ?? String(key.value ?? '');
    const part = read(pair.value, key.offset);
    if (name === '<<' && isScalar(pair.key) && pair.key.type === 'PLAIN') {
      for (const merged of Array.isArray(part.parts) ? part.parts : [part]) {
        if (!isRecord(merged.value)) throw new YamlFault('Only a map can be merged with <<.', merged.offset);
        for (const [inner, value] of merged.parts as Map<string, Written>)
          if (!parts.has(inner)) parts.set(inner, value);
      }
      continue;
    }
    if (own.has(name)) throw new YamlFault(`Map keys must be unique, and "${name}" is repeated.`, key.offset);
    own.add(name);
    part.keyOffset = key.offset;
    parts.set(name, part);
  }
  const value = Object.fromEntries(Array.from(parts, ([name, part]) => [name, part.value]));
  return { value, offset: map.range[0], parts };
}
