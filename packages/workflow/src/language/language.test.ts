import fc from 'fast-check';
import { parseCondition } from './condition-parser.ts';
import { holds } from './condition.ts';
import { render } from './template.ts';

const values = {
  n: 5,
  half: 0.5,
  text: 'a && b',
  word: 'ready',
  other: 'ready',
  yes: true,
  no: false,
  nothing: null,
  list: ['x', 2],
  empty: {},
  zero: '0',
  step_status: 'error',
  step_result: [{ exists: true, result: 'out', element: { name: 'OK' } }],
  braces: '{{n}}',
};
const context = (name) => values[name];
const check = (text) => holds(parseCondition(text), context);

test.each([
  'yes || no && no',
  '!no && yes',
  '!(yes && no)',
  '${{ n > 4 }}',
  "${{ word }} == 'ready'",
  "text == 'a && b'",
  'word == ‘ready’ && word == “ready” && word == `ready` && word === "ready"',
  'word == ready && word == other',
  "n == '5' && '10' > 9 && n >= -1.5",
  "yes == 'true' && yes == '1' && no == '0'",
  'yes > 0 && nothing < 1 && nothing == null',
  'half',
  'absent != 1 && coalesce(absent, 0) < 1',
  "contains(list, 'x') && contains(list, '2') && contains(text, '&&')",
  "startsWith(word, 're') && endsWith(word, dy)",
  'coalesce(absent, zero, n) == 5 && coalesce(absent, 0) == 0',
  "list[0] == 'x' && list.length == 2",
  "step_result.exists && step_result.content == 'out' && step_result[0].element.name == OK",
  "step_status == 'failed' && step_status == executed_with_error && 'success' == executed_without_error",
  'always()',
])('%s holds', (text) => expect(check(text)).toBe(true));

test.each([
  '(yes || no) && no',
  '!yes && no',
  'absent == null || (absent && absent > 0)',
  "empty || zero || nothing || absent || 'false' || ''",
  "n == '' || word > 1 || word < 1",
  'empty.constructor || list.map',
  "contains(absent, 'x')",
])('%s does not hold', (text) => expect(check(text)).toBe(false));

test.each([
  ['n = 5', 'compare with == (at character 3)'],
  ["word == 'x", 'never closed'],
  ['n >', 'Expected a value, found the end'],
  ['(n', 'Expected ")"'],
  ['yes and no', 'Expected an operator, found "and"'],
  ['contians(a, b)', 'Did you mean "contains"?'],
  ['contains(a)', 'takes 2 arguments'],
  ["'${{ word }}' == 'ready'", 'without quotes'],
  ['('.repeat(5000), 'may nest'],
  ['', 'Expected a value'],
])('%.20s is refused', (text, message) => expect(() => parseCondition(text)).toThrow(message));

test.each(['absent < 1', 'absent <= 1', 'absent > 0', 'absent >= 0', 'n < absent'])(
  '%s has no answer',
  (text) => expect(() => check(text)).toThrow('"absent" has no value'),
);

test("precedence is JavaScript's", () => {
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom('true', 'false'),
      fc
        .tuple(tie('expression'), fc.constantFrom('&&', '||', '==', '!=', '<', '>='), tie('expression'))
        .map((parts) => parts.join(' ')),
      tie('expression').map((inner) => `!${inner}`),
      tie('expression').map((inner) => `(${inner})`),
    ),
  }));
  fc.assert(
    fc.property(expression, (text) => check(text) === new Function(`return ${text}`)()),
    { seed: 1, numRuns: 500 },
  );
});

test('any text is either read or refused with a place', () => {
  const unit = fc.constantFrom(...'n!=<>&|(),\'"`{}$.[]0- ', 'contains', 'list');
  const readable = (text) => {
    try {
      return typeof check(text) === 'boolean';
    } catch (error) {
      return /at character \d+|has no value/.test(error.message);
    }
  };
  fc.assert(fc.property(fc.string({ unit }), readable), { seed: 1, numRuns: 1000 });
});

test.each([
  ['${{ n }}', 5],
  ['{{list}}', ['x', 2]],
  ['{{ nothing }}', null],
  ['{{n}}{{n}}', '55'],
  ['C:\\x\\{{word}} {{list}} {{text}}', 'C:\\x\\ready ["x",2] a && b'],
  ['{{ n == 5 }}', true],
  ["${{ contains(list, 'y') }}", false],
  ['a {{braces}}', 'a {{n}}'],
  [{ deep: ['{{list[1]}}'] }, { deep: [2] }],
])('%j renders as %j', (template, expected) => expect(render(template, context)).toEqual(expected));

test('what has no value stays as written, and only real placeholders are reported', () => {
  const left = [];
  const text = '{{absent}} ${{ a.b }} {{}{}} style={{ a: 1 }}';
  expect(render(text, context, (placeholder) => left.push(placeholder))).toBe(text);
  expect(left).toEqual(['{{absent}}', '${{ a.b }}']);
});
