import type * as Koffi from 'koffi';
import { createRequire } from 'node:module';
import { FUNCTIONS } from './abi/functions.ts';
import { CALLBACKS, TYPES } from './abi/types.ts';

type Argument = number | bigint | string | ArrayBufferView | null | ((handle: number) => number);
type Functions = typeof FUNCTIONS;
type FunctionName = { [Library in keyof Functions]: keyof Functions[Library] }[keyof Functions];

export type NativeFunction = (...args: Argument[]) => number;

let loaded: typeof Koffi | undefined;

/** Loaded on first use, so that importing this package costs nothing on other systems. */
function koffi(): typeof Koffi {
  return (loaded ??= createRequire(import.meta.url)('koffi') as typeof Koffi);
}

function typeOf(name: string): string | Koffi.TypeObject {
  if (name in CALLBACKS) return koffi().pointer(prototypeOf(CALLBACKS[name as keyof typeof CALLBACKS]));
  const known = Object.entries<readonly string[]>(TYPES).find(([, names]) => names.includes(name));
  return known?.[0] ?? (name.includes('*') ? 'void *' : name);
}

function parse(signature: string): [string | Koffi.TypeObject, (string | Koffi.TypeObject)[]] {
  const [result = '', parameters = ''] = signature.slice(0, -1).split(' (');
  const returned = typeOf(result);
  return [returned === 'void *' ? 'int64' : returned, parameters.split(', ').filter(Boolean).map(typeOf)];
}

function prototypeOf(signature: string): Koffi.TypeObject {
  return koffi().proto(...parse(signature));
}

function bind(name: FunctionName): ReturnType<Koffi.LibraryHandle['func']> {
  for (const [library, functions] of Object.entries<Record<string, string>>(FUNCTIONS)) {
    const signature = functions[name];
    if (signature)
      return koffi()
        .load(`${library}.dll`)
        .func(name, ...parse(signature));
  }
  throw new Error(`${name} is not declared`);
}

/** The Windows API. Each function is looked up when it is first named. */
export const win = new Proxy({} as Record<FunctionName, NativeFunction>, {
  get: (bound, name: FunctionName) => (bound[name] ??= bind(name)),
});

/** A callback that Windows may go on calling after the function that it was given to has returned. */
export function lastingCallback(
  name: keyof typeof CALLBACKS,
  callback: (...args: number[]) => number,
): bigint {
  return koffi().register(callback, koffi().pointer(prototypeOf(CALLBACKS[name])));
}

const boundForThreads = new Map<FunctionName, ReturnType<typeof bind>>();

/** Makes a call on another thread. It cannot be cancelled, so it must have a time limit of its own. */
export function callOffThread(name: FunctionName, ...args: Argument[]): Promise<number> {
  const native = boundForThreads.get(name) ?? bind(name);
  boundForThreads.set(name, native);
  return new Promise((resolve, reject) =>
    native.async(...args, (error: unknown, result: number) => (error ? reject(error) : resolve(result))),
  );
}

const prototypes = new Map<string, Koffi.TypeObject>();

/** Calls the method in one slot of a COM object's vtable. */
export function callSlot(object: number, slot: number, parameters: string, args: Argument[]): number {
  const { call, decode } = koffi();
  const prototype = prototypes.get(parameters) ?? prototypeOf(`HRESULT (LPVOID, ${parameters})`);
  prototypes.set(parameters, prototype);
  const method = decode(decode(BigInt(object), 'void *'), slot * 8, 'void *');
  return call(method, prototype, object, ...args);
}

/** A copy of native memory. Electron allows no buffer over the memory itself. */
export function memoryAt(address: number, length: number): Buffer {
  const copy = Buffer.alloc(length);
  if (length > 0) win.memcpy(copy, address, length);
  return copy;
}

export function writeMemory(address: number, bytes: Buffer): void {
  if (bytes.length > 0) win.memcpy(address, bytes, bytes.length);
}

/** The pointer or handle that a call writes through its last parameter; 0 if it writes none. */
export function pointerFrom(call: (out: BigInt64Array) => unknown): number {
  const out = new BigInt64Array(1);
  call(out);
  return Number(out[0]);
}

export function integerFrom(call: (out: Int32Array) => unknown): number {
  const out = new Int32Array(1);
  call(out);
  return out[0] ?? 0;
}

/** The text that a call writes into a buffer of `capacity` characters. */
export function textFrom(capacity: number, call: (out: Buffer) => unknown): string {
  const out = Buffer.alloc(2 * capacity);
  call(out);
  return textIn(out);
}

/** UTF-16, up to the first NUL. */
export function textIn(bytes: Buffer): string {
  return bytes.toString('utf16le').split('\0', 1)[0] ?? '';
}
