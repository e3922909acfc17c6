export interface CompareRequest {
  /** A file, from the current folder. */
  sequence: string;
  base: string;
  /** A shell command that is run in each workspace first. */
  build?: string;
  inputs?: Record<string, unknown>;
  /** Globs of ignored files that each workspace gets. */
  copy?: string[];
  /** The applications get the user's home, in place of an empty one for each run. */
  realHome?: boolean;
  /** For each build and each run. */
  timeoutMs?: number;
  /** Masked, besides those that the sequence declares. */
  secrets?: string[];
  say(line: string): void;
}
