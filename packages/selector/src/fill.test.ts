import fc from 'fast-check';
import { fillSelector } from './fill.ts';
import { parseSelector } from './parse.ts';

function filled(template, value) {
  const [before, after] = template.split('@');
  return fillSelector(before + value + after, [[before.length, before.length + value.length]]);
}
const links = (selector) => JSON.stringify(parseSelector(selector).links);
const unit = fc.constantFrom(
  ...'"\\(),|&>!#:=/.{}u1 \né',
  '>>',
  '||',
  'name:',
  'window',
  'u{41}',
  'contains:',
  'nth:',
);
const awkward = fc.string({ unit, minLength: 1 }).filter((text) => text !== '' && text === text.trim());

test.each([
  'name:@',
  'name:"@"',
  'name:"C:\\\\@" >> role:Edit',
  'role:Button && !name:Row @ end',
  '(name:@ || name:"other") && role:Edit',
  'name:a || name:"@"',
  'Button|@',
  'role:Button|name:@ >> nth:0',
  'window:@ >> text:x',
  'text:@',
  'name:Export (@)',
  'name:Smith, @',
  'name:R&@',
  'attr:Value=@',
  'rightof:(name:@) && role:Edit',
  'process:@ >> id:a',
  'nativeid:a_@',
])('any text is one literal value in %s', (template) =>
  fc.assert(
    fc.property(awkward, (value) => {
      const plain = links(template.replace('@', 'PLAIN'));
      expect(links(filled(template, value))).toBe(
        plain.replace('PLAIN', () => JSON.stringify(value).slice(1, -1)),
      );
    }),
    { seed: 1, numRuns: 200 },
  ),
);

test.each([
  ['name:"@"', '5" \\ disk', String.raw`name:"5\" \\ disk"`],
  ['name:"C:\\@"', 'new', String.raw`name:"C:\\new"`],
  ['name:@', 'AT&T at 10:30!', 'name:AT&T at 10:30!'],
  ['nth:@', '-1', 'nth:-1'],
  ['pos:@', '40,90', 'pos:40,90'],
  ['name:Total @', '', 'name:Total '],
])('%s with %s is written %s', (template, value, expected) => expect(filled(template, value)).toBe(expected));

test.each(['Button|@', 'window:@ >> name:OK', 'role:Edit && name:@'])(
  'a blank value cannot widen %s',
  (template) => expect(() => filled(template, ' ')).toThrow('left a value empty'),
);
