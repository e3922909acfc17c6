import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';

export type RemoteClass = 'Desktop' | 'Locator' | 'Element' | 'HighlightHandle';

/** An object that stays with the desktop's owner. */
export interface Reference {
  $handle: string;
  $class: RemoteClass;
}

/** `value` as JSON data. `special` may give the form of an object or a function that is no data. */
export function toWire(value: unknown, special: (value: object) => unknown): unknown {
  if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return value;
  if (value instanceof Uint8Array) return { $bytes: toBase64(value) };
  if (Array.isArray(value)) return value.map((item) => toWire(item, special));
  const form = special(value);
  if (form !== undefined) return form;
  return 'toJSON' in value && typeof value.toJSON === 'function'
    ? value.toJSON()
    : mapValues(value, (field) => toWire(field, special));
}

export function fromWire(value: unknown, resolve: (reference: Reference) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => fromWire(item, resolve));
  if ('$handle' in value) return resolve(value as Reference);
  if (!('$bytes' in value)) return mapValues(value, (field) => fromWire(field, resolve));
  const bytes = fromBase64(String(value.$bytes));
  // Terminator gives Buffers, which the sandbox does not have.
  return typeof Buffer === 'undefined' ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function mapValues(record: object, change: (value: unknown) => unknown): object {
  const present = Object.entries(record).filter(([, value]) => value !== undefined);
  return Object.fromEntries(present.map(([key, value]) => [key, change(value)]));
}
