import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import type { ToolArguments } from '@terminator-kit/core';

export const HANDLE_ARGUMENT = 'session_id';

/**
 * Over HTTP, MCP 2026-07-28 does not say which client is calling, and one client's indexes must not aim
 * another's clicks. So a reply names the state that it left, and later calls pass that name as an argument.
 */
export interface SessionHandle {
  offer(tool: Tool): Tool;
  removeFrom(args: ToolArguments): ToolArguments;
  announce(result: CallToolResult): CallToolResult;
}

/** `newId` is given when the call named no session that this server knows. */
export function sessionHandle(newId?: string): SessionHandle {
  const note = {
    [HANDLE_ARGUMENT]: newId,
    hint: `This call began a new session. Pass its ${HANDLE_ARGUMENT} with every later call: indexes and recorded actions are kept under it.`,
  };
  const argument = { type: 'string' };
  return {
    offer: ({ inputSchema, ...tool }) => ({
      ...tool,
      inputSchema: { ...inputSchema, properties: { ...inputSchema.properties, [HANDLE_ARGUMENT]: argument } },
    }),
    removeFrom: ({ [HANDLE_ARGUMENT]: _id, ...args }) => args,
    announce: (result) =>
      newId === undefined
        ? result
        : { ...result, content: [...result.content, { type: 'text', text: JSON.stringify(note) }] },
  };
}
