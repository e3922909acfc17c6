/** A row as its file's format gives it, before it is checked. */
export interface ParsedRow {
  line: number;
  inputs: Record<string, unknown>;
  /** As the file shows them, by column. */
  cells: string[];
}

export interface ParsedRows {
  /** `name` is the input that a column fills. */
  columns: { header: string; name: string }[];
  headerLine: number;
  rows: ParsedRow[];
  delimiter?: string;
  sheet?: string;
}

export type Report = (line: number, message: string) => void;
