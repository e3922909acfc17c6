import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { headOf, shorten, tailOf, wholeCharacters } from './cuts.ts';
import { replaceFile } from './replace-file.ts';
import { decodeText, encodeLike } from './text-file.ts';

const anyText = fc.string({ unit: 'binary' }).filter((text) => !/\0|^\ufeff/.test(text));
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

describe('decoding', () => {
  test('any text comes back, in each encoding, and is written back to the same bytes', () => {
    const savings = [
      Buffer.from,
      (text) => Buffer.from(`\ufeff${text}`),
      utf16,
      (text) => utf16(text).swap16(),
    ];
    fc.assert(
      fc.property(anyText, fc.constantFrom(...savings), (text, save) => {
        expect(decodeText(save(text), 'a')).toBe(text);
        expect(encodeLike(save(''), text)).toEqual(save(text));
      }),
      { seed: 1 },
    );
  });

  test.each([
    [Buffer.from('a\r\nb\r\nMüller', 'latin1'), /^a\.txt:3:2: This is not UTF-8 text.*Windows code page/],
    [Buffer.from('steps: []', 'utf16le'), /^a\.txt:1:2: .*UTF-16 without a byte order mark/],
    [
      Buffer.concat([Buffer.from('\ufeffé\n'), Buffer.from('é\n', 'latin1')]),
      /^a\.txt:2:1: .*another encoding/,
    ],
    [utf16('a\n😀').subarray(0, -2), /^a\.txt:2:1: .*cut short/],
  ])('bytes that do not decode are refused with their line and cause: %#', (bytes, message) => {
    expect(() => decodeText(bytes, 'a.txt')).toThrow(message);
  });

  test('only a journal may end inside a character', () => {
    const cut = Buffer.from('é\n€').subarray(0, -1);
    expect(decodeText(cut, 'a', { mayBeCut: true })).toBe('é\n');
    expect(() => decodeText(cut, 'a')).toThrow('not UTF-8');
  });
});

describe('cuts', () => {
  test('a head or a tail holds as many whole characters as fit', () => {
    fc.assert(
      fc.property(anyText, fc.nat(20), (text, length) => {
        const [head, tail] = [headOf(text, length), tailOf(text, length)];
        expect([text.startsWith(head), text.endsWith(tail)]).toEqual([true, true]);
        for (const part of [head, tail]) {
          expect(part.isWellFormed()).toBe(true);
          expect([0, 1]).toContain(Math.min(length, text.length) - part.length);
        }
        expect(shorten(text, length)).toBe(head === text ? text : `${head}…`);
      }),
      { seed: 1 },
    );
  });

  test('a slice of bytes keeps exactly the characters that lie within it', () => {
    fc.assert(
      fc.property(anyText, fc.nat(20), fc.nat(20), (text, from, length) => {
        const slice = Buffer.from(text).subarray(from, from + length);
        const { start, end } = wholeCharacters(slice);
        let at = 0;
        const within = [...text].filter((one) => {
          const begin = at;
          at += Buffer.byteLength(one);
          return begin >= from && at <= from + length;
        });
        expect(slice.toString('utf8', start, end)).toBe(within.join(''));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe('replacing a file', () => {
  let folder;
  const at = (name) => join(folder, name);
  const read = (name) => fs.readFileSync(at(name), 'utf8');
  beforeEach(() => (folder = fs.mkdtempSync(join(process.env.TEST_RUN_FOLDER!, 'replace-'))));

  test('its mode, and a link to it, are kept', () => {
    fs.writeFileSync(at('real'), 'old');
    fs.chmodSync(at('real'), 0o775);
    fs.symlinkSync('real', at('link'));
    replaceFile(at('link'), 'new');
    expect([read('real'), fs.readlinkSync(at('link'))]).toEqual(['new', 'real']);
    expect(fs.statSync(at('real')).mode & 0o777).toBe(0o775);
    expect(fs.readdirSync(folder).sort()).toEqual(['link', 'real']);
  });

  test.each(['', 'longer than the old'])('its other names show the new content %j', (content) => {
    fs.writeFileSync(at('one'), 'the old');
    fs.linkSync(at('one'), at('two'));
    replaceFile(at('one'), content);
    expect([read('one'), read('two')]).toEqual([content, content]);
  });

  test('a link to a missing file makes that file, and a name may be as long as the system allows', () => {
    const name = `sub/${'n'.repeat(255)}`;
    fs.symlinkSync(name, at('link'));
    replaceFile(at('link'), 'new');
    expect([read(name), fs.readlinkSync(at('link'))]).toEqual(['new', name]);
  });

  test('a folder and a pipe are refused', () => {
    execFileSync('mkfifo', [at('pipe')]);
    expect(() => replaceFile(at('pipe'), 'a')).toThrow('not a plain file');
    expect(() => replaceFile(folder, 'a')).toThrow('is a folder');
  });

  test.each([1, 2])('a write that runs out of room leaves a file with %i names as it was', (names) => {
    fs.writeFileSync(at('one'), 'the old');
    if (names > 1) fs.linkSync(at('one'), at('two'));
    const code = `process.on('SIGXFSZ', () => {});
      const { replaceFile } = await import(${JSON.stringify(new URL('replace-file.ts', import.meta.url))});
      try { replaceFile(process.argv[1], 'x'.repeat(100000)); } catch (error) { console.log(error.message); }`;
    const limited = [
      '-c',
      'ulimit -f 8; exec "$@"',
      '-',
      process.execPath,
      '--input-type=module',
      '-e',
      code,
    ];
    expect(execFileSync('bash', [...limited, at('one')], { encoding: 'utf8' })).toMatch(
      /Cannot write .*one: EFBIG/,
    );
    expect([read('one'), fs.readdirSync(folder).length]).toEqual(['the old', names]);
  });
});
