import type { ToolCall } from '@terminator-kit/core';

/** One method call on a remote object. The desktop itself has the handle `desktop`. */
export interface DesktopRequest {
  handle: string;
  method: string;
  args: unknown[];
  /** The call is cut short after this long, even in the middle of its input. */
  timeoutMs?: number;
}

/** JSON only: remote objects are `{$handle, $class}`, and bytes are `{$bytes}` in base64. */
export type DesktopReply = { value?: unknown } | { error: { name: string; message: string; code?: string } };

/** How a script's `desktop` reaches the process that owns the real one. */
export interface DesktopTransport {
  callSync(request: DesktopRequest): DesktopReply;
  call(request: DesktopRequest): Promise<DesktopReply>;
}

export interface ScriptCall extends ToolCall {
  /** The script may not reach files, the network or processes, and `desktop` must not lend them to it. */
  sandboxed?: boolean;
}

export interface DesktopLink {
  /** A module that exports `createScriptSdk(transport)`. The sandbox loads it too, so it uses nothing of Node. */
  sdkEntry: string;
  /** Called on a script's first use of the desktop. `call.progress` ends with the script. */
  open(call: ScriptCall): (request: DesktopRequest) => Promise<DesktopReply>;
}
