import { isUtf8 } from 'node:buffer';

/** A text with some of its notation undone. */
export interface Reading {
  text: string;
  /** Where a stretch of it stands in the original. */
  locate(start: number, end: number): [start: number, end: number];
}

/** Enough for coloured output in JSON in JSON in a URL. */
const MOST_LAYERS = 6;

/** What a terminal or a report does not show: control sequences, titles and links, and lone control characters. */
const UNSHOWN = new RegExp(
  [
    String.raw`(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]`,
    String.raw`\x1b\][^\x07\x1b\x9c\n]*(?:\x07|\x1b\\|\x9c)`,
    String.raw`\x1b[ -/]*[0-~]`,
    String.raw`[\0-\x08\x0b\x0c\x0e-\x1f\x7f\ufffe\uffff]{1,4096}`,
  ].join('|'),
  'g',
);

const HEX = '[0-9a-fA-F]';
const LATER_BYTE = `[89abAB]${HEX}`;
const ESCAPE = new RegExp(
  [
    String.raw`%${HEX}{2}(?:%${LATER_BYTE}){0,3}`,
    String.raw`\\x${HEX}{2}(?:\\x${LATER_BYTE}){0,3}`,
    String.raw`\\[0-3][0-7]{2}(?:\\2[0-7]{2}){0,3}`,
    String.raw`\\(?:u${HEX}{4}|U${HEX}{8}|u\{${HEX}{1,6}\}|[abefnrtvE]|[^a-zA-Z0-9])`,
    String.raw`&(?:#\d{1,7}|#[xX]${HEX}{1,6}|lt|gt|amp|quot|apos);`,
  ].join('|'),
  'g',
);
const NAMED: Record<string, string> = {
  ...{ a: '\x07', b: '\b', e: '\x1b', E: '\x1b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' },
  ...{ 'lt;': '<', 'gt;': '>', 'amp;': '&', 'quot;': '"', 'apos;': "'" },
};

/** The text itself, and then what each further layer of terminal codes or escapes hides. */
export function* readingsOf(text: string): Generator<Reading> {
  let reading: Reading | undefined = { text, locate: (start, end) => [start, end] };
  for (let layer = 0; reading; layer++) {
    yield reading;
    if (layer === MOST_LAYERS) return;
    reading = rewritten(reading, UNSHOWN, () => '') ?? rewritten(reading, ESCAPE, unescape);
  }
}

/** With its lines joined, if any is long enough to have been wrapped. */
export function unwrapped(reading: Reading): Reading | undefined {
  return rewritten(reading, /\r?\n(?<=[^\r\n]{10}\r?\n)[ \t]*/g, () => '');
}

function unescape(escape: string): string {
  const rest = escape.slice(1);
  if (Object.hasOwn(NAMED, rest)) return NAMED[rest] as string;
  if (escape.length === 2) return rest;
  if (/^(?:&|\\u)/i.test(escape)) {
    const point = parseInt(escape.replace(/[^\da-f]/gi, ''), /^&#\d/.test(escape) ? 10 : 16);
    return point <= 0x10ffff ? String.fromCodePoint(point) : escape;
  }
  const radix = /^\\\d/.test(escape) ? 8 : 16;
  const bytes = Buffer.from((escape.match(/[\da-f]+/gi) ?? []).map((byte) => parseInt(byte, radix)));
  // Python writes é as \xe9 in a string, and as \xc3\xa9 in bytes.
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
}

function rewritten(from: Reading, pattern: RegExp, replace: (found: string) => string): Reading | undefined {
  // Four numbers for each replacement: its start and end in the new text, and in the old.
  const edits: number[] = [];
  let shift = 0;
  const text = from.text.replace(pattern, (found: string, at: number) => {
    const put = replace(found);
    edits.push(at - shift, at - shift + put.length, at, at + found.length);
    shift += found.length - put.length;
    return put;
  });
  if (shift === 0) return undefined;
  const sourceOf = (index: number): [number, number] => {
    let [low, high] = [0, edits.length / 4];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((edits[4 * middle] as number) <= index) low = middle + 1;
      else high = middle;
    }
    const [, newEnd = 0, oldStart = 0, oldEnd = 0] = low > 0 ? edits.slice(4 * low - 4, 4 * low) : [];
    return index < newEnd ? [oldStart, oldEnd] : [oldEnd + index - newEnd, oldEnd + index - newEnd + 1];
  };
  const { locate } = from;
  return { text, locate: (start, end) => locate(sourceOf(start)[0], sourceOf(end - 1)[1]) };
}
