import { scryptSync } from 'node:crypto';
import { isRecord } from '../tools/schema.ts';
import { rewriteData } from './own-words.ts';
import { localKey, seal, unseal } from './sealing.ts';
import { replaceSightings, type Secret, type Secrets, type Sighting } from './secrets.ts';
import { namedForms } from './spellings.ts';

/** Such a value may be in a text by chance, where a new one must not take its place. */
const EVERYDAY_VALUE = /^(?:.{0,5}|\p{L}{0,11}|\d{0,11})$/su;
const SEALED = /^(.*) sealed ([\w-]+)$/s;
/** Opens a text that had marks of its own, and lists which they are. */
const AS_WRITTEN = '- as written ';
/** Stands for a value that was masked in the course of a run. It may be given again under any name. */
export const NAMELESS = '(masked)';

export interface Concealment {
  /** The secrets that will be given again, by name. */
  given: ReadonlyMap<string, unknown>;
  /** What each mark starts with. The stored formats differ. */
  opening: '<secret ' | '<secret:';
  /** Where the key for sealing is kept. */
  keyFolder: string;
}

export interface Revealed<T> {
  data: T;
  /** The secrets that were not given again, or not with the value that a text needs. Their marks remain. */
  lacking: string[];
}

/**
 * Takes the secrets out of data that is to be stored, and puts them back. A secret becomes `<secret NAME>`, and
 * takes whatever value it is next given. Any other sighting is sealed with the secret, so that it comes back
 * exactly as it was or not at all.
 */
export class Concealer {
  readonly #secrets: Secrets;
  readonly #how: Concealment;
  readonly #marks: RegExp;
  /** What each label stands for, and the other way round. */
  readonly #values = new Map<string, unknown>();
  readonly #labels = new Map<unknown, string>();
  readonly #keys = new Map<string, Buffer>();

  constructor(secrets: Secrets, how: Concealment) {
    this.#secrets = secrets;
    this.#how = how;
    this.#marks = new RegExp(`${how.opening}([^<>]+)>`, 'g');
    const texts = [...how.given.values()].map(String);
    for (const [name, value] of how.given) {
      const text = String(value);
      const forms = [...namedForms(text)].map(([form, spelt]) => [`${name} ${form}`, spelt] as const);
      const isDistinct = !EVERYDAY_VALUE.test(text) && texts.indexOf(text) === texts.lastIndexOf(text);
      for (const [label, spelt] of [...forms, [name, value] as const]) {
        this.#values.set(label, spelt);
        // A line or a part may be common to many secrets, and means nothing in the next one.
        if (isDistinct && !/[<>]| \d+$/.test(label)) this.#labels.set(spelt, label);
      }
    }
  }

  conceal<T>(data: T): T {
    const secrets = this.#secrets;
    return rewriteData(data, {
      longestIn: (text) => secrets.longestIn(text),
      key: (key) => this.#concealText(key, secrets.findInKey(key)),
      value: (leaf, key) => {
        if (leaf !== '' && this.#how.given.get(key) === leaf && !/[<>]/.test(key)) return this.#mark(key);
        const sightings = secrets.findIn(String(leaf));
        if (typeof leaf === 'string') return this.#concealText(leaf, sightings);
        const owner = sightings.find((sighting) => sighting.owner?.text === String(leaf))?.owner;
        return owner ? this.#markFor(leaf, owner) : leaf;
      },
    }) as T;
  }

  reveal<T>(data: T): Revealed<T> {
    const lacking = new Set<string>();
    const visit = (value: unknown): unknown => {
      if (typeof value === 'string') return this.#revealText(value, lacking);
      if (Array.isArray(value)) return value.map(visit);
      if (!isRecord(value)) return value;
      return Object.fromEntries(Object.entries(value).map(([key, field]) => [visit(key), visit(field)]));
    };
    return { data: visit(data) as T, lacking: [...lacking] };
  }

  #concealText(text: string, sightings: Sighting[]): string {
    const ours = new Set<number>();
    let shift = 0;
    const concealed = replaceSightings(text, sightings, (hidden, { start, owner }) => {
      const mark = this.#markFor(hidden, owner);
      ours.add(start + shift);
      shift += mark.length - hidden.length;
      return mark;
    });
    if (!concealed.includes(this.#how.opening)) return concealed;
    const written = [...concealed.matchAll(this.#marks)].flatMap(({ index }, at) =>
      ours.has(index) ? [] : at,
    );
    return written.length > 0 ? this.#mark(AS_WRITTEN + written.join(' ')) + concealed : concealed;
  }

  #markFor(hidden: string | number, secret: Secret | undefined): string {
    let label = this.#labels.get(hidden);
    if (label === undefined) {
      const name = secret?.names[0]?.replace(/[<>]/g, '_') ?? NAMELESS;
      label = `${name} sealed ${secret ? seal(hidden, this.#keyFor(secret.text)) : '-'}`;
      if (secret) this.#labels.set(hidden, label);
    }
    return this.#mark(label);
  }

  #revealText(stored: string, lacking: Set<string>): unknown {
    const header = this.#how.opening + AS_WRITTEN;
    const bodyStart = stored.startsWith(header) ? stored.indexOf('>') + 1 : 0;
    const written = new Set(bodyStart > 0 ? stored.slice(header.length, bodyStart - 1).split(' ') : []);
    let count = 0;
    let whole: unknown;
    const text = stored.slice(bodyStart).replace(this.#marks, (mark, label: string) => {
      if (written.has(String(count++))) return mark;
      const value = this.#values.get(label) ?? this.#unsealed(label);
      if (value === undefined) lacking.add(SEALED.exec(label)?.[1] ?? label.replace(/ .*/s, ''));
      // A number comes back as a number.
      if (mark === stored) whole = value;
      return String(value ?? mark);
    });
    return whole ?? text;
  }

  #unsealed(label: string): unknown {
    const [, name, sealed = ''] = SEALED.exec(label) ?? [];
    if (name === undefined) return undefined;
    const named = this.#secrets.known.filter(({ names }) => name === NAMELESS || names.includes(name));
    const value = named.map(({ text }) => unseal(sealed, this.#keyFor(text))).find((it) => it !== undefined);
    if (value !== undefined) this.#values.set(label, value);
    return value;
  }

  #keyFor(secret: string): Buffer {
    const key = this.#keys.get(secret) ?? scryptSync(secret, localKey(this.#how.keyFolder), 32);
    this.#keys.set(secret, key);
    return key;
  }

  #mark(label: string): string {
    return `${this.#how.opening}${label}>`;
  }
}
