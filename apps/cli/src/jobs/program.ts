import { describeFatalError, packageVersion } from '@terminator-kit/core';
import { Command } from 'commander';
import { addSkillCommand } from '../skill-command.ts';
import { addEngineCommands } from './engine-commands.ts';
import { addRunCommands } from './run-commands.ts';

/** Only declarations load here; each command imports its own code when it is run. */
function createProgram(): Command {
  const program = new Command('workflow-mcp')
    .description(
      'Run GitHub-Actions-style workflows on this machine, with fix loops, worktrees and recovery.',
    )
    .version(packageVersion())
    .showHelpAfterError('Add --help for usage.');
  addEngineCommands(program);
  addRunCommands(program);
  addSkillCommand(program, 'workflow-mcp');
  return program;
}

export async function main(): Promise<void> {
  try {
    await createProgram().parseAsync();
  } catch (error) {
    console.error(describeFatalError(error));
    process.exitCode = 1;
  }
}
