import type { ToolArguments, ToolEvent, ToolResult } from './tool.ts';

export interface CallOptions {
  signal: AbortSignal;
  onEvent?(event: ToolEvent): void;
}

/** The tools, in this process or in a server. A tool that fails throws an `AutomationError`. */
export interface ToolConnection {
  call(tool: string, args: ToolArguments, options: CallOptions): Promise<ToolResult>;
  close(): Promise<void>;
}
