import { type Ref, utf16 } from './c-types.ts';
import type { System } from './system.ts';
import { CFNumberType } from './enums.ts';

// What these functions create lasts until the current scope ends. Those that read give undefined for another type.

export function createString(system: System, text: string): Ref {
  // The spare unit keeps the pointer valid for an empty text.
  return system.own(system.c.CFStringCreateWithCharacters(null, utf16(`${text}\0`), text.length));
}

export function createNumber(system: System, value: number): Ref {
  return system.own(system.c.CFNumberCreate(null, CFNumberType.Float64, Float64Array.of(value)));
}

export function createArray(system: System, items: readonly Ref[]): Ref {
  const { c } = system;
  return system.own(c.CFArrayCreate(null, BigUint64Array.from(items), items.length, c.kCFTypeArrayCallBacks));
}

export function readString({ c }: System, value: Ref | null | undefined): string | undefined {
  if (!value || c.CFGetTypeID(value) !== c.CFStringGetTypeID()) return undefined;
  const length = c.CFStringGetLength(value);
  const units = Buffer.alloc(2 * length);
  if (length > 0) c.CFStringGetCharacters(value, { location: 0, length }, units);
  return units.toString('utf16le');
}

/** A boolean reads as 0 or 1, since applications give either for the same attribute. */
export function readNumber({ c }: System, value: Ref | null | undefined): number | undefined {
  if (!value) return undefined;
  const type = c.CFGetTypeID(value);
  if (type === c.CFBooleanGetTypeID()) return c.CFBooleanGetValue(value);
  if (type !== c.CFNumberGetTypeID()) return undefined;
  const number = new Float64Array(1);
  c.CFNumberGetValue(value, CFNumberType.Float64, number);
  return number[0];
}

/** The items last as long as the array does. */
export function readArray({ c }: System, value: Ref | null | undefined): Ref[] {
  if (!value || c.CFGetTypeID(value) !== c.CFArrayGetTypeID()) return [];
  return Array.from({ length: c.CFArrayGetCount(value) }, (_, at) => c.CFArrayGetValueAtIndex(value, at));
}
