import { describeError } from '@terminator-kit/core';
import { CommanderError } from 'commander';
import { createProgram } from '../desktop/program.ts';

const BAD_USAGE = 2;

// A reader that has left, such as `head`, must not end a run halfway.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

createProgram()
  .parseAsync()
  .catch(async (error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : BAD_USAGE;
      const args = process.argv.slice(2);
      if (error.exitCode !== 0 && args.some((word) => /^--(report|junit)\b/.test(word)))
        (await import('../desktop/refused-run.ts')).replaceReports(args);
      return;
    }
    console.error(describeError(error));
    process.exitCode = 1;
  });
