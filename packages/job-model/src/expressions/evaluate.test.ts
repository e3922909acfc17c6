import fc from 'fast-check';
import { conditionHolds, expand, expandMap, resolveValue, type Scope } from './evaluate.ts';

const scopeWith = (value: string): Scope => ({
  contexts: { env: { VALUE: value } },
  status: { success: true, failure: false, cancelled: false },
  workspace: '.',
});
const awkward = fc.string({
  unit: fc.constantFrom('${{', '}}', "'", '{', '$', '$&', '\n', ' ', 'env.VALUE'),
});
const holds = (property: fc.IProperty<unknown>) => fc.assert(property, { seed: 11, numRuns: 300 });

test('inserted text is never expanded again', () =>
  holds(
    fc.property(awkward, (value) => {
      expect(expand('<${{ env.VALUE }}|${{env.value}}>', scopeWith(value))).toBe(`<${value}|${value}>`);
    }),
  ));

test('a string literal may hold anything, closing braces included', () =>
  holds(
    fc.property(awkward, (value) => {
      expect(expand(`\${{ '${value.replaceAll("'", "''")}' }}}`, scopeWith(''))).toBe(`${value}}`);
    }),
  ));

test('any text is expanded, or refused as an invalid file', () =>
  holds(
    fc.property(awkward, (text) => {
      try {
        expect(expand(text, scopeWith('x'))).not.toContain('${{ env.VALUE }}');
      } catch (error) {
        expect(error).toMatchObject({ code: 'InvalidFile' });
      }
    }),
  ));

test.each([
  ['inputs.go', true],
  ['!inputs.go', false],
  ["inputs.go == 'true'", true],
  ["'FALSE' == inputs.go", false],
  ["inputs.go != 'false'", true],
  ['inputs.go == true', true],
  ["(inputs.go && 'a' || 'b') == 'a'", true],
  ['fromJSON(inputs.go)', true],
  [`contains(fromJSON('["true"]'), inputs.go)`, true],
])("in a file with the runner's own keys, %s follows a boolean input", (condition, whenOn) => {
  const judged = [true, false].map((go) =>
    conditionHolds(condition, { ...scopeWith(''), contexts: { inputs: { go } }, flagsEqualText: true }),
  );
  expect(judged).toEqual([whenOn, !whenOn]);
});

test('insert puts the entries of a map in its place', () => {
  const map = { A: 1, '${{ insert }}': '${{ fromJSON(env.VALUE) }}' };
  expect(expandMap(map, scopeWith('{"B":true}'), 'env')).toEqual({ A: '1', B: 'true' });
  expect(resolveValue({ matrix: map }, scopeWith('{"B":[2]}'))).toEqual({ matrix: { A: 1, B: [2] } });
  expect(() => expandMap(map, scopeWith('{"a":2}'), 'env')).toThrow('"a" is inserted');
  expect(() => expandMap(map, scopeWith('3'), 'env')).toThrow('must be a map');
});
