import { textToStrokes } from '@terminator-kit/accessibility';
import fc from 'fast-check';
import { splitIntoBursts } from './typist.ts';

test('bursts keep every key in order, stay short, and on request hold no key twice', () => {
  const texts = fc.string({ unit: fc.constantFrom(...'017+\n'), maxLength: 600, size: 'max' });
  fc.assert(
    fc.property(texts, fc.boolean(), (text, splitRepeats) => {
      const strokes = textToStrokes(text);
      const bursts = splitIntoBursts(strokes, splitRepeats);
      expect(bursts.flat()).toEqual(strokes);
      const room = (burst) => (splitRepeats ? new Set(burst.map((key) => JSON.stringify(key))).size : 10);
      expect(bursts.filter((burst) => burst.length > room(burst))).toEqual([]);
    }),
    { seed: 2 },
  );
});
