/** A row as its file's format gives it, before it is checked. */
export interface ParsedRow {
  line: number;
  inputs: Record<string, unknown>;
}

export type Report = (line: number, message: string) => void;
