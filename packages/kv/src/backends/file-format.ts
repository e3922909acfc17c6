import { AutomationError, isRecord } from '@terminator-kit/core';
import { Store, type Value } from '../store.ts';

/** Terminator's format: `{data, expiry}`. `others` is whatever else the file holds, which is kept. */
export interface StoreFile {
  store: Store;
  others: Record<string, unknown>;
}

export function parseStore(text: string, path: string): StoreFile {
  const damaged = (reason: string): never => {
    throw new AutomationError('InvalidFile', `The store ${path} is damaged: ${reason}. It was not changed`, {
      hint: 'Mend or restore the file, or delete it to begin with an empty store.',
    });
  };
  const document = parseJson(text, damaged);
  if (!isRecord(document)) return damaged('it is not a JSON object');
  const { data = {}, expiry = {}, ...others } = document;
  if (!('data' in document) && Object.keys(others).length > 0) return damaged('it has no "data"');
  if (!isRecord(data) || !isRecord(expiry)) return damaged('"data" and "expiry" must be objects');
  const store = new Store();
  for (const [key, value] of Object.entries(data))
    store.values.set(key, asValue(value) ?? damaged(`"${key}" is not a string, a list or a hash of strings`));
  for (const [key, time] of Object.entries(expiry)) {
    if (typeof time !== 'number') return damaged(`the expiry of "${key}" is not a number`);
    if (store.values.has(key)) store.expiry.set(key, time);
  }
  return { store, others };
}

export function formatStore({ store, others }: StoreFile): string {
  const data = Object.fromEntries(
    [...store.values].map(([key, value]) => [key, value instanceof Map ? Object.fromEntries(value) : value]),
  );
  return `${JSON.stringify({ ...others, data, expiry: Object.fromEntries(store.expiry) }, null, 2)}\n`;
}

function parseJson(text: string, damaged: (reason: string) => never): unknown {
  // An empty file is what a crash leaves of one that was being written in place.
  if (text.trim() === '') damaged('it is empty');
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the stored values.
    const position = /at position (\d+)/.exec((error as Error).message)?.[1];
    return damaged(
      `it is not JSON${position ? ` at line ${text.slice(0, +position).split('\n').length}` : ''}`,
    );
  }
}

function asValue(value: unknown): Value | undefined {
  const isText = (item: unknown): boolean => typeof item === 'string' || typeof item === 'number';
  if (isText(value)) return String(value);
  if (Array.isArray(value)) return value.every(isText) ? value.map(String) : undefined;
  if (!isRecord(value) || !Object.values(value).every(isText)) return undefined;
  return new Map(Object.entries(value).map(([field, item]) => [field, String(item)]));
}
