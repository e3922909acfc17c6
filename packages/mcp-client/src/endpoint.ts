import { AutomationError, isRecord, messageOf } from '@terminator-kit/core';

/** The server's MCP endpoint. A URL with no path, or with that of the older transport, means `/mcp`. */
export function mcpEndpoint(given: string): URL {
  const url = URL.parse(given.includes('://') ? given : `http://${given.trim()}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new AutomationError(
      'InvalidArgument',
      '--url must be an HTTP or HTTPS address with no user or password',
      {
        hint: 'For example http://127.0.0.1:3000/mcp. A token goes in MCP_AUTH_TOKEN.',
      },
    );
  }
  // A server started with `--transport sse` serves both.
  if (url.pathname === '/' || url.pathname === '/sse') url.pathname = '/mcp';
  return url;
}

export function authorization(): Record<string, string> {
  const token = process.env.MCP_AUTH_TOKEN?.trim();
  // fetch would quote a malformed header in its error.
  if (token && /[^ -~]/.test(token))
    throw new AutomationError('InvalidArgument', 'MCP_AUTH_TOKEN must be one line of ASCII');
  return token ? { authorization: `Bearer ${token}` } : {};
}

export const TOKEN_HINT = "Set MCP_AUTH_TOKEN to the server's token.";

/** fetch says only "fetch failed", and keeps the reason in `cause`. */
export function networkCause(error: unknown): { code?: string; message: string } {
  const cause = isRecord(error) && isRecord(error.cause) ? error.cause : error;
  const code = isRecord(cause) && typeof cause.code === 'string' ? cause.code : undefined;
  return { code, message: messageOf(cause) || String(code) };
}
