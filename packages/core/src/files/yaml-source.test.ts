import fc from 'fast-check';
import { stringify } from 'yaml';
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
