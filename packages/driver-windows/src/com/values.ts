import { MAX_TEXT_LENGTH } from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import { integerFrom, memoryAt, pointerFrom, Struct, WIN, win } from '@terminator-kit/win32';
import { Com } from './com.ts';

export type Value = string | number | boolean | number[] | Com<'IAccessible'> | undefined;

/** Reads the `BSTR` that `call` writes, and frees it. */
export function stringFrom(call: (out: BigInt64Array) => unknown): string | undefined {
  const address = pointerFrom(call);
  if (!address) return undefined;
  const text = readString(address);
  win.SysFreeString(address);
  return text;
}

/** Lends `text` as a `BSTR`. */
export function withString<T>(text: string, use: (address: number) => T): T {
  const address = win.SysAllocStringLen(text, text.length);
  if (!address) throw new AutomationError('PlatformError', 'There is no memory for the text');
  try {
    return use(address);
  } finally {
    win.SysFreeString(address);
  }
}

/** Reads the `VARIANT` that `call` writes, and clears it. */
export function valueFrom(call: (out: Buffer) => unknown): Value {
  const { bytes } = new Struct('VARIANT');
  call(bytes);
  return takeValue(bytes);
}

export function takeValue(bytes: Buffer): Value {
  try {
    return readValue(new Struct('VARIANT', bytes));
  } finally {
    win.VariantClear(bytes);
  }
}

function readValue(variant: Struct<'VARIANT'>): Value {
  switch (variant.get('vt')) {
    case WIN.VT_I4:
      return variant.get('lVal');
    case WIN.VT_BOOL:
      return variant.get('boolVal') !== 0;
    case WIN.VT_R8:
      return variant.field('dblVal').readDoubleLE();
    case WIN.VT_BSTR:
      return readString(variant.get('bstrVal'));
    case WIN.VT_DISPATCH:
      return variant.get('pdispVal') ? Com.query(variant.get('pdispVal'), 'IAccessible') : undefined;
    case WIN.VT_ARRAY | WIN.VT_I4:
      return readArray(variant.get('parray'), new Int32Array(1));
    case WIN.VT_ARRAY | WIN.VT_R8:
      return readArray(variant.get('parray'), new Float64Array(1));
    default:
      return undefined;
  }
}

function readString(address: number): string {
  return memoryAt(address, 2 * Math.min(win.SysStringLen(address), MAX_TEXT_LENGTH)).toString('utf16le');
}

function readArray(array: number, item: Int32Array | Float64Array): number[] {
  if (!array) return [];
  const first = integerFrom((out) => win.SafeArrayGetLBound(array, 1, out));
  const last = integerFrom((out) => win.SafeArrayGetUBound(array, 1, out));
  return Array.from({ length: last - first + 1 }, (_, index) => {
    win.SafeArrayGetElement(array, Int32Array.of(first + index), item);
    return item[0] ?? 0;
  });
}
