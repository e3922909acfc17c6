import { AutomationError, isRecord } from '@terminator-kit/core';
import type { Backend, Command } from './command.ts';
import type { KVClient, SetOptions } from './types.ts';

/** About 3,000 years. Redis refuses far more, and JSON cannot hold infinity. */
const MAX_SECONDS = 1e11;

/** Checks each call, so that every backend gets the same ones, and runs them in the order in which they were made. */
export function clientOf(backend: Backend): KVClient {
  let last: Promise<unknown> = Promise.resolve();
  const inTurn = <T>(work: () => Promise<T> | T): Promise<T> => {
    const done = last.then(work);
    last = done.catch(() => undefined);
    return done;
  };
  const method =
    <A extends unknown[], T>(build: (key: string, ...args: A) => Command) =>
    async (key: unknown, ...args: A): Promise<T> => {
      const command = build(text(key, 'A key'), ...args);
      return (await inTurn(() => backend.run(command))) as T;
    };
  return {
    get: method((key) => ({ action: 'get', key })),
    set: method((key, value, options) => ({
      action: 'set',
      key,
      value: text(value, `The value of "${key}"`),
      options: setOptions(options),
    })),
    del: method((key) => ({ action: 'del', key })),
    expire: method((key, time) => ({ action: 'expire', key, seconds: seconds(time, "expire's time") })),
    incr: method((key) => ({ action: 'incr', key })),
    lpush: method((key, ...values) => ({ action: 'lpush', key, elements: elements(key, values) })),
    rpush: method((key, ...values) => ({ action: 'rpush', key, elements: elements(key, values) })),
    lpop: method((key) => ({ action: 'lpop', key })),
    rpop: method((key) => ({ action: 'rpop', key })),
    hset: method(hashUpdate),
    hget: method((key, field) => ({ action: 'hget', key, field: text(field, 'A field') })),
    hgetall: method((key) => ({ action: 'hgetall', key })),
    hincrby: method((key, field, increment) => {
      if (!Number.isSafeInteger(increment)) refuse("hincrby's increment must be a whole number");
      return { action: 'hincrby', key, field: text(field, 'A field'), increment };
    }),
    disconnect: () => inTurn(() => backend.close?.()),
  };
}

function refuse(message: string): never {
  throw new AutomationError('InvalidArgument', message);
}

/** Anything else would be stored as `[object Object]` or `undefined`, and be lost. */
function text(value: unknown, what: string): string {
  if (['string', 'number', 'boolean', 'bigint'].includes(typeof value)) return String(value);
  const given = value == null ? value : 'an object: store it with JSON.stringify';
  return refuse(`${what} must be a string or a number, and is ${given}`);
}

function seconds(value: unknown, what: string): number {
  const number = typeof value === 'string' && value.trim() ? Number(value) : value;
  if (typeof number === 'number' && Math.abs(number) <= MAX_SECONDS) return number;
  return refuse(`${what} must be a number of seconds, up to ${MAX_SECONDS}`);
}

function setOptions(given: unknown): SetOptions | undefined {
  if (given == null) return undefined;
  if (!isRecord(given)) refuse("set's options must be an object, such as { ex: 60, nx: true }");
  const { ex, nx, xx, ...others } = given;
  // A lock whose `NX` was dropped would be given to everyone.
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) refuse(`set has no option "${unknown}"; it has ex, nx and xx`);
  if (nx && xx) refuse('set takes nx or xx, not both');
  const life = seconds(ex ?? 0, 'ex');
  if (life < 0) refuse('ex must not be negative');
  return { ex: life || undefined, nx: nx ? true : undefined, xx: xx ? true : undefined };
}

function elements(key: string, values: unknown[]): string[] {
  if (values.length === 0) refuse(`There is nothing to push to "${key}"`);
  return values.map((value) => text(value, `An element of "${key}"`));
}

function hashUpdate(key: string, first: unknown, value?: unknown): Command {
  const valueOf = (field: string, given: unknown): string => text(given, `The field "${field}" of "${key}"`);
  if (!isRecord(first)) {
    const field = text(first, 'A field');
    return { action: 'hset', key, field, value: valueOf(field, value) };
  }
  const fields = Object.entries(first).map(([field, given]) => [field, valueOf(field, given)] as const);
  return { action: 'hset', key, fields: Object.fromEntries(fields) };
}
