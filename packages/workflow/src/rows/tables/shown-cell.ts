import { format, getFormatInfo, parseNumber } from 'numfmt';

/** Each spreadsheet shows these in its own country's order, which the file does not record. */
const REGIONAL_FORMATS = new Map([
  ['m/d/yy', 'yyyy-mm-dd'],
  ['m/d/yy h:mm', 'yyyy-mm-dd hh:mm'],
]);
const DAYS_FROM_1900_TO_1904 = 1462;
const DIGITS_KEPT = 15;

export interface ShownCell {
  text: string;
  /** What the text amounts to without its currency sign, separators or percent sign. */
  number?: number;
  isRegional?: boolean;
  problem?: string;
}

export function shownNumber(value: number, pattern: string | undefined, epoch = 1900): ShownCell {
  const plain = Number(value.toPrecision(DIGITS_KEPT));
  if (Math.abs(value) >= 10 ** DIGITS_KEPT)
    return {
      text: String(plain),
      problem: 'has more digits than a spreadsheet keeps. Format it as text, and type it again',
    };
  // Without a format, what is shown depends on the column's width.
  if (pattern === undefined || pattern === '@' || /^general$/i.test(pattern))
    return { text: String(plain), number: plain };
  try {
    const { type, isDate } = getFormatInfo(pattern);
    const shift = epoch === 1904 && (type === 'date' || type === 'datetime') ? DAYS_FROM_1900_TO_1904 : 0;
    const regional = REGIONAL_FORMATS.get(pattern);
    const text = format(regional ?? pattern, value + shift, { nbsp: false, dateErrorThrows: true }).trim();
    if (isDate) return { text, isRegional: regional !== undefined };
    // An accountant's dash is a zero.
    const number = value === 0 ? 0 : parseNumber(text)?.value;
    return { text, number };
  } catch {
    return { text: String(plain), problem: `cannot be shown in its format, ${pattern}. Choose another` };
  }
}
