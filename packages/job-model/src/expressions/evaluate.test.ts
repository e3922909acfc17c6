import fc from 'fast-check';
import { expand, type Scope } from './evaluate.ts';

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
