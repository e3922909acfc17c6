export type Scalar = string | number | boolean | null;
/** A map, or one expression that gives a map. */
export type ValueMap = Record<string, Scalar> | string | null;
export type RunConfig = Record<string, Scalar | Scalar[]>;

export function toList<T>(value: T | T[] | undefined | null): T[] {
  return value == null ? [] : Array.isArray(value) ? value : [value];
}

/** Reads a key that a user named, which may be one such as `constructor`. */
export function own<T>(map: Record<string, T> | undefined | null, key: string): T | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}
