import { packageVersion } from '@terminator-kit/core';
import { addServeFlags, wholeNumber } from '@terminator-kit/mcp-server/flags';
import { Command, Option } from 'commander';
import type { AgentFlags } from './agent.ts';
import { AGENT_DESCRIPTION, AGENT_NAME } from './identity.ts';

export function createProgram(): Command {
  const program = new Command(AGENT_NAME)
    .description(AGENT_DESCRIPTION)
    .version(`${AGENT_NAME} ${packageVersion()}`);
  return addServeFlags(program)
    .option('--read-only', 'offer only the tools that change nothing')
    .option('--watch-pid <pid>', 'exit when that process ends', wholeNumber(1, 2 ** 31 - 1))
    .addOption(
      new Option(
        '--add-to-app [client]',
        "add this server, on stdio, to an MCP client's configuration; with no client, choose one",
      ).conflicts(['transport', 'port', 'host', 'authToken', 'cors', 'allowedHost', 'watchPid']),
    )
    .option('--enforce-single-instance', 'accepted, and ignored')
    .option('--start', 'accepted, and ignored')
    .exitOverride()
    .action(async (flags: AgentFlags & { addToApp?: string | true }) => {
      if (flags.addToApp === undefined) return (await import('./agent.ts')).runAgent(flags);
      const { addToApp } = await import('./add-to-app.ts');
      await addToApp(
        flags.addToApp === true ? undefined : flags.addToApp,
        flags.readOnly ? ['--read-only'] : [],
      );
    });
}
