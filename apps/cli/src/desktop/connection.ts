import type { ToolConnection } from '@terminator-kit/core';
import { connectLocally } from '@terminator-kit/sdk';

export interface ConnectOptions {
  url?: string;
  command?: string;
  display?: 'private' | 'current';
  retry: boolean;
  /** False under `--no-state`. */
  state?: boolean;
}

export function isRemote({ url, command }: ConnectOptions): boolean {
  return url !== undefined || command !== undefined;
}

async function connect(options: ConnectOptions): Promise<ToolConnection> {
  if (isRemote(options)) return (await import('@terminator-kit/mcp-client')).connectRemote(options);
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
