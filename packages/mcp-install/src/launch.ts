/** The name that the server has in a client's configuration. */
export const ENTRY_NAME = 'terminator-mcp-agent';

/** How a client starts the server. */
export interface Launch {
  command: string;
  args: string[];
}
