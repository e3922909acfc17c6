import { describeError, type ToolImage } from '@terminator-kit/core';
import type { Entry, Report } from '../model.ts';
import { outcomeOfRun, type RunRecord } from '@terminator-kit/workflow';
import { basename } from 'node:path';
import { type Locate, sequenceEntries } from './sequence-entries.ts';
import { checkReportFiles, type ReportFiles, writeReport } from '../write-report.ts';

/** With `--each`, the steps of this many rows of each outcome are kept. Later rows get one line. */
const DETAILED_ROWS = 50;
const VERDICTS = { success: 'passed', skipped: 'skipped', failure: 'failed', exception: 'failed' } as const;

interface SequenceReportOptions extends ReportFiles {
  rowsFile?: string;
  /** The sequence runs on another machine. */
  isElsewhere: boolean;
}

type Ending = Pick<Report, 'verdict' | 'message'> & Partial<Report>;

/** Keeps a sequence's report files up to date, so that they never speak of an earlier run. */
export class SequenceReport {
  /** The file's name, until the sequence's own is known. */
  title: string;
  readonly #options: SequenceReportOptions;
  readonly #locate: Locate;
  #startedAt = new Date();
  #rows: Entry[] = [];
  #rowCounts = { passed: 0, skipped: 0, failed: 0 };

  constructor(input: string, options: SequenceReportOptions) {
    this.#options = options;
    // The paths that another machine gives are not ours to read.
    this.#locate = (path) => (options.isElsewhere ? undefined : path);
    checkReportFiles(options, [input, options.rowsFile]);
    // The query of a URL may hold a token.
    this.title = basename(input.replace(/(?<=^https?:.*)[?#].*/i, ''));
  }

  begin(): void {
    this.#startedAt = new Date();
    this.#rows = [];
    this.#rowCounts = { passed: 0, skipped: 0, failed: 0 };
    this.#write({ verdict: 'unfinished', message: 'The run is still going, or was killed.' });
  }

  fail(error: unknown): void {
    const message = describeError(error);
    const entry: Entry = {
      name: 'The sequence',
      status: 'failed',
      startMs: this.#elapsedMs,
      durationMs: 0,
      message,
    };
    this.#write({ verdict: 'failed', message, entries: [...this.#rows, { ...entry, isCause: true }] });
  }

  finish(record: RunRecord, images: ToolImage[]): void {
    const { verdict, message } = outcomeOfRun(record);
    this.#write({
      verdict: record.status === 'cancelled' ? 'cancelled' : VERDICTS[verdict],
      message,
      durationMs: record.total_duration_ms,
      entries: sequenceEntries(record, 0, this.#locate),
      excerpts: record.warnings && [{ title: 'Warnings', text: record.warnings.join('\n') }],
      pictures: images.map(({ data }, at) => ({
        caption: record.screenshots?.[at]?.annotation ?? 'Taken during the run',
        source: data,
      })),
    });
  }

  addRow(number: number, record: RunRecord): void {
    const { verdict, message } = outcomeOfRun(record);
    const status = VERDICTS[verdict];
    const durationMs = record.total_duration_ms;
    const startMs = this.#elapsedMs - durationMs;
    const detailed = ++this.#rowCounts[status] <= DETAILED_ROWS;
    const details = detailed ? { children: sequenceEntries(record, startMs, this.#locate) } : { message };
    this.#rows.push({ name: `Row ${number}`, note: message, status, startMs, durationMs, ...details });
  }

  finishRows(complete: boolean, message: string): void {
    this.#write({ verdict: complete ? 'passed' : 'failed', message, entries: this.#rows });
  }

  get #elapsedMs(): number {
    return Date.now() - this.#startedAt.getTime();
  }

  #write(ending: Ending): void {
    const { html, junit, rowsFile } = this.#options;
    const report = {
      title: this.title,
      startedAt: this.#startedAt,
      durationMs: this.#elapsedMs,
      entries: [],
    };
    writeReport({ ...report, facts: { Rows: rowsFile }, ...ending }, { html, junit });
  }
}
