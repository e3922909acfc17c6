import type { SetOptions } from './types.ts';

/** A call whose arguments have been checked. It is also the body that an HTTP server gets. */
export type Command = { key: string } & (
  | { action: 'get' | 'del' | 'incr' | 'lpop' | 'rpop' | 'hgetall' }
  | { action: 'set'; value: string; options?: SetOptions }
  | { action: 'expire'; seconds: number }
  | { action: 'lpush' | 'rpush'; elements: string[] }
  | { action: 'hset'; field: string; value: string }
  | { action: 'hset'; fields: Record<string, string> }
  | { action: 'hget'; field: string }
  | { action: 'hincrby'; field: string; increment: number }
);

/** It is given one command at a time. */
export interface Backend {
  run(command: Command): Promise<unknown>;
  close?(): void;
}

export const SERVER_TIMEOUT_MS = 30_000;

export function fieldsOf(command: Command & { action: 'hset' }): [string, string][] {
  return 'fields' in command ? Object.entries(command.fields) : [[command.field, command.value]];
}

export function milliseconds(seconds: number): number {
  return Math.ceil(seconds * 1000);
}
