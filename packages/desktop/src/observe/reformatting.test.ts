import { isReformatting } from './reformatting.ts';

test.each([
  ['7', '7.00'],
  ['1234.5', '$1,234.50'],
  ['1234.5', '1.234,50 €'],
  ['-5', '-5 kg'],
  ['5551234567', '(555) 123-4567'],
  ['14032031', '14.03.2031'],
  ['de89 3704', 'DE893704'],
  [' Ann  Lee', 'Ann Lee'],
])('%j may be shown as %j', (given, shown) => expect(isReformatting(given, shown)).toBe(true));

test.each([
  ['1045', '10450'],
  ['25', '25100'],
  ['1.5', '15'],
  ['1045', '10.45'],
  ['2.555', '2.56'],
  ['-5', '5'],
  ['5', '-5'],
  ['5', '(5)'],
  ['5', '5k'],
  ['007', '7'],
  ['+4915112345678', '4915112345678'],
  ['12E3', '12000'],
  ['Ann Lee', 'AnnLee'],
  ["O'Neil", 'ONeil'],
  ['', '0'],
])('%j is lost in %j', (given, shown) => expect(isReformatting(given, shown)).toBe(false));
