import fc from 'fast-check';
import { expandMatrix } from './matrix.ts';

const values = fc.constantFrom('a', 'b', 'c');
const vectors = fc.dictionary(
  fc.constantFrom('x', 'y', 'z'),
  fc.array(values, { minLength: 1, maxLength: 3 }),
  { minKeys: 1 },
);
const filters = fc.array(fc.dictionary(fc.constantFrom('x', 'y', 'extra'), values, { minKeys: 1 }), {
  maxLength: 3,
});
const holds = (property: fc.IProperty<unknown>) => fc.assert(property, { seed: 13, numRuns: 200 });

test('include never changes a combination, and every leg has a title of its own', () =>
  holds(
    fc.property(vectors, filters, (matrix, include) => {
      const plain = expandMatrix(matrix);
      const legs = expandMatrix({ ...matrix, include });
      expect(plain).toHaveLength(Object.values(matrix).reduce((count, { length }) => count * length, 1));
      expect(legs.slice(0, plain.length)).toMatchObject(plain);
      expect(new Set(legs.map(({ title }) => title)).size).toBe(legs.length);
    }),
  ));

test('exclude removes the combinations that it matches, and no others', () =>
  holds(
    fc.property(vectors, values, (matrix, value) => {
      const [key = ''] = Object.keys(matrix);
      const left = expandMatrix({ ...matrix, exclude: [{ [key]: value.toUpperCase() }] });
      expect(left).toEqual(expandMatrix(matrix).filter((leg) => leg.values[key] !== value));
    }),
  ));

test.each([
  [{ x: Array(257).fill(1) }, 'at most 256'],
  [Object.fromEntries([...'abcdefghijkl'].map((key) => [key, Array(10).fill(1)])), 'more than 65536'],
  [{ x: [1], exclude: [{ y: 1 }] }, 'no key "y"'],
  [{ include: [] }, 'has no values'],
  [{ x: 1 }, 'must be a list'],
])('a faulty matrix is refused (%#)', (matrix, message) => {
  expect(() => expandMatrix(matrix)).toThrow(message);
});
