const SEPARATORS = /[\s()/-]/g;
const CODE_DIGITS = 7;
/** A number, with a currency or unit around it. */
const AMOUNT =
  /^([-\u2212]?)\p{Sc}?\s?([-\u2212]?)(\d(?:[\d.,'’\s]*\d)?)(?:\s?[\p{Sc}%°]|\s\p{L}{1,8}|px|pt|cm|mm)?$/u;

/** A number as a person would write one. A leading zero or plus, an exponent or 16 digits make it a code. */
export function isPlainNumber(text: string): boolean {
  return /^-?((?!0\d)\d+\.?\d*|\.\d+)$/.test(text) && text.replace(/\D/g, '').length < 16;
}

/** Whether a field shows what it was given, only in a form of its own. Nothing that it drops may carry meaning. */
export function isReformatting(given: string, shown: string): boolean {
  const [wanted, held] = [given.trim().toLowerCase(), shown.trim().toLowerCase()];
  if (wanted.replace(/\s+/g, ' ') === held.replace(/\s+/g, ' ')) return true;
  if (isPlainNumber(wanted) && amountIn(held) === Number(wanted)) return true;
  // Accountants write a negative amount in brackets.
  if (/^\([^()]*\)$/.test(held)) return false;
  if (!/\d/.test(wanted) || wanted.startsWith('-') !== held.startsWith('-')) return false;
  // Two dots or more are a mask's, where one would be a decimal point.
  const plain = (text: string): string =>
    (text.split('.').length > 2 && !wanted.includes('.') ? text.replaceAll('.', '') : text).replace(
      SEPARATORS,
      '',
    );
  return plain(wanted) === plain(held) && (isCode(wanted) || keepsGroupsApart(wanted, held));
}

/** A postcode, or a telephone or account number, whose gaps are only for the eye. */
function isCode(text: string): boolean {
  return /\p{L}/u.test(text) || text.replace(/\D/g, '').length >= CODE_DIGITS || /^\d{1,3} \d{3}$/.test(text);
}

/** `1/2` and `10-20` are not `12` and `1020`. */
function keepsGroupsApart(wanted: string, held: string): boolean {
  const gapsIn = (text: string): number[] =>
    [...text.matchAll(/(?<=\d)\D+(?=\d)/g)].map(
      ({ index }) => text.slice(0, index).replace(/\D/g, '').length,
    );
  const kept = new Set(gapsIn(held));
  return gapsIn(wanted).every((gap) => kept.has(gap));
}

function amountIn(text: string): number | undefined {
  const [, before, after, written] = AMOUNT.exec(text) ?? [];
  if (written === undefined) return undefined;
  const digits = written.replace(/['’\s]/g, '');
  // A comma groups thousands before three digits, and is the decimal mark otherwise.
  const english = /^\d+(,\d{3})*(\.\d*)?$/.test(digits);
  const number = Number(english ? digits.replaceAll(',', '') : digits.replaceAll('.', '').replace(',', '.'));
  return before || after ? -number : number;
}
