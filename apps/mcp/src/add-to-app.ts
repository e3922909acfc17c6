import { AutomationError, didYouMean, commandPath } from '@terminator-kit/core';
import { createInterface } from 'node:readline';
import { AGENT_NAME } from './identity.ts';
import { knownClients, type McpClient } from '@terminator-kit/mcp-install';

/** Adds the server to a client by absolute paths: clients often start servers with a bare PATH. */
export async function addToApp(given: string | undefined, flags: string[]): Promise<void> {
  const clients = knownClients();
  const choice = (given ?? (await askWhich(clients))).trim().toLowerCase();
  const client = clients.find(
    ({ ids }, index) => ids.includes(choice) || (!given && choice === String(index + 1)),
  );
  if (!client) {
    const ids = clients.flatMap((known) => known.ids);
    const problem = choice
      ? `There is no client "${choice}".${didYouMean(choice, ids)}`
      : 'No client was chosen.';
    throw new AutomationError('InvalidArgument', problem, { hint: `The clients are: ${ids.join(', ')}.` });
  }
  const bin = commandPath(AGENT_NAME);
  console.log(await client.add({ command: process.execPath, args: [bin, ...flags] }));
  console.log(`Restart ${client.label} if it is running.`);
  if (/[/\\]_npx[/\\]/.test(bin)) {
    console.error(
      "This copy lives in npx's cache, which npm may clear. Install terminator-kit and run this again.",
    );
  }
}

async function askWhich(clients: McpClient[]): Promise<string> {
  clients.forEach(({ label, ids }, index) =>
    console.log(`${String(index + 1).padStart(2)}. ${label} (${ids[0]})`),
  );
  const lines = createInterface({
    input: process.stdin,
    output: process.stdout,
    prompt: 'Add the server to which client? ',
  });
  lines.prompt();
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return (value as string | undefined) ?? '';
}
