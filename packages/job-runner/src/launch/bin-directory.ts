import { commandPath, digestOf, writeAtomically } from '@terminator-kit/core';
import { nodeProgram } from '@terminator-kit/process';
import { shellWord } from '@terminator-kit/run-registry';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

export function ownCommand(): [string, string] {
  return [nodeProgram(), commandPath('workflow-mcp')];
}

/** A folder for the PATH that holds this installation's `workflow-mcp`, and nothing else. */
export function binDirectory({ home }: { home: string }): string {
  const script = `#!/bin/sh\nexec ${ownCommand().map(shellWord).join(' ')} "$@"\n`;
  const directory = join(home, 'bin', digestOf(script, 12));
  if (!existsSync(join(directory, 'workflow-mcp'))) {
    if (process.platform === 'win32') {
      const command = ownCommand().map((word) => `"${word.replaceAll('%', '%%')}"`);
      writeAtomically(join(directory, 'workflow-mcp.cmd'), `@${command.join(' ')} %*\r\n`);
    }
    writeAtomically(join(directory, 'workflow-mcp'), script, 0o700);
  }
  return directory;
}
