import { joinDate } from '@terminator-kit/accessibility';
import fc from 'fast-check';
import { splitDate } from './date-text.ts';

const US = ['month', 'day', 'year'];
const GERMAN = ['day', 'month', 'year'];
const CLOCK = ['hour', 'minute', 'period'];
const held = (text, kinds) => {
  const boxes = splitDate(text, kinds);
  return boxes && joinDate(boxes);
};

test.each([
  ['2027-03-09', GERMAN, '2027-03-09'],
  ['03042026', US, '2026-03-04'],
  ['3.4.2026', GERMAN, '2026-04-03'],
  [' 2:05 pm ', CLOCK, '14:05'],
  ['12:00 AM', CLOCK, '00:00'],
  ['14:05:00', CLOCK, '14:05'],
  ['9:30', ['hour', 'minute', 'second'], '09:30:00'],
  ['2027-W05', ['week', 'year'], '2027-W05'],
  ['2027-03', ['month', 'year'], '2027-03'],
  ['12/31/2026, 11:59 PM', [...US, ...CLOCK], '2026-12-31T23:59'],
  ['', US, ''],
])('%j in %j is %j', (text, kinds, iso) => expect(held(text, kinds)).toBe(iso));

test.each([
  ['2027-02-29', US],
  ['31/12/2026', US],
  ['3/4/26', US],
  ['2027-03', US],
  ['2027-03-09T10:00', US],
  ['tomorrow', US],
  ['24:00', CLOCK],
  ['13:00 PM', CLOCK],
  ['14:05:30', CLOCK],
])('%j does not fit %j', (text, kinds) => expect(held(text, kinds)).toBeUndefined());

test('any moment comes back as it went in, whatever the order of the boxes and the clock', () => {
  const all = [...US, 'hour', 'minute', 'second', 'millisecond'];
  const moments = fc.date({ min: new Date('1000-01-01'), max: new Date('9999-12-31'), noInvalidDate: true });
  const orders = fc.shuffledSubarray(all, { minLength: all.length });
  fc.assert(
    fc.property(moments, orders, fc.boolean(), (moment, kinds, twelve) => {
      const iso = moment.toISOString().slice(0, -1);
      expect(held(iso, twelve ? [...kinds, 'period'] : kinds)).toBe(iso);
    }),
    { seed: 21 },
  );
});
