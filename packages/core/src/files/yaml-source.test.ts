import fc from 'fast-check';
import { parse, stringify } from 'yaml';
import { decodeText } from './text-file.ts';
import { parseYaml } from './yaml-source.ts';

test('a value is found at its line and column, whatever the line ends and encoding', () => {
  const word = fc.stringMatching(/^[a-z]{1,6}é$/);
  const savings = [
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\uFEFF\n\n${text}`.replaceAll('\n', '\r\n')),
    (text) => Buffer.from(text.replaceAll('\n', '\r')),
    (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  ];
  fc.assert(
    fc.property(fc.dictionary(word, fc.array(word)), fc.constantFrom(...savings), (data, save) => {
      const text = decodeText(save(stringify(data)));
      const { value, positionOf } = parseYaml(text, 'a.yml');
      expect(value).toEqual(data);
      for (const [key, items] of Object.entries(data)) {
        items.forEach((item, at) => {
          const { line, column } = positionOf([key, at]);
          expect(text.split(/\r\n?|\n/)[line - 1].slice(column - 1)).toBe(item);
        });
      }
    }),
    { seed: 1 },
  );
});

test('an unquoted placeholder is diagnosed where it stands', () => {
  expect(parseYaml('a: 1\nb: {{name}}\n', 'a.yml').diagnostics).toMatchObject([
    { message: expect.stringContaining('quotes'), position: { line: 2, column: 4 } },
  ]);
});

test('a no-break space that breaks a line is named', () => {
  expect(parseYaml('steps:\n  - id:\u00A0a\n    if: b\n', 'a.yml').diagnostics).toMatchObject([
    { message: expect.stringContaining('no-break space'), position: { line: 2 } },
  ]);
});

test('an alias bomb is refused', () => {
  const level = (at) => `l${at}: &l${at} [${Array(10).fill(at ? `*l${at - 1}` : 'x')}]`;
  const { value, diagnostics } = parseYaml(Array.from({ length: 12 }, (_, at) => level(at)).join('\n'), 'a');
  expect([value, diagnostics]).toMatchObject([undefined, [{ message: expect.stringMatching(/alias/i) }]]);
});

const faultsOf = (text) =>
  parseYaml(text, 'a').diagnostics.map(
    ({ message, position }) => `${position?.line}:${position?.column} ${message}`,
  );

test.each([
  '!paid && due',
  '! grep TODO f',
  '!success()',
  "!contains(a, 'b')",
  '!Passw0rd',
  '!',
  '!!x',
  '!"a"',
  '!a!b c',
])('the unquoted value %s is refused, and not repeated', (value) => {
  const fault =
    'YAML takes an unquoted ! for a tag, and would drop it with the word that follows. Put the whole value in quotes.';
  expect(faultsOf(`a: 1\nb: ${value}\n`)).toEqual([`2:4 ${fault}`]);
  expect(faultsOf(`- ${value}\n`)).toEqual([`1:3 ${fault}`]);
});

test('a ! elsewhere is text, and a standard tag holds or fails', () => {
  expect(parseYaml("a: x !y\nb: '!y'\nc: |\n  ! grep\nd: !!str 01\ne: x\n  !y", 'a').value).toEqual({
    a: 'x !y',
    b: '!y',
    c: '! grep\n',
    d: '01',
    e: 'x !y',
  });
  expect(faultsOf('a: !!int many')).toHaveLength(1);
});

test.each([
  ['a:\n\tb: 1\n\tc: 2', /^2:1 This line is indented with a tab/],
  ['a:\n  - run: |\n\t  make\n', /^3:\d+ This line is indented with a tab/],
  ['a: |\n  one\n\ttwo\n', /^3:\d+ This line is indented with a tab/],
  ['```yaml\na: 1\n```\n', /^1:1 .*Markdown fence/],
  ['a: &Passw0rd', /unquoted &/],
  ['a: *.txt', /^1:4 .*starts with \* in quotes/],
  ['a: 1\nb: 2\na: 3', /^3:1 .*"a" is repeated/],
  ['a: 1\n---\nb: 2', /^2:1 A second document/],
  ['a: &a [*a]', /nests deeper than 100 levels.*alias/],
  ['['.repeat(100_000), /nests deeper than 100 levels/],
  [`${'- '.repeat(101)}a`, /nests deeper than 100 levels/],
  [`[${'1,'.repeat(400_000)}]`, /limit of 600000/],
  [`a: ${'x'.repeat(9_000_000)}`, /limit of 8 MiB/],
])('one fault names its cause: %#', (text, fault) => {
  expect(faultsOf(text)).toEqual([expect.stringMatching(fault)]);
});

test('a hundred levels are read', () => {
  expect(faultsOf(`${'- '.repeat(100)}a`)).toEqual([]);
});

test('any data, with aliases, is read as the library reads it', () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 4 }), fc.constantFrom('block', 'flow'), (data, collectionStyle) => {
      const text = stringify({ one: data, two: data }, { collectionStyle });
      expect(parseYaml(text, 'a').value).toEqual(parse(text));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('spellings and places are known through aliases and merges, and a key is text as typed', () => {
  const text = 'base: &b { v: 1.10, w: 1, on: TRUE }\nuse:\n  w: +49\n  <<: [*b, { v: 2, x: 3 }]\n007: *b';
  const { value, spellingAt, positionOf } = parseYaml(text, 'a');
  expect(value.use).toEqual({ v: 1.1, w: 49, on: true, x: 3 });
  const paths = [
    ['use', 'v'],
    ['use', 'w'],
    ['use', 'x'],
    ['007', 'on'],
    ['use', 'v', 'more'],
  ];
  expect(paths.map(spellingAt)).toEqual(['1.10', '+49', undefined, 'TRUE', undefined]);
  expect(positionOf(['use', 'v'])).toMatchObject({ line: 1, column: 15 });
});
