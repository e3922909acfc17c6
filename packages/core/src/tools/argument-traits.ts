import type { Fields, Schema } from './schema.ts';

/** The language that a string argument is written in, or that each string inside it is. A URL is a `path`. */
type ArgumentKind = 'selector' | 'text' | 'keys' | 'script' | 'path' | 'secret';

/** What our own code knows of an argument, beyond what a client is told. */
export interface ArgumentTraits {
  kind?: ArgumentKind;
  /** Older names that the tool's `rewrite` turns into this one. Templates are filled before that. */
  formerNames?: readonly string[];
  /** It shapes the reply, or means something only on this display at this moment, so no recording keeps it. */
  transient?: boolean;
  /**
   * Where a recording may put a variable in it: for any `words`; for `parts` long enough not to be there by
   * chance, as 1 is in 127.0.0.1; for the `whole`; for a selector's `names`; or for a menu path's `items`.
   */
  variables?: 'words' | 'parts' | 'whole' | 'names' | 'items';
  /** It is a map of a program's variables. They are all text if this says so, and else have any type. */
  holdsText?(args: Record<string, unknown>): boolean;
  /** It only says where a call acts, or for how long it waits, so a record of the call may hold it. */
  logged?: boolean;
  /** The reply's field that repeats it, and is masked when it went to a password field. */
  echoedAs?: string;
}

/** A symbol survives the spreading of a schema, and never reaches the JSON that a client is sent. */
const TRAITS = Symbol('argument traits');

type Marked = Schema & { [TRAITS]?: ArgumentTraits };

export function withTraits<const S extends Schema>(traits: ArgumentTraits, schema: S): S {
  return { ...schema, [TRAITS]: { ...(schema as Marked)[TRAITS], ...traits } };
}

export function allWithTraits<const F extends Fields>(traits: ArgumentTraits, fields: F): F {
  return Object.fromEntries(
    Object.entries(fields).map(([name, schema]) => [name, withTraits(traits, schema)]),
  ) as F;
}

/** The traits of the argument that has, or once had, this name. An unknown argument has none. */
export function traitsOf(fields: Readonly<Record<string, Marked>>, name: string): ArgumentTraits {
  const schema = Object.hasOwn(fields, name)
    ? fields[name]
    : Object.values(fields).find((field) => field[TRAITS]?.formerNames?.includes(name));
  return schema?.[TRAITS] ?? {};
}
