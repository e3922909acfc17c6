import { describeFatalError } from '@terminator-kit/core';
import { CommanderError } from 'commander';
import { createProgram } from '../program.ts';

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else {
      console.error(describeFatalError(error));
      process.exitCode = 1;
    }
  });
