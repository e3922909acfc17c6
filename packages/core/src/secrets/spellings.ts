import { readingsOf } from './readings.ts';

/** A shorter text is there by chance too often to count as a piece, or as another spelling, of a secret. */
export const SHORTEST_PIECE = 4;
/** This much of a secret's start is masked wherever it stands. */
export const SHORTEST_START = 10;
/** This much of its base64 is masked wherever it comes from, since lines are wrapped anywhere. */
export const BASE64_PIECE = 12;
const SHORTEST_BASE64 = 8;

const XML_ESCAPES: Record<string, string> = {
  '<': '&lt;',
  '>': '&gt;',
  '&': '&amp;',
  '"': '&quot;',
  "'": '&apos;',
};

const LONGEST_OPENING = 1000;
/** Openings that a secret shares with harmless text, so that its ten characters are counted after them. */
const COMMON_OPENING = new RegExp(
  `^(?:${[
    String.raw`(?:jdbc:)?[a-z][a-z\d+]{1,15}://(?:[\w.:-]+(?:/|$)(?![^@]*@))?`,
    String.raw`(?:/[a-z]{2,9}/|/Users/|[A-Z]:\\)(?:[\w .-]+[/\\])*`,
    String.raw`-----(?:BEGIN|END) [A-Z ]+-----`,
    String.raw`(?:\{\s*)?"[A-Za-z_]+":\s*"?`,
    String.raw`eyJ[\w-]+\.`,
    String.raw`[-=*#_. ]{4,}`,
  ].join('|')})`,
);

export interface Spelling {
  text: string;
  /** How much of its start gives the secret away. */
  least: number;
}

/** A secret as programs commonly print it. Saved states hold these names, so they must not change. */
export function namedForms(secret: string): Map<string, string> {
  const numbered = (name: string, forms: string[]): [string, string][] =>
    forms.map((form, index) => [`${name} ${index + 1}`, form]);
  const lines = base64Groups(secret).flatMap((groups) => groups.match(/.{8,76}/g) ?? []);
  return new Map([
    ...Object.entries(escapedForms(secret)),
    ['in base64', Buffer.from(secret).toString('base64').replace(/=+$/, '')],
    ...numbered('in base64 part', lines),
    ...numbered('line', secret.split(/\r?\n/)),
  ]);
}

function escapedForms(secret: string): Record<string, string> {
  return {
    'as a URL': encodeURIComponent(Buffer.from(secret).toString()),
    'as JSON': JSON.stringify(secret).slice(1, -1),
    'as Python shows it': secret.replaceAll('\\', '\\\\'),
    'as XML': secret.replace(/[<>&"']/g, (character) => XML_ESCAPES[character] ?? character),
    'in shell quotes': secret.replaceAll("'", `'\\''`),
  };
}

/** What to look for in each reading of a text. Output is masked a line at a time, so each line counts too. */
export function plainSpellings(secret: string): Spelling[] {
  const lines = secret.split(/[\r\n]+/).map((line) => line.trim());
  // The braces of a key file are nobody's secret.
  const telling = lines.filter((line) => line === secret.trim() || /[\p{L}\p{N}]|.{4}/u.test(line));
  const spellings = new Map<string, number>();
  for (const text of new Set([secret, ...telling])) {
    const start = text.slice(
      0,
      (COMMON_OPENING.exec(text.slice(0, LONGEST_OPENING))?.[0].length ?? 0) + SHORTEST_START,
    );
    const starts = respellings(start);
    respellings(text).forEach((form, index) => {
      const least = Math.max(SHORTEST_START, starts[index]?.length ?? 0);
      if (!spellings.has(form) && (form === text || form.trim().length >= SHORTEST_PIECE))
        spellings.set(form, Math.min(form.length, least));
    });
  }
  return [...spellings].map(([text, least]) => ({ text, least }));
}

/**
 * The notations that no reading undoes. A secret may itself hold what looks like an escape, which a reading
 * undoes along with the real ones, so each comes in its last reading too.
 */
function respellings(text: string): string[] {
  const forms = [
    text,
    text.replaceAll(' ', '+'),
    text.replaceAll('"', '""'),
    text.replaceAll("'", "''"),
    text.replaceAll("'", `'"'"'`),
    ...Object.values(escapedForms(text)),
  ];
  const read = new Map([...new Set(forms)].map((form) => [form, [...readingsOf(form)].at(-1)?.text]));
  return [...forms, ...forms.map((form) => read.get(form) ?? form)];
}

/** Its base64 alone and within other text, in both alphabets. */
export function base64Spellings(secret: string): string[] {
  const padded = Buffer.from(secret).toString('base64');
  const bare = padded.replace(/=+$/, '');
  const within = base64Groups(secret).map((groups, skipped) =>
    groups.length >= SHORTEST_BASE64 ? groups : base64Digits(secret, (3 - skipped) % 3),
  );
  const forms = [
    bare.length >= SHORTEST_PIECE ? bare : padded,
    ...within.filter(({ length }) => length >= SHORTEST_BASE64 - 1),
  ];
  return [...new Set([...forms, ...forms.map((form) => form.replaceAll('+', '-').replaceAll('/', '_'))])];
}

/** Within other text, as in `user:secret`, the secret may start at any of the three bytes of a group. */
function base64Groups(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return [0, 1, 2].map((start) =>
    bytes.toString('base64', start, bytes.length - ((bytes.length - start) % 3)),
  );
}

/** For a secret too short to fill two groups: the digits that it alone decides, after `before` other bytes. */
function base64Digits(secret: string, before: number): string {
  const bytes = Buffer.from(' '.repeat(before) + secret);
  return bytes.toString('base64').slice(Math.ceil((before * 4) / 3), Math.floor((bytes.length * 4) / 3));
}
