/** A stretch of a string argument that a placeholder filled. It is data, and must never be read as syntax. */
export type DataSpan = readonly [start: number, end: number, value?: unknown];

export interface DataPiece {
  text: string;
  /** What the text was made from, which need not be a string. */
  value: unknown;
  index: number;
  /** Its place in the outline: the text in which every piece is one character. */
  at: number;
}

/** Keeps what the author wrote, and puts something else in the place of each piece of data. */
export function replaceData(
  text: string,
  data: readonly DataSpan[],
  replace: (piece: DataPiece) => string,
): string {
  let [result, from, at] = ['', 0, 0];
  for (const [index, [start, end, value]] of data.entries()) {
    at += start - from;
    result += text.slice(from, start) + replace({ text: text.slice(start, end), value, index, at: at++ });
    from = end;
  }
  return result + text.slice(from);
}
