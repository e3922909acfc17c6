import { readSlice } from '@terminator-kit/core';
import { isLive, type RunRecord, type WorkflowRegistryService } from '@terminator-kit/run-registry';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  CHUNK_BYTES,
  filterFor,
  type LineFilter,
  linesBackwards,
  linesIn,
  type LogPart,
} from './log-lines.ts';

const FOLLOW_MS = 100;

export interface OutputRequest extends LogPart {
  /** Go on until the run ends. */
  follow?: boolean;
  /** Start this many lines from the end. */
  tail?: number;
}

/** Yields the run's log, and returns its record as it then stands. */
export async function* readOutput(
  registry: WorkflowRegistryService,
  record: RunRecord,
  request: OutputRequest = {},
): AsyncGenerator<Buffer, RunRecord> {
  const logPath = (): string => join(registry.runDirectoryFor(record), 'output.log');
  const newFilter = (): LineFilter | undefined =>
    filterFor(record, registry.runDirectoryFor(record), request);
  let filter = newFilter();
  // The rest of a very long line goes where its start went.
  let keepsRest: boolean | undefined;
  for (let offset = request.tail === undefined ? 0 : startOfTail(logPath(), request.tail, filter); ;) {
    const { bytes } = readSlice(logPath(), CHUNK_BYTES, offset);
    if (bytes.length > 0 && !filter) {
      offset += bytes.length;
      yield bytes;
      continue;
    }
    const before = record;
    if (bytes.length > 0 && filter) {
      if (isLive(record)) {
        filter = newFilter() ?? filter;
        // It may have ended and moved since the chunk was read.
        record = (await registry.readRun(record)) ?? record;
        if (!isLive(record)) filter = newFilter() ?? filter;
      }
      const kept: Buffer[] = [];
      for (const line of linesIn(bytes, offset)) {
        const keeps: boolean = keepsRest ?? filter(line);
        if (keeps) kept.push(line.bytes);
        keepsRest = line.bytes.includes('\n') ? undefined : keeps;
        offset += line.bytes.length;
      }
      if (kept.length > 0) yield Buffer.concat(kept);
      continue;
    }
    record = (await registry.readRun(record)) ?? { ...record, stale: true };
    // A run that has just ended has moved, and may have written more first.
    if (record.stage !== before.stage || isLive(record) !== isLive(before)) filter = newFilter();
    else if (!request.follow || !isLive(record)) return record;
    else await sleep(FOLLOW_MS);
  }
}

function startOfTail(path: string, count: number, filter: LineFilter = () => true): number {
  if (count === 0) return readSlice(path, 0).size;
  let left = count;
  for (const line of linesBackwards(path)) if (filter(line) && --left === 0) return line.offset;
  return 0;
}
