import { systemCode } from '@terminator-kit/core';
import { readOutput } from '@terminator-kit/job-tools';
import { hasFailed, statusOf, suggestCommand } from '@terminator-kit/run-registry';
import { pipeline } from 'node:stream/promises';
import { namedRun, type RunFlags } from './named-run.ts';

export async function printLogs(name: string, options: RunFlags & { follow?: boolean }): Promise<void> {
  const { registry, record: first } = await namedRun(name, options);
  let record = first;
  async function* output(): AsyncGenerator<Buffer> {
    record = yield* readOutput(registry, first, options.follow);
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
