import { AutomationError, type ToolConnection } from '@terminator-kit/core';
import { connectLocally } from '@terminator-kit/sdk';

export interface ConnectOptions {
  url?: string;
  command?: string;
  display?: 'private' | 'current';
  session?: string;
  retry: boolean;
  /** False under `--no-state`. */
  state?: boolean;
}

export function isRemote({ url, command }: ConnectOptions): boolean {
  return url !== undefined || command !== undefined;
}

/** The session to join. Flags that say where to run go before the variable. */
export function sessionOf({
  session,
  url,
  command,
  display,
  state,
}: Partial<ConnectOptions>): string | undefined {
  const isPlaced = (url ?? command ?? display) !== undefined;
  const chosen = session ?? (isPlaced ? undefined : process.env.TERMINATOR_SESSION || undefined);
  if (chosen !== undefined && state === false)
    throw new AutomationError('InvalidArgument', `--no-state cannot be used in the session "${chosen}"`);
  return chosen;
}

async function connect(options: ConnectOptions): Promise<ToolConnection> {
  if (isRemote(options)) return (await import('@terminator-kit/mcp-client')).connectRemote(options);
  const session = sessionOf(options);
  if (session !== undefined)
    return (await import('@terminator-kit/verbs/join')).joinSession(session, options.display);
  return connectLocally({ display: options.display, saveState: options.state, notify: console.error });
}

export async function withConnection<T>(
  options: ConnectOptions,
  work: (connection: ToolConnection) => Promise<T>,
): Promise<T> {
  const connection = await connect(options);
  try {
    return await work(connection);
  } finally {
    await connection.close();
  }
}
