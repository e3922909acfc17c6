import type { UiNode } from '@terminator-kit/accessibility';

const FILLER = /[\d.…|/\\\-\u2800-\u28ff]+/g;

export function textOf({ name, value = '' }: UiNode): string {
  return value.trim() === name ? name : `${name} ${value}`.trim();
}

/** The same words around a number that has stepped on, or around a row of dots that has grown. */
export function looksLikeTick(from: string, to: string): boolean {
  // A clock may be blank until its first tick.
  if (from === '' && /\d:\d\d:\d\d/.test(to)) return true;
  if (from === to || from.replace(FILLER, '') !== to.replace(FILLER, '')) return false;
  const [before, after] = [from.replace(/\D/g, ''), to.replace(/\D/g, '')];
  if (before === after) return before === '';
  if (before === '' || after === '') return false;
  const worded = /\p{L}|[%:]/u.test(to);
  return (
    worded ||
    Math.abs(Number(after) - Number(before)) <= 3 ||
    (before.length === after.length && after.length > 2)
  );
}

/** A clock without seconds holds still for a minute, and is known by turning from the last minute to this one. */
export function showsTimeOfDay(from: string, to: string): boolean {
  const [before, after] = [from, to].map((text) => Number(/\d:(\d\d)(?![\d:])/.exec(text)?.[1]));
  const minute = new Date().getMinutes();
  return after === minute && before === (minute + 59) % 60 && looksLikeTick(from, to);
}
