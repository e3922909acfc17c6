import { diffArrays } from 'diff';

/** The search takes time by the square of this. Lists that differ in more places are paired in order. */
const MOST_EDITS = 2000;

/** An item of each list, or of only one. */
export type Pair<T> = [left: T | undefined, right: T | undefined];

/** Pairs two lists in order by the first key. What that leaves between its pairs is paired by the next. */
export function align<T>(left: T[], right: T[], [keyOf, ...looser]: ((item: T) => string)[]): Pair<T>[] {
  if (!keyOf || left.length === 0 || right.length === 0)
    return [
      ...left.map((one): Pair<T> => [one, undefined]),
      ...right.map((one): Pair<T> => [undefined, one]),
    ];
  const runs = diffArrays(left.map(keyOf), right.map(keyOf), { maxEditLength: MOST_EDITS });
  if (!runs)
    return Array.from({ length: Math.max(left.length, right.length) }, (_, at) => [left[at], right[at]]);

  const stretches: Pair<T>[][] = [];
  let [leftAt, rightAt, leftPaired, rightPaired] = [0, 0, 0, 0];
  const closeGap = (): void =>
    void stretches.push(align(left.slice(leftPaired, leftAt), right.slice(rightPaired, rightAt), looser));
  for (const { added, removed, count } of runs) {
    if (!added && !removed) {
      closeGap();
      stretches.push(Array.from({ length: count }, (_, at) => [left[leftAt + at], right[rightAt + at]]));
      [leftPaired, rightPaired] = [leftAt + count, rightAt + count];
    }
    if (!added) leftAt += count;
    if (!removed) rightAt += count;
  }
  closeGap();
  return stretches.flat();
}
