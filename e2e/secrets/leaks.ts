import { unlessMissing } from '@terminator-kit/core';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';

/** No encoding changes its first four characters or its last four, but base64. */
export const SECRET = 'Zq9x grün/"horse"&4711+Wv7k';

/** Prints `$S` as a careless program might. */
export const PRINTER = `import base64, html, json, os, sys, urllib.parse as url
s = os.environ["S"]
print(s, repr(s), s.encode(), json.dumps(json.dumps(s)), url.quote(s), url.quote_plus(s), html.escape(s))
print(s[:2] + "\\x1b[01;31m\\x1b[K" + s[2:-2] + "\\x1b[m" + s[-2:])
print(s[:10])
for before in range(40, 43):
    print(base64.encodebytes(b"." * before + s.encode()).decode(), base64.urlsafe_b64encode(b"." * before + s.encode()).decode())
sys.stdout.flush()
for byte in (s + "\\n").encode():
    os.write(2, bytes([byte]))
`;

const PIECES = [
  'Zq9x',
  'Wv7k',
  'horse',
  ...[0, 1, 2].map((skipped) => Buffer.from(SECRET).toString('base64', 9 + skipped, 18 + skipped)),
];

const shows = (text: string) => PIECES.some((piece) => stripVTControlCharacters(text).includes(piece));

/** The files below the folders that hold a piece of the secret, and the lines of output that do. */
export function leaks(folders: string[], ...outputs: string[]): string[] {
  const files = folders
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  return [
    ...files.filter((path) => shows(unlessMissing(() => readFileSync(path, 'utf8')) ?? '')),
    ...outputs.flatMap((text) => text.split('\n')).filter(shows),
  ];
}
