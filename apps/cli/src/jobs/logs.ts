import { readSlice, systemCode } from '@terminator-kit/core';
import { hasFailed, isLive, statusOf, suggestCommand } from '@terminator-kit/run-registry';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { namedRun, type RunFlags } from './named-run.ts';

const CHUNK_BYTES = 256 * 1024;
const FOLLOW_MS = 100;

export async function printLogs(name: string, options: RunFlags & { follow?: boolean }): Promise<void> {
  const { registry, record: first } = await namedRun(name, options);
  let record = first;
  async function* output(): AsyncGenerator<Buffer> {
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
      if (!options.follow || !isLive(record)) return;
      await sleep(FOLLOW_MS);
    }
  }
  try {
    await pipeline(output, process.stdout, { end: false });
  } catch (error) {
    // The reader, such as `head`, has seen enough.
    if (systemCode(error) === 'EPIPE') return;
    throw error;
  }
  if (!options.follow) return;
  console.error(
    `Run ${record.runKey}: ${statusOf(record)}${record.errorMessage ? `: ${record.errorMessage}` : ''}`,
  );
  if (hasFailed(record)) console.error(`Recover it: ${suggestCommand('recover-workflow', record)}`);
  process.exitCode = record.exitCode ?? 1;
}
