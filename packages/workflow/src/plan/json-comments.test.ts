import { blankComments } from './json-comments.ts';

test.each([
  ['// a\r\n{"b": /* c\nd */ 1}', '    \r\n{"b":     \n     1}'],
  ['{"a": "\\"// b"} // c', '{"a": "\\"// b"}     '],
  ['{"a": "see\n  https://b"} // c', '{"a": "see\n  https://b"}     '],
  ['{"a": 1} /* b', '{"a": 1}     '],
])('only the comments of %j are blanked, and nothing moves', (text, expected) => {
  expect(blankComments(text)).toBe(expected);
});
