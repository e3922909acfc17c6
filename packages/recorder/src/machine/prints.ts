import { createHmac, randomBytes } from 'node:crypto';

/** A shorter text shows in many places by chance. */
const SHORTEST = 4;
/** It lives and dies with this process, as the prints do. */
const KEY = randomBytes(32);

/** Enough to know a password when an application shows it, and not enough to tell it. */
export interface Print {
  length: number;
  /** Spares the digest for most places. */
  lowSum: number;
  digest: string;
}

const digestOf = (text: string): string => createHmac('sha256', KEY).update(text).digest('base64');

export function printsOf(texts: readonly string[]): Print[] {
  return texts
    .filter(({ length }) => length >= SHORTEST)
    .map((text) => ({
      length: text.length,
      lowSum: text.split('').reduce((sum, unit) => sum + unit.charCodeAt(0), 0) & 0xff,
      digest: digestOf(text),
    }));
}

/** Puts `mark` in the place of each text that one of the prints was taken of. */
export function withoutPrinted(text: string, prints: readonly Print[], mark: string): string {
  return prints.reduce((rest, { length, lowSum, digest }) => {
    let sum = 0;
    for (let at = 0; at < rest.length; at++) {
      sum += rest.charCodeAt(at) - (at >= length ? rest.charCodeAt(at - length) : 0);
      const found = at + 1 >= length && (sum & 0xff) === lowSum && rest.slice(at + 1 - length, at + 1);
      if (found && digestOf(found) === digest) return rest.replaceAll(found, mark);
    }
    return rest;
  }, text);
}
