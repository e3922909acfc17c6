import { Desktop, Element, Locator } from '@terminator-kit/classic/client';

// Steps keep anything in their context: live elements, maps, dates, circles. Records and saved state are JSON.

const TAG = '$saved';
const MAX_DEPTH = 200;

type Tagged = { [TAG]: string; value?: unknown };
type Special = (kind: string, value?: unknown) => unknown;

const REVIVERS: Record<string, (value: never) => unknown> = {
  Date: (text: string | null) => new Date(text ?? NaN),
  BigInt: (digits: string) => BigInt(digits),
  Number: (text: string) => Number(text),
  Map: (entries: [unknown, unknown][]) => new Map(entries),
  Set: (items: unknown[]) => new Set(items),
  Bytes: (base64: string) => Buffer.from(base64, 'base64'),
};

/** As JSON that is meant to be read. */
export function plainData(value: unknown): unknown {
  return encode(value, (kind, content) => {
    if (content === undefined) return `[${kind}]`;
    return kind === 'Map' ? Object.fromEntries(content as [string, unknown][]) : content;
  });
}

/** As JSON from which `restoredData` makes it again. */
export function savedData(value: unknown): unknown {
  return encode(value, (kind, content) => ({ [TAG]: kind, value: content }));
}

export function restoredData(saved: unknown, path: string): unknown {
  if (typeof saved !== 'object' || saved === null) return saved;
  if (Array.isArray(saved)) return saved.map((item, index) => restoredData(item, `${path}[${index}]`));
  if (!(TAG in saved))
    return Object.fromEntries(
      Object.entries(saved).map(([key, part]) => [key, restoredData(part, `${path}.${key}`)]),
    );
  const { [TAG]: kind, value } = saved as Tagged;
  const revive = Object.hasOwn(REVIVERS, kind) ? REVIVERS[kind] : undefined;
  return revive ? revive(restoredData(value, path) as never) : standIn(kind, path);
}

const standIns = new WeakMap<object, string>();

/** Takes the place of what could not be saved, and explains that to the step that uses it. */
function standIn(kind: string, path: string): object {
  const refuse = (): never => {
    throw new Error(
      `${path} held a live ${kind}, which saved state cannot keep. Start from the step that sets it.`,
    );
  };
  const proxy = new Proxy(refuse, { get: (_target, key) => (key === 'then' ? undefined : refuse()) });
  standIns.set(proxy, kind);
  return proxy;
}

function encode(root: unknown, special: Special): unknown {
  const open = new Set<object>();
  const visit = (value: unknown): unknown => {
    if (typeof value === 'bigint') return special('BigInt', String(value));
    if (typeof value === 'number' && !Number.isFinite(value)) return special('Number', String(value));
    if (typeof value === 'function') return special(standIns.get(value) ?? 'function');
    if (typeof value === 'symbol') return undefined;
    if (typeof value !== 'object' || value === null) return value;
    if (open.has(value)) return special('circular reference');
    if (open.size >= MAX_DEPTH) return special(`value nested over ${MAX_DEPTH} deep`);
    open.add(value);
    try {
      return visitObject(value);
    } catch {
      return special('value that cannot be read');
    } finally {
      open.delete(value);
    }
  };
  const visitObject = (value: object): unknown => {
    if (Array.isArray(value)) return value.map(visit);
    if (value instanceof Date) return special('Date', value.toJSON());
    if (value instanceof Map) return special('Map', [...value].map(visit));
    if (value instanceof Set) return special('Set', [...value].map(visit));
    if (value instanceof Uint8Array) return special('Bytes', Buffer.from(value).toString('base64'));
    if (value instanceof Promise || [Element, Locator, Desktop].some((Live) => value instanceof Live))
      return special(value.constructor.name);
    if (value instanceof Error) return { name: value.name, message: value.message };
    if ('toJSON' in value && typeof value.toJSON === 'function') return visit(value.toJSON());
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, visit(part)]));
  };
  return visit(root);
}
