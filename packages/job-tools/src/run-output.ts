import { readSlice, wholeCharacters } from '@terminator-kit/core';
import type { RunRecord, WorkflowRegistryService } from '@terminator-kit/run-registry';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { filterFor, type LineFilter, linesBackwards, type LogPart } from './log-lines.ts';

const TAIL_BYTES = 16_000;

export interface OutputTail {
  lines: string[];
  /** How many bytes of the log come before these lines. */
  start: number;
}

/** Text as a terminal would leave it, less colours and anything that could steer another terminal. */
export function asOnScreen(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r+$/gm, '')
    .split('\n')
    .map((line) =>
      line
        .slice(line.lastIndexOf('\r') + 1)
        .replaceAll('\t', '  ')
        .replace(/\p{Cc}/gu, ''),
    )
    .join('\n');
}

/** The last lines of the run's log, or of its first `before` bytes. */
export function tailOutput(
  registry: WorkflowRegistryService,
  record: RunRecord,
  count: number,
  before?: number,
  part: LogPart = {},
): OutputTail {
  const directory = registry.runDirectoryFor(record);
  const path = join(directory, 'output.log');
  const filter = filterFor(record, directory, part);
  if (filter) return tailOfPart(path, count, before, filter);
  const end = Math.min(before ?? Infinity, readSlice(path, 0).size);
  const slice = readSlice(path, Math.min(end, TAIL_BYTES), Math.max(0, end - TAIL_BYTES));
  // A character that the budget cuts is left for the next page.
  const whole = wholeCharacters(slice.bytes);
  const skipped = slice.start > 0 ? whole.start : 0;
  const [bytes, start] = [slice.bytes.subarray(skipped, whole.end), slice.start + skipped];
  let from = bytes.length;
  for (let taken = 0; taken < count && from > 0; taken++) {
    const lineStart = from < 2 ? 0 : bytes.lastIndexOf('\n', from - 2) + 1;
    // A line that the budget cuts is left for the next page, unless it fills this one.
    if (lineStart === 0 && start > 0 && taken > 0) break;
    from = lineStart;
  }
  const text = asOnScreen(bytes.toString('utf8', from)).replace(/\n$/, '');
  return { lines: bytes.length === 0 ? [] : text.split('\n'), start: start + from };
}

function tailOfPart(path: string, count: number, before: number | undefined, filter: LineFilter): OutputTail {
  const lines: string[] = [];
  let [start, room] = [0, TAIL_BYTES];
  for (const line of linesBackwards(path, before)) {
    if (!filter(line)) continue;
    if (lines.length >= count || (lines.length > 0 && line.bytes.length > room)) return { lines, start };
    const cut = Math.max(0, line.bytes.length - room);
    const skipped = cut && cut + wholeCharacters(line.bytes.subarray(cut)).start;
    lines.unshift(asOnScreen(line.bytes.toString('utf8', skipped)).replace(/\n$/, ''));
    start = line.offset + skipped;
    room -= line.bytes.length;
    if (cut > 0) return { lines, start };
  }
  return { lines, start: 0 };
}
