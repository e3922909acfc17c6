/** A longer record is passed over. One that holds a picture comes to a few megabytes. */
const MAX_LINE_BYTES = 32 * 1024 * 1024;
const NEWLINE = 0x0a;

export interface LineReader {
  write(chunk: Buffer): void;
  end(): void;
}

/** Splits at line feeds alone, since JSON may hold Unicode's other line breaks as they are. */
export function lineReader(take: (line: string) => void): LineReader {
  let pieces: Buffer[] = [];
  let length = 0;
  const add = (piece: Buffer): void => {
    length += piece.length;
    // The chunk's memory may be used again.
    if (length <= MAX_LINE_BYTES) pieces.push(Buffer.from(piece));
  };
  const flush = (): void => {
    const line = length > MAX_LINE_BYTES ? `[a line of ${length} bytes]` : Buffer.concat(pieces).toString();
    [pieces, length] = [[], 0];
    take(line.replace(/\r$/, ''));
  };
  return {
    write(chunk) {
      let start = 0;
      for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
        add(chunk.subarray(start, end));
        flush();
      }
      if (start < chunk.length) add(chunk.subarray(start));
    },
    end() {
      if (length > 0) flush();
    },
  };
}
