import type { ToolEvent } from '@terminator-kit/core';

const LOGGERS: Record<string, string> = {
  data: 'workflow.data',
  screenshot: 'workflow.screenshot',
  status: 'workflow.status',
};

/** What `emit` sent, as an event of the call. Its `type` is the logger that an MCP client sees. */
export function relayedEvent(emitted: { type: string }): ToolEvent {
  // An image goes with the reply, and would flood a log.
  const { __mcp_event__: _mark, base64: _image, type, ...fields } = emitted as ToolEvent;
  if (type === 'progress')
    return { ...fields, type: 'workflow.progress', progress: Number(fields.current) || 0 };
  return { ...fields, type: Object.hasOwn(LOGGERS, type) ? String(LOGGERS[type]) : 'workflow', event: type };
}
