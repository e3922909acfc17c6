import fc from 'fast-check';
import { RE2JS } from 're2js';
import { Progress } from '../progress.ts';
import { linearEngine, nativeEngine } from './engines.ts';
import { UserPattern } from './user-pattern.ts';

const company = 'Internationale Handelsgesellschaft Nordrhein und Westfalen GmbH';

test('a pattern that backtracks without end gives the right answers', async () => {
  const words = await UserPattern.compile(String.raw`^(\w+\s?)+$`);
  expect([`${company}.`, company, 'no\u00a0break'].map((text) => words.test(text))).toEqual([
    false,
    true,
    true,
  ]);
  expect((await UserPattern.compile(String.raw`^(\w+\s?)+$|\.`)).split(`${company}. KG`)).toEqual([
    company,
    ' KG',
  ]);
  const lines = Array.from({ length: 3000 }, (_, at) => (at % 1000 === 999 ? company : `${company}.`));
  const lineSearch = async (progress) =>
    (await UserPattern.compile(String.raw`^(\w+\s?)+$`)).matching(lines, 2, progress);
  expect(await Progress.run({}, lineSearch)).toEqual([999, 1999]);
});

test('look-around and back-references work, and fail with a hint when they take too long', async () => {
  const doubled = await UserPattern.compile(String.raw`^(?=.*\d)(\w)\1`);
  expect(['aa1', 'ab1', 'aa'].map((text) => doubled.test(text))).toEqual([true, false, false]);
  const slow = await UserPattern.compile(String.raw`^(?!x)(\w+\s?)+$`);
  expect(() => slow.test(`${company}.`)).toThrow(
    expect.objectContaining({ code: 'Timeout', hint: expect.stringContaining('look-around') }),
  );
});

test('both engines give the same answers', () => {
  const atom = fc.constantFrom(
    ...String.raw`a B é . \s \S \w \W \d \. \\ \/ \u00a0 \n [ab] [^a] [\s.] [^\s] [\S] [^] [a\-z] [[:alpha:]] \p{L} \z \1 (a|ab) (?:b|\s)`.split(
      ' ',
    ),
  );
  const piece = fc.oneof(
    {
      weight: 5,
      arbitrary: fc
        .tuple(atom, fc.constantFrom('', '', '*', '+', '?', '+?', '{1,2}'))
        .map((parts) => parts.join('')),
    },
    fc.constantFrom('^', '$', '|', '\\b'),
  );
  const text = fc.string({ unit: fc.constantFrom(...'abBzÉé1 .-/\\\u00a0\n\r\v\u2028') });
  let compared = 0;
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 4 }), fc.constantFrom('', 'i'), text, (pieces, flags, given) => {
      const pattern = new RegExp(pieces.join(''), flags);
      const [linear, native] = [linearEngine(pattern, RE2JS), nativeEngine(pattern)];
      if (!linear) return;
      compared++;
      expect([linear.test(given), linear.spans(given)]).toEqual([native.test(given), native.spans(given)]);
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(compared).toBeGreaterThan(1500);
});
