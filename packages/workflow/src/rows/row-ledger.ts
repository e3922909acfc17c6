import { AutomationError, isRecord, readTextFile, replaceFile, systemCode } from '@terminator-kit/core';
import { type Lock, tryLock } from '@terminator-kit/process';
import { accessSync, appendFileSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Failure } from '../run/records.ts';
import type { Row } from './read-rows.ts';

const LEDGER_VERSION = 1;
const MAX_LEDGER_BYTES = 500 * 1024 * 1024;

export type RowStatus = 'success' | 'skipped' | 'failed' | 'interrupted' | 'not_run';

export interface RowResult {
  status: RowStatus;
  message?: string;
  inputs?: Record<string, unknown>;
  output?: unknown;
  duration_ms?: number;
  /** Some step failed, and the row went on. */
  had_errors?: boolean;
  failure?: Pick<Failure, 'step' | 'file' | 'line' | 'screenshot_path'>;
  /** For a row that was given to a fleet: its run, how far that is known to have got, and where. */
  fleet?: { run: string; stage: 'sending' | 'sent' | 'ended'; worker?: string; log?: string };
}

interface Entry extends RowResult {
  version: number;
  row: number;
  key: string;
}

/**
 * The results file, in JSON Lines. A row is noted as interrupted before it starts and again when it ends,
 * and the later line counts, so a kill at any moment leaves the truth. Closing leaves a line per row, in order.
 */
export class RowLedger {
  readonly #path: string;
  readonly #entries: Map<string, Entry>;
  readonly #lock: Lock;

  private constructor(path: string, entries: Map<string, Entry>, lock: Lock) {
    this.#path = path;
    this.#entries = entries;
    this.#lock = lock;
  }

  static async open(path: string, rows: Row[]): Promise<RowLedger> {
    const lock = lockFile(path);
    try {
      const entries = readEntries(path);
      refuseChangedRows(path, entries, rows);
      for (const { key, number } of rows) Object.assign(entries.get(key) ?? {}, { row: number });
      const ledger = new RowLedger(path, entries, lock);
      ledger.#compact();
      return ledger;
    } catch (error) {
      lock.release();
      throw error;
    }
  }

  resultOf({ key }: Row): RowResult | undefined {
    return this.#entries.get(key);
  }

  record({ number, key }: Row, result: RowResult): void {
    const entry = { version: LEDGER_VERSION, row: number, key, ...result };
    this.#entries.set(key, entry);
    appendFileSync(this.#path, `${JSON.stringify(entry)}\n`, { flush: true });
  }

  async close(): Promise<void> {
    try {
      this.#compact();
    } finally {
      this.#lock.release();
    }
  }

  #compact(): void {
    const inOrder = [...this.#entries.values()].sort((a, b) => a.row - b.row);
    replaceFile(this.#path, inOrder.map((entry) => `${JSON.stringify(entry)}\n`).join(''), 0o600);
  }
}

function lockFile(path: string): Lock {
  let lock: Lock | undefined;
  try {
    // Taking a lock would make the folders above it.
    accessSync(dirname(path), constants.W_OK);
    lock = tryLock(`${path}.lock`);
  } catch (error) {
    if (error instanceof AutomationError) throw error;
    throw new AutomationError('InvalidArgument', `Cannot write ${path} (${systemCode(error)})`, {
      hint: 'Choose another place with --results.',
    });
  }
  if (!lock) throw new AutomationError('Conflict', `Another run is writing ${path}`);
  return lock;
}

function readEntries(path: string): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  const lines = existsSync(path) ? readTextFile(path, MAX_LEDGER_BYTES, { mayBeCut: true }).split('\n') : [];
  for (const [index, line] of lines.entries()) {
    if (line.trim() === '') continue;
    let entry: unknown;
    try {
      entry = JSON.parse(line);
    } catch {
      // A kill can cut the last line short.
      if (index === lines.length - 1 && (index > 0 || line.startsWith('{"version"'))) continue;
    }
    if (!isRecord(entry) || entry.version !== LEDGER_VERSION || typeof entry.key !== 'string') {
      throw new AutomationError(
        'InvalidFile',
        `${path}:${index + 1}: this is not a result that this release wrote`,
        {
          hint: 'Repair the line, or choose another file with --results.',
        },
      );
    }
    entries.set(entry.key, entry as unknown as Entry);
  }
  return entries;
}

/** An entered row that was then edited would look new, and be entered again. */
function refuseChangedRows(path: string, entries: Map<string, Entry>, rows: Row[]): void {
  const keys = new Set(rows.map(({ key }) => key));
  const gone = [...entries.values()].filter(({ key }) => !keys.has(key));
  for (const { key, status } of gone)
    if (status !== 'success' && status !== 'interrupted') entries.delete(key);
  const entered = gone.find(({ key }) => entries.has(key));
  if (!entered || rows.every(({ key }) => entries.has(key))) return;
  throw new AutomationError('Conflict', `Row ${entered.row} has been run, and was changed or removed since`, {
    hint: `Put it back, or delete its line from ${path}. For a new batch, name a new file with --results.`,
  });
}
