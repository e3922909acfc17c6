import fc from 'fast-check';
import { NeedleSet } from './needle-set.ts';

const word = (minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom('a', 'b', 'c'), minLength, maxLength, size: 'max' });

test('it covers what a search from every place would, as needles are added between searches', () => {
  const needle = fc.record({ text: word(3, 9), least: fc.integer({ min: 3, max: 9 }) });
  fc.assert(
    fc.property(fc.array(fc.tuple(needle, word(0, 60))), (rounds) => {
      const set = new NeedleSet<number>(3);
      const needles: { text: string; least: number }[] = [];
      for (const [{ text: added, least }, text] of rounds) {
        needles.push({ text: added, least: Math.min(least, added.length) });
        set.add({ ...needles.at(-1)!, proves: true, owner: 0 });
        const [expected, actual] = [[...text], [...text]];
        for (const each of needles)
          for (let at = 0; at < text.length; at++)
            for (let length = each.least; length <= each.text.length; length++)
              if (text.startsWith(each.text.slice(0, length), at)) expected.fill('*', at, at + length);
        const finds = set.findIn(text);
        for (const { start, end } of finds) actual.fill('*', start, end);
        expect(actual.join('')).toBe(expected.join(''));
        expect(finds.some(({ proven }) => proven)).toBe(needles.some((each) => text.includes(each.text)));
        expect(finds.every(({ start }, index) => start >= (finds[index - 1]?.end ?? 0))).toBe(true);
      }
    }),
    { seed: 15, numRuns: 500 },
  );
});
