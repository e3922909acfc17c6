import { AutomationError } from '@terminator-kit/core';
import { type Command, fieldsOf, milliseconds } from './command.ts';

type List = string[];
type Hash = Map<string, string>;
export type Value = string | List | Hash;

/** Redis's rules, for the stores that have no server. A command that fails changes nothing. */
export class Store {
  readonly values = new Map<string, Value>();
  /** When a key ends, in milliseconds since 1970. */
  readonly expiry = new Map<string, number>();

  dropExpired(): void {
    for (const key of this.expiry.keys()) this.#dropIfExpired(key);
  }

  apply(command: Command): unknown {
    const { key } = command;
    this.#dropIfExpired(key);
    const value = this.values.get(key);
    switch (command.action) {
      case 'get':
        return typeof value === 'string' ? value : null;
      case 'set': {
        const { ex, nx, xx } = command.options ?? {};
        if (value === undefined ? xx : nx) return null;
        this.values.set(key, command.value);
        if (ex) this.expiry.set(key, Date.now() + milliseconds(ex));
        else this.expiry.delete(key);
        return 'OK';
      }
      case 'del':
        return Number(this.#remove(key));
      case 'expire':
        if (value === undefined) return 0;
        this.expiry.set(key, Date.now() + milliseconds(command.seconds));
        return 1;
      case 'incr': {
        if (typeof value === 'object') throw wrongType(key, value);
        const sum = add(value, 1, `The value of "${key}"`);
        this.values.set(key, String(sum));
        return sum;
      }
      case 'lpush':
      case 'rpush': {
        const list = this.#list(key);
        this.values.set(key, list);
        return command.action === 'rpush'
          ? list.push(...command.elements)
          : list.unshift(...command.elements.toReversed());
      }
      case 'lpop':
      case 'rpop': {
        const list = this.#list(key);
        const element = command.action === 'lpop' ? list.shift() : list.pop();
        if (list.length === 0) this.#remove(key);
        return element ?? null;
      }
      case 'hset': {
        const hash = this.#hash(key);
        const before = hash.size;
        for (const [field, text] of fieldsOf(command)) hash.set(field, text);
        if (hash.size > 0) this.values.set(key, hash);
        return hash.size - before;
      }
      case 'hget':
        return this.#hash(key).get(command.field) ?? null;
      case 'hgetall':
        return Object.fromEntries(this.#hash(key));
      case 'hincrby': {
        const { field, increment } = command;
        const hash = this.#hash(key);
        const sum = add(hash.get(field), increment, `The field "${field}" of "${key}"`);
        this.values.set(key, hash.set(field, String(sum)));
        return sum;
      }
    }
  }

  #dropIfExpired(key: string): void {
    if ((this.expiry.get(key) ?? Infinity) <= Date.now()) this.#remove(key);
  }

  #remove(key: string): boolean {
    this.expiry.delete(key);
    return this.values.delete(key);
  }

  #list(key: string): List {
    const value = this.values.get(key) ?? [];
    if (!Array.isArray(value)) throw wrongType(key, value);
    return value;
  }

  #hash(key: string): Hash {
    const value = this.values.get(key) ?? new Map<string, string>();
    if (!(value instanceof Map)) throw wrongType(key, value);
    return value;
  }
}

function wrongType(key: string, value: Value): AutomationError {
  const kind = typeof value === 'string' ? 'string' : Array.isArray(value) ? 'list' : 'hash';
  return new AutomationError('Conflict', `WRONGTYPE "${key}" holds a ${kind}`);
}

function add(stored = '0', increment: number, what: string): number {
  const sum = Number(stored) + increment;
  if (/^(?:0|-?[1-9]\d*)$/.test(stored) && [Number(stored), sum].every(Number.isSafeInteger)) return sum;
  throw new AutomationError('Conflict', `${what} is not an integer, or is out of range`);
}
