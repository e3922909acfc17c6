import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { AutomationError, type ErrorCode, isRecord, parseJson, type ToolImage } from '@terminator-kit/core';
import type { Reply } from '@terminator-kit/mcp-server/pages';

function asReply(text: string): Reply {
  const value = parseJson(text);
  return isRecord(value) ? value : text;
}

function cursorIn(reply: Reply | undefined): string | undefined {
  const cursor = isRecord(reply) && isRecord(reply.next_page) ? reply.next_page.cursor : undefined;
  return typeof cursor === 'string' ? cursor : undefined;
}

/** A page of JSON holds its own `next_page`; a page of text is followed by an item that does. */
export function readPage(
  { content }: CallToolResult,
  isText = false,
): { page: Reply; cursor: string | undefined } {
  const texts = content.flatMap((item) => (item.type === 'text' ? [item.text] : []));
  const [first = '', second] = texts;
  const textCursor = cursorIn(second === undefined ? undefined : asReply(second));
  if (textCursor !== undefined || isText) return { page: first, cursor: textCursor };
  const page = asReply(first);
  return typeof page === 'string'
    ? { page: texts.join('\n'), cursor: undefined }
    : { page, cursor: cursorIn(page) };
}

export function imagesOf({ content }: CallToolResult): ToolImage[] {
  return content.flatMap((item) =>
    item.type === 'image' ? [{ mimeType: item.mimeType, data: Buffer.from(item.data, 'base64') }] : [],
  );
}

/** The error that an `isError` reply stands for. */
export function asError(reply: Reply, prefix = ''): AutomationError {
  if (typeof reply === 'string') return new AutomationError('Internal', prefix + reply);
  const { error_type = 'Internal', message = JSON.stringify(reply), hint, data, call_log } = reply;
  return new AutomationError(error_type as ErrorCode, prefix + String(message), {
    hint: typeof hint === 'string' ? hint : undefined,
    data: isRecord(data) ? data : undefined,
    callLog: Array.isArray(call_log) ? call_log.map(String) : undefined,
  });
}
