import { readSlice } from '@terminator-kit/core';
import { isLive, type RunRecord, type WorkflowRegistryService } from '@terminator-kit/run-registry';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const CHUNK_BYTES = 256 * 1024;
const FOLLOW_MS = 100;

/** Yields the run's log, with `follow` until the run ends, and returns its record as it then stands. */
export async function* readOutput(
  registry: WorkflowRegistryService,
  record: RunRecord,
  follow = false,
): AsyncGenerator<Buffer, RunRecord> {
  for (let offset = 0; ;) {
    const { bytes } = readSlice(join(registry.runDirectoryFor(record), 'output.log'), CHUNK_BYTES, offset);
    offset += bytes.length;
    if (bytes.length > 0) {
      yield bytes;
      continue;
    }
    const before = record;
    record = (await registry.readRun(record)) ?? { ...record, stale: true };
    // A run that has just ended has moved, and may have written more first.
    if (record.stage !== before.stage || isLive(record) !== isLive(before)) continue;
    if (!follow || !isLive(record)) return record;
    await sleep(FOLLOW_MS);
  }
}
