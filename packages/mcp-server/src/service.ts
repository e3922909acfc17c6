import {
  type Fields,
  type Scope,
  type ToolArguments,
  type ToolEvent,
  type ToolRegistry,
} from '@terminator-kit/core';

export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

export type LogLevel = 'debug' | 'info' | 'warn' | 'error';

/** One finished tool call. Its arguments and its error's message may hold secrets. */
export interface CallRecord {
  requestId: string;
  tool: string;
  args: ToolArguments;
  /** What the tool declares of its arguments. */
  fields: Fields;
  startedAt: Date;
  durationMs: number;
  /** The reply's own `status`, or `failed`. */
  status: string;
  errorType?: string;
  /** The whole reply, before paging. */
  reply: Record<string, unknown> | string;
}

export interface Readiness {
  status: 'ready' | 'degraded' | 'not_ready';
  [field: string]: unknown;
}

/** A tool set, and what its server says about itself. */
export interface ToolService {
  name: string;
  version: string;
  description?: string;
  instructions?: string;
  registry: ToolRegistry;
  /** Why some tools are missing. It ends the instructions, and the error for an unknown tool. */
  restriction?: string;
  /** False sends every reply whole, and leaves the paging tool out. */
  paging?: boolean;
  /** Its tools keep state for a client between calls, such as indexes. */
  remembers?: boolean;
  /** What a client must know to read any reply rightly. It goes into the `warnings` of each JSON reply. */
  caveat?(connection: Scope): string | undefined;
  /** Answers `GET /ready`. Without it, the service is ready as soon as it listens. */
  probe?(): Promise<Readiness>;
  log?(level: LogLevel, message: string): void;
  onEvent?(event: ToolEvent, requestId: string): void;
  onCall?(record: CallRecord): void;
}
