import { type DateBox, type DatePart, digitsOf } from '@terminator-kit/accessibility';

const ISO =
  /^(?:(?<year>\d{4})-(?:W(?<week>\d\d)|(?<month>\d\d)(?:-(?<day>\d\d))?))?(?:(?:^|[T ])(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:\.(?<millisecond>\d{3}))?)?)?$/;
const HIGHEST = {
  year: 9999,
  month: 12,
  week: 53,
  day: 31,
  hour: 23,
  minute: 59,
  second: 59,
  millisecond: 999,
};

type Values = Partial<Record<DatePart, number>>;

/**
 * What each of a field's boxes must hold for `text`, which is ISO 8601 or else follows the boxes from left to
 * right. Undefined if it is neither, does not exist, or says more or less than the boxes do.
 */
export function splitDate(text: string, kinds: readonly DatePart[]): DateBox[] | undefined {
  const typed = text.trim();
  if (typed === '') return kinds.map((kind) => ({ kind }));
  const values = asIso(typed) ?? asShown(typed, kinds);
  if (!values || !exists(values)) return undefined;
  const { hour = 0, second = 0, millisecond = 0 } = values;
  if (
    Object.entries(values).some(([kind, value]) => !kinds.includes(kind as DatePart) && !isSpare(kind, value))
  )
    return undefined;
  const twelve = kinds.includes('period') &&
    'hour' in values && { hour: hour % 12 || 12, period: hour < 12 ? 1 : 2 };
  const all: Values = { ...values, second, millisecond, ...twelve };
  return kinds.every((kind) => kind in all) ? kinds.map((kind) => ({ kind, value: all[kind] })) : undefined;
}

function isSpare(kind: string, value: number): boolean {
  return kind.endsWith('second') && value === 0;
}

function asIso(text: string): Values | undefined {
  const groups: Record<string, string | undefined> | undefined = ISO.exec(text)?.groups;
  return (
    groups &&
    Object.fromEntries(
      Object.entries(groups).flatMap(([kind, digits]) => (digits ? [[kind, Number(digits)]] : [])),
    )
  );
}

function asShown(text: string, kinds: readonly DatePart[]): Values | undefined {
  const [, numbers = '', half] = /^([\d\s/.:,-]{1,40})(?:([ap])\.?(?:m\.?)?)?$/i.exec(text) ?? [];
  const numeric = kinds.filter((kind) => kind !== 'period');
  const widths = numeric.map((kind) => digitsOf({ kind }).length);
  const runTogether = new RegExp(`^${widths.map((width) => `(\\d{${width}})`).join('\\D*')}\\D*$`);
  const groups = runTogether.exec(numbers)?.slice(1) ?? numbers.match(/\d+/g) ?? [];
  if (groups.length !== numeric.length) return undefined;
  // Nobody can say which century "27" is in.
  if (numeric.includes('year') && groups[numeric.indexOf('year')]?.length !== 4) return undefined;
  const values: Values = Object.fromEntries(numeric.map((kind, at) => [kind, Number(groups[at])]));
  if (!half) return values;
  if (!values.hour || values.hour > 12) return undefined;
  return { ...values, hour: (values.hour % 12) + (/p/i.test(half) ? 12 : 0) };
}

function exists(values: Values): boolean {
  const { year = 1, month = 1, week = 1, day = 1 } = values;
  const inRange = Object.entries(HIGHEST).every(([kind, most]) => (values[kind as DatePart] ?? 0) <= most);
  return (
    inRange &&
    Math.min(year, month, week, day) > 0 &&
    new Date(Date.UTC(year, month - 1, day)).getUTCDate() === day
  );
}
