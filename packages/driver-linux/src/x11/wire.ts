/** Core requests of the X protocol, by opcode. */
export const Op = {
  CreateWindow: 1,
  ChangeWindowAttributes: 2,
  GetWindowAttributes: 3,
  DestroyWindow: 4,
  MapWindow: 8,
  UnmapWindow: 10,
  ConfigureWindow: 12,
  GetGeometry: 14,
  QueryTree: 15,
  InternAtom: 16,
  GetAtomName: 17,
  ChangeProperty: 18,
  GetProperty: 20,
  SetSelectionOwner: 22,
  GetSelectionOwner: 23,
  ConvertSelection: 24,
  SendEvent: 25,
  GrabKey: 33,
  QueryPointer: 38,
  TranslateCoordinates: 40,
  SetInputFocus: 42,
  GetInputFocus: 43,
  QueryKeymap: 44,
  CreatePixmap: 53,
  FreePixmap: 54,
  CreateGC: 55,
  ChangeGC: 56,
  FreeGC: 60,
  PolyFillRectangle: 70,
  PutImage: 72,
  GetImage: 73,
  QueryExtension: 98,
  GetPointerMapping: 117,
  GetModifierMapping: 119,
} as const;

export const EventType = {
  PropertyNotify: 28,
  SelectionClear: 29,
  SelectionRequest: 30,
  SelectionNotify: 31,
  ClientMessage: 33,
} as const;

export const EventMask = {
  StructureNotify: 1 << 17,
  SubstructureNotify: 1 << 19,
  SubstructureRedirect: 1 << 20,
  PropertyChange: 1 << 22,
} as const;

export const WindowAttribute = { BackPixmap: 1, OverrideRedirect: 1 << 9, EventMask: 1 << 11 } as const;

export const Z_PIXMAP = 2;

/** A number is a 32-bit field; narrower ones come from `shorts` and `bytes`. */
export type Field = number | Uint8Array;

export const shorts = (...values: number[]): Uint8Array => new Uint8Array(Uint16Array.from(values).buffer);
export const bytes = (...values: number[]): Uint8Array => Uint8Array.from(values);
export const padded = (length: number): number => Math.ceil(length / 4) * 4;

/** Lays fields end to end, padded to whole words and to at least `leastLength` bytes. */
export function pack(fields: readonly Field[], leastLength = 0): Buffer {
  // Outside the heap, since the collector may move a small buffer whose address native code has been given.
  const packed = Buffer.from(new ArrayBuffer(Math.max(packedLength(fields), leastLength)));
  writeFields(packed, 0, fields);
  return packed;
}

export function packedLength(fields: readonly Field[]): number {
  let length = 0;
  for (const field of fields) length += typeof field === 'number' ? 4 : field.length;
  return padded(length);
}

export function writeFields(target: Buffer, start: number, fields: readonly Field[]): void {
  let offset = start;
  for (const field of fields) {
    if (typeof field === 'number') target.writeUInt32LE(field >>> 0, offset);
    else target.set(field, offset);
    offset += typeof field === 'number' ? 4 : field.length;
  }
}

export function words(data: Buffer | undefined): number[] {
  const values: number[] = [];
  for (let at = 0; data && at + 4 <= data.length; at += 4) values.push(data.readUInt32LE(at));
  return values;
}
