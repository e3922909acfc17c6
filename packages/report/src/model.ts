import type { KeptComparison } from './comparisons/comparison.ts';

/** `tolerated` is a failure that the run got past: by a repair, a retry, a fallback or by being told to go on. */
export type EntryStatus = 'passed' | 'failed' | 'tolerated' | 'skipped' | 'running' | 'repair';

/** Folded text, such as a log or a tree. */
export interface Excerpt {
  title: string;
  text: string;
  /** Its lines start with `+` and `-`. */
  isDiff?: boolean;
}

export interface Picture {
  caption: string;
  /** A PNG or JPEG, or the path of one. */
  source: Uint8Array | string;
}

/** A row of the timeline: a job, a step, a repair or a row of inputs. */
export interface Entry {
  name: string;
  note?: string;
  status: EntryStatus;
  /** From the start of the run. */
  startMs: number;
  durationMs: number;
  message?: string;
  excerpts?: Excerpt[];
  pictures?: Picture[];
  children?: Entry[];
  /** Among failed neighbours, this is the one that decided the outcome. */
  isCause?: boolean;
  /** A later attempt has taken its place. */
  isSuperseded?: boolean;
}

/** A run of either kind. Its text must be masked already. */
export interface Report {
  title: string;
  verdict: 'passed' | 'failed' | 'skipped' | 'cancelled' | 'unfinished';
  message: string;
  startedAt: Date;
  durationMs: number;
  facts: Record<string, string | undefined>;
  /** What a reader must know before trusting the verdict. */
  caveats?: string[];
  comparisons?: KeptComparison[];
  entries: Entry[];
  excerpts?: Excerpt[];
  pictures?: Picture[];
}

/** The entries, with no failure left in a run that passed or under an entry that did not fail. */
export function settledEntries({ entries, verdict }: Report): Entry[] {
  const settle = (entry: Entry, forgiven: boolean): Entry => {
    const status = entry.status === 'failed' && (forgiven || entry.isSuperseded) ? 'tolerated' : entry.status;
    const forgives = forgiven || (status !== 'failed' && status !== 'running');
    return { ...entry, status, children: entry.children?.map((child) => settle(child, forgives)) };
  };
  return entries.map((entry) => settle(entry, verdict === 'passed'));
}

/** The way from the top down to the entry that best explains that status. Empty if none has it. */
export function pathTo(status: EntryStatus, entries: Entry[] = []): Entry[] {
  const candidates = entries.filter((entry) => entry.status === status);
  const chosen = candidates.find((entry) => entry.isCause) ?? candidates[0];
  return chosen ? [chosen, ...pathTo(status, chosen.children)] : [];
}
