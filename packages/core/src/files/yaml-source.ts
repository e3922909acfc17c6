import { LineCounter } from 'yaml';
import type { DataPath, Diagnostic, Position } from '../diagnostics.ts';
import { parseSyntax, YamlFault } from './yaml-syntax.ts';
import { readValues, type Written } from './yaml-values.ts';

const MAX_FAULTS_SHOWN = 20;

export interface YamlSource {
  /** Undefined when the text is broken: later checks would only mislead. */
  value: unknown;
  diagnostics: Diagnostic[];
  /** Where the value at `path`, or its key, stands; for a missing one, its nearest parent. */
  positionOf(path: DataPath, part?: 'key' | 'value'): Position;
  /** How the number or boolean at `path` was typed, if printing it would give something else: `01234`, `1.10`. */
  spellingAt(path: DataPath): string | undefined;
}

export function parseYaml(source: string, file: string): YamlSource {
  const lines = new LineCounter();
  const at = (offset: number): Position => {
    const { line, col } = lines.linePos(offset);
    return { file, line: Math.max(1, line), column: Math.max(1, col) };
  };
  // YAML counts a lone CR as a line break, and the library does not.
  const read = readDocument(source.replace(/\r(?!\n)/g, '\n'), lines);
  const [root, faults] = Array.isArray(read) ? [{ value: undefined, offset: 0 }, read] : [read, []];
  return {
    value: root.value,
    diagnostics: faults
      .slice(0, MAX_FAULTS_SHOWN)
      .map(({ message, offset }) => ({ level: 'error', message, position: at(offset) })),
    positionOf(path, part = 'value') {
      const { found, isExact } = follow(root, path);
      return at((isExact && part === 'key' ? found.keyOffset : undefined) ?? found.offset);
    },
    spellingAt(path) {
      const { found, isExact } = follow(root, path);
      return isExact ? found.spelling : undefined;
    },
  };
}

function readDocument(text: string, lines: LineCounter): Written | YamlFault[] {
  try {
    const document = parseSyntax(text, lines);
    return Array.isArray(document) ? document : readValues(document.contents);
  } catch (error) {
    if (error instanceof YamlFault) return [error];
    throw error;
  }
}

function follow(root: Written, path: DataPath): { found: Written; isExact: boolean } {
  let found = root;
  for (const step of path) {
    const { parts } = found;
    const next = Array.isArray(parts) ? parts[Number(step)] : parts?.get(String(step));
    if (!next) return { found, isExact: false };
    found = next;
  }
  return { found, isExact: true };
}
