export type DatePart =
  'year' | 'month' | 'week' | 'day' | 'hour' | 'minute' | 'second' | 'millisecond' | 'period';

/** One box of a date or time field. A `period` holds 1 for AM and 2 for PM, and an empty box nothing. */
export interface DateBox {
  kind: DatePart;
  value?: number;
}

export function digitsOf({ kind, value = 0 }: DateBox): string {
  return String(value).padStart(kind === 'year' ? 4 : kind === 'millisecond' ? 3 : 2, '0');
}

/** What the boxes say, in HTML's form of ISO 8601. Empty while any of them is. */
export function joinDate(boxes: readonly DateBox[]): string {
  if (boxes.some(({ value }) => value === undefined)) return '';
  const period = boxes.find(({ kind }) => kind === 'period')?.value;
  const part = (before: string, kind: DatePart): string => {
    const value = boxes.find((box) => box.kind === kind)?.value;
    if (value === undefined) return '';
    return (
      before + digitsOf({ kind, value: kind === 'hour' && period ? (value % 12) + 12 * (period - 1) : value })
    );
  };
  const date = part('', 'year') + part('-', 'month') + part('-W', 'week') + part('-', 'day');
  const time = part('', 'hour') + part(':', 'minute') + part(':', 'second') + part('.', 'millisecond');
  return [date, time].filter(Boolean).join('T');
}
