import { parseSelector, searchedNames } from '@terminator-kit/selector';
import fc from 'fast-check';
import { Selector } from './selector.ts';

test('builders chain into a selector', () => {
  const built = Selector.process('calc')
    .chain(Selector.window('Sums (2)'))
    .chain(Selector.has(Selector.role('Button', '7')).visible(true))
    .chain(Selector.attributes({ Value: 'a, b' }))
    .chain(Selector.nth(-1))
    .chain(Selector.parent());
  expect(parseSelector(String(built)).links).toEqual(
    parseSelector(
      'process:calc >> window:Sums (2) >> has:Button|7 && visible:true >> attr:Value=a, b >> nth:-1 >> ..',
    ).links,
  );
});

test('any text stays text', () => {
  const pieces = fc.constantFrom(
    'a',
    ' ',
    '(',
    ')',
    ',',
    '"',
    '\\',
    '&',
    '|',
    '>',
    '!',
    ':',
    '#',
    'name:',
    'button',
  );
  const texts = fc.array(pieces, { minLength: 1, maxLength: 6 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(texts, fc.constantFrom(Selector.name, Selector.text), (text, build) => {
      const built = Selector.has(build(text).visible(true)).chain(build('"z"'));
      expect(searchedNames(parseSelector(String(built))).map((name) => name.trim())).toEqual([
        text.trim(),
        '"z"',
      ]);
    }),
    { seed: 5, numRuns: 3000 },
  );
});
