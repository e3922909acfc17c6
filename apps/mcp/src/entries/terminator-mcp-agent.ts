import { describeError } from '@terminator-kit/core';
import { CommanderError } from 'commander';
import module from 'node:module';
import { createProgram } from '../program.ts';

// Node 22 and later keep the compiled code of the server, which is imported after this.
module.enableCompileCache?.();
createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else {
      console.error(describeError(error));
      process.exitCode = 1;
    }
  });
