import { characterStart, isRecord } from '@terminator-kit/core';

/** Set to true in a call's `_meta`, it has every event sent as a log notification under this same name. */
export const RAW_EVENTS = 'terminator-kit/events';
/** In a call's `_meta`, stands in for `max_chars`. Other servers ignore it, where they might refuse an argument. */
export const BUDGET = 'terminator-kit/max_chars';
export const NEXT_PAGE_TOOL = 'get_next_page';
export const DEFAULT_MAX_CHARS = 40_000;
export const LEAST_MAX_CHARS = 1000;
/** Room on each page for its `next_page` note. */
const NOTE_CHARS = 260;
/** Holds slices of the JSON text of a field that is neither text nor a list of small items. */
const JSON_PARTS = 'json_parts';
/** The key in `json_parts` that stands for the whole reply. */
const WHOLE = '*';

export type Reply = Record<string, unknown> | string;

const sizeOf = (value: unknown): number => JSON.stringify(value).length;

/**
 * Cuts a reply into pages of at most `maxChars`, each valid on its own. Small fields come first and whole;
 * long text continues by lines and long lists by items. `joinPages` is the inverse.
 */
export function splitPages(reply: Reply, maxChars: number): Reply[] {
  const room = maxChars - NOTE_CHARS;
  if (typeof reply === 'string') {
    if (reply.length <= maxChars) return [reply];
    const pages: string[] = [];
    for (let start = 0; start < reply.length;) {
      pages.push(reply.slice(start, (start = cutPoint(reply, start, room))));
    }
    return pages;
  }
  const text = JSON.stringify(reply);
  if (text.length <= maxChars) return [reply];
  const fields = Object.entries(JSON.parse(text) as Record<string, unknown>);
  const pages = new PageWriter(room);
  const awkward = (name: string): boolean =>
    name.length > 64 || [JSON_PARTS, WHOLE, 'next_page', '__proto__'].includes(name);
  if (fields.some(([name]) => awkward(name))) pages.addJson(WHOLE, text);
  else {
    const sized = fields.map(([name, value]) => ({ name, value, size: sizeOf(value) }));
    const isSmall = ({ size }: { size: number }): boolean => size <= room / 8;
    const large = sized.filter((field) => !isSmall(field)).sort((a, b) => a.size - b.size);
    for (const { name, value, size } of [...sized.filter(isSmall), ...large]) pages.add(name, value, size);
  }
  return pages.pages;
}

/** Where a slice of at most `length` ends: after a line if one ends in its second half, and never inside a character. */
function cutPoint(text: string, start: number, length: number): number {
  if (start + length >= text.length) return text.length;
  const slice = text.slice(start, start + length);
  const lineEnd = slice.lastIndexOf('\n') + 1;
  if (lineEnd > length / 2) return start + lineEnd;
  return characterStart(text, start + length);
}

class PageWriter {
  readonly pages: Record<string, unknown>[] = [];
  readonly #room: number;
  #page: Record<string, unknown> = {};
  #left = 0;

  constructor(room: number) {
    this.#room = room;
  }

  add(name: string, value: unknown, size: number): void {
    const label = sizeOf(name) + 2;
    const fitsPage = (chars: number): boolean => label + chars + 3 <= this.#room - 2;
    if (label + size > this.#left && size > this.#room / 8) {
      if (typeof value === 'string') return this.#addText(value, label, (part) => (this.#page[name] = part));
      if (Array.isArray(value) && value.every((item) => fitsPage(sizeOf(item))))
        return this.#addItems(name, value, label);
      if (!fitsPage(size)) return this.addJson(name, JSON.stringify(value));
    }
    this.#reserve(label + size);
    this.#page[name] = value;
  }

  addJson(name: string, text: string): void {
    this.#addText(text, sizeOf({ [JSON_PARTS]: { [name]: 0 } }), (part) => {
      this.#page[JSON_PARTS] = { ...(this.#page[JSON_PARTS] as object | undefined), [name]: part };
    });
  }

  #addText(text: string, label: number, put: (part: string) => void): void {
    for (let start = 0; start < text.length;) {
      if (start > 0 || this.#left < label + 100) this.#turn();
      const room = this.#left - label;
      let end = cutPoint(text, start, room);
      // Escapes make the JSON longer than the text, by up to six times.
      for (let size; (size = sizeOf(text.slice(start, end))) > room;) {
        end = cutPoint(text, start, Math.floor(((end - start) * room) / size) - 1);
      }
      const part = text.slice(start, end);
      this.#left -= label + sizeOf(part);
      put(part);
      start = end;
    }
  }

  #addItems(name: string, items: unknown[], label: number): void {
    let part: unknown[] | undefined;
    for (const item of items) {
      const size = sizeOf(item) + 1;
      if (!part || size > this.#left) {
        if (part) this.#turn();
        this.#reserve(label + 2 + size);
        this.#page[name] = part = [];
      } else this.#left -= size;
      part.push(item);
    }
  }

  #reserve(chars: number): void {
    if (chars > this.#left) this.#turn();
    this.#left -= chars;
  }

  #turn(): void {
    this.pages.push((this.#page = {}));
    this.#left = this.#room - 2;
  }
}

/** Puts the pages of one reply back together. */
export function joinPages(pages: readonly Reply[]): Reply {
  if (pages.every((page) => typeof page === 'string')) return pages.join('');
  if (pages.length === 1 && pages[0]) return pages[0];
  const fields = new Map<string, unknown[]>();
  const jsonParts = new Map<string, unknown[]>();
  const collect = (into: Map<string, unknown[]>, from: object): void => {
    for (const [name, part] of Object.entries(from)) {
      if (!into.get(name)?.push(part)) into.set(name, [part]);
    }
  };
  for (const page of pages.filter(isRecord)) {
    const { next_page, [JSON_PARTS]: parts, ...rest } = page;
    collect(fields, rest);
    if (isRecord(parts)) collect(jsonParts, parts);
  }
  const whole = jsonParts.get(WHOLE);
  if (whole) return JSON.parse(whole.join('')) as Reply;
  const join = (parts: unknown[]): unknown =>
    typeof parts[0] === 'string' ? parts.join('') : Array.isArray(parts[0]) ? parts.flat() : parts[0];
  return Object.fromEntries([
    ...[...fields].map(([name, parts]) => [name, join(parts)]),
    ...[...jsonParts].map(([name, parts]) => [name, JSON.parse(parts.join(''))]),
  ]) as Reply;
}
