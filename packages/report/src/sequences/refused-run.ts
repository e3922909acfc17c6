import { readSlice } from '@terminator-kit/core';
import { type ReportFiles, writeReport } from '../write-report.ts';

/** With a word missing from the command line, such a flag may be followed by the sequence itself. */
function holdsReport(path: unknown): path is string {
  try {
    return /^<(\?xml|!doctype html)/.test(readSlice(String(path), 20, 0).bytes.toString());
  } catch {
    return false;
  }
}

/** Replaces an earlier run's reports when the command line was refused, and so was not read to its end. */
export function reportRefusedRun(named: Record<keyof ReportFiles, unknown>): void {
  const [html, junit] = [named.html, named.junit].map((path) => (holdsReport(path) ? path : undefined));
  const run = { title: 'terminator mcp run', startedAt: new Date(), durationMs: 0, facts: {}, entries: [] };
  // The parser's own message may quote the inputs.
  const message = 'The command line was refused, so nothing ran.';
  writeReport({ ...run, verdict: 'failed', message }, { html, junit });
}
