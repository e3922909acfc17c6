import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { AutomationError } from '@terminator-kit/core';

/** One way to reach a server. */
export interface Link {
  /** The longest reply to ask for at once. */
  pageChars: number;
  open(firstTool: string): Transport;
  /** Aborts when a reply can no longer come, and the transport would not say so. */
  lost: AbortSignal;
  /** The call in progress. Once its signal aborts, nothing more of it may be sent. */
  call?: { signal: AbortSignal; notice(message: string): void };
  /** Whether the server refused a request, without running it, because it has ended our session. */
  isSessionEnd?(error: unknown): boolean;
  /** Words a failure of the transport. */
  explain(error: unknown): AutomationError;
  /** Takes leave of the server, before the transport is closed. */
  end(): Promise<void>;
}
