import { systemCode } from '@terminator-kit/core';
import { namedRun, type OutputRequest, readOutput, type RunFlags } from '@terminator-kit/job-tools';
import { answerHint, hasFailed, isWaiting, statusOf, suggestCommand } from '@terminator-kit/run-registry';
import { pipeline } from 'node:stream/promises';

export async function printLogs(name: string, options: RunFlags & OutputRequest): Promise<void> {
  const { registry, record: first } = await namedRun(name, options);
  let record = first;
  async function* output(): AsyncGenerator<Buffer> {
    record = yield* readOutput(registry, first, options);
  }
  let isEmpty = true;
  async function* noted(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      isEmpty = false;
      yield chunk;
    }
  }
  try {
    await pipeline(output, noted, process.stdout, { end: false });
  } catch (error) {
    // The reader, such as `head`, has seen enough.
    if (systemCode(error) === 'EPIPE') return;
    throw error;
  }
  if (options.failed && isEmpty)
    console.error(`No ${options.job ? `step of "${options.job}"` : 'job'} has failed.`);
  if (!options.follow && !(options.failed && isEmpty)) return;
  console.error(
    `Run ${record.runKey}: ${statusOf(record)}${record.errorMessage ? `: ${record.errorMessage}` : ''}`,
  );
  if (!options.follow) return;
  if (hasFailed(record)) console.error(`Recover it: ${suggestCommand('recover-workflow', record)}`);
  if (isWaiting(record)) console.error(answerHint(record));
  process.exitCode = record.exitCode ?? 1;
}
