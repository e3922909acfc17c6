import { readSlice, wholeCharacters } from '@terminator-kit/core';
import type { RunRecord, WorkflowRegistryService } from '@terminator-kit/run-registry';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';

const TAIL_BYTES = 16_000;

export interface OutputTail {
  lines: string[];
  /** How many bytes of the log come before these lines. */
  start: number;
}

/** Text as a terminal would leave it, less colours and anything that could steer another terminal. */
export function printable(text: string): string {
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
): OutputTail {
  const path = join(registry.runDirectoryFor(record), 'output.log');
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
  const text = printable(bytes.toString('utf8', from)).replace(/\n$/, '');
  return { lines: bytes.length === 0 ? [] : text.split('\n'), start: start + from };
}
