import { fillSelector, matchAll, parseSelector } from './index.ts';

const node = (name, drawn, ...children) => ({ role: 'Text', name, drawn, visible: true, children });
const window = node(
  'Save',
  'window',
  node("Don't Save", 'phrase', node('Save', 'words')),
  node('|SAVE…', 'phrase'),
  node('-5', 'phrase'),
  node('.5', 'phrase'),
  node('Save', undefined),
);
const found = (selector) => matchAll(parseSelector(selector), [window]).map(({ name }) => name);

test('in quotes it is a whole phrase, and otherwise the fewest words', () => {
  expect(['ocr:"Save"', 'ocr:save', 'ocr:"5"'].map(found)).toEqual([['|SAVE…'], ['Save', '|SAVE…'], []]);
});

test.each(['!ocr:Save', 'role:Window && !(has:ocr:Save)'])('%s would match on a miss', (selector) => {
  expect(() => parseSelector(selector)).toThrow('cannot be negated');
});

test.each(['a" || ocr:"Save', 'a >> role:Button', 'a\\', '!(a), b && c'])(
  'the data %s stays one value',
  (data) => {
    for (const quote of ['', '"']) {
      const start = 4 + quote.length;
      const filled = fillSelector(`ocr:${quote}${data}${quote}`, [[start, start + data.length]]);
      expect(parseSelector(filled).links).toMatchObject([
        { expression: { prefix: 'ocr', value: { text: data } } },
      ]);
    }
  },
);
