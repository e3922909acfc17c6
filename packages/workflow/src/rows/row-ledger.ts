import { AutomationError, replaceFile, systemCode } from '@terminator-kit/core';
import { type Lock, tryLock } from '@terminator-kit/process';
import { randomBytes } from 'node:crypto';
import { accessSync, appendFileSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import { type Entry, isUndecided, LEDGER_VERSION, readEntries, type RowResult } from './ledger-entries.ts';
import { claimVersion1 } from './ledger-version-1.ts';
import { keysOf, type RowKey } from './row-keys.ts';
import { maskerFor, type Row, type RowTable, splitSecrets } from './row.ts';
import { SharedInputs } from './shared-inputs.ts';

interface Opened {
  path: string;
  table: RowTable;
  entries: Map<string, Entry>;
  keys: Map<Row, RowKey>;
  salt: string;
  shared: SharedInputs;
  lock: Lock;
}

/**
 * The results file, in JSON Lines. A row is noted as interrupted before it starts and again when it ends,
 * and the later line counts, so a kill at any moment leaves the truth. Closing leaves a line per row, in order.
 */
export class RowLedger {
  readonly #opened: Opened;

  private constructor(opened: Opened) {
    this.#opened = opened;
  }

  static async open(
    path: string,
    table: RowTable,
    { sameOrder }: { sameOrder?: boolean } = {},
  ): Promise<RowLedger> {
    const lock = lockFile(path);
    try {
      const entries = readEntries(path);
      const salt =
        [...entries.values()].find((entry) => entry.salt)?.salt ?? randomBytes(16).toString('base64url');
      const keys = await keysOf(table, salt);
      const shared = new SharedInputs(table);
      const ledger = new RowLedger({ path, table, entries, keys, salt, shared, lock });
      for (const [row, old] of claimVersion1({ path, rowsFile: table.file, entries, keys, sameOrder }))
        ledger.#set(row, old);
      for (const [row, { key }] of keys) {
        const entry = entries.get(key);
        if (!entry) continue;
        entry.row = row.number;
        // Other inputs may be just what a failed row needs.
        if (entry.status !== 'failed' && entry.status !== 'not_run') shared.refuseOthers(row, entry, path);
      }
      refuseChangedRows(path, entries, new Set([...keys.values()].map(({ key }) => key)));
      ledger.#compact();
      return ledger;
    } catch (error) {
      lock.release();
      throw error;
    }
  }

  get path(): string {
    return this.#opened.path;
  }

  get table(): RowTable {
    return this.#opened.table;
  }

  /** Of the inputs that the rows share. */
  get sharedDigest(): string {
    return this.#opened.shared.digest;
  }

  keyOf(row: Row): RowKey {
    return this.#opened.keys.get(row) as RowKey;
  }

  resultOf(row: Row): Entry | undefined {
    return this.#opened.entries.get(this.keyOf(row).key);
  }

  record(row: Row, result: RowResult): void {
    appendFileSync(this.path, `${JSON.stringify(this.#set(row, result))}\n`, { flush: true });
  }

  async close(): Promise<void> {
    try {
      this.#compact();
    } finally {
      this.#opened.lock.release();
    }
  }

  #set(row: Row, { status, message, output, duration_ms, had_errors, failure, fleet }: RowResult): Entry {
    const { table, entries, salt, shared } = this.#opened;
    const { key, isSalted } = this.keyOf(row);
    const mask = maskerFor(row, table.rules);
    const entry = {
      version: LEDGER_VERSION,
      row: row.number,
      key,
      status,
      message,
      inputs: mask(splitSecrets(row.inputs, table.rules.plan.variables).plain),
      output,
      duration_ms,
      had_errors,
      failure,
      fleet,
      shared: shared.of(row),
      sheet: table.sheet,
      salt: isSalted ? salt : undefined,
      interruption: isUndecided(status) ? randomBytes(4).toString('hex') : undefined,
    };
    entries.set(key, entry);
    return entry;
  }

  #compact(): void {
    const inOrder = [...this.#opened.entries.values()].sort((a, b) => a.row - b.row);
    replaceFile(this.path, inOrder.map((entry) => `${JSON.stringify(entry)}\n`).join(''), 0o600);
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

/** An entered row that was then edited would look new, and be entered again. */
function refuseChangedRows(path: string, entries: Map<string, Entry>, keys: Set<string>): void {
  const gone = [...entries.values()].filter(({ key }) => !keys.has(key));
  for (const { key, status } of gone) if (status !== 'success' && !isUndecided(status)) entries.delete(key);
  const entered = gone.find(({ key }) => entries.has(key));
  if (!entered || [...keys].every((key) => entries.has(key))) return;
  throw new AutomationError('Conflict', `Row ${entered.row} has been run, and was changed or removed since`, {
    hint: `Put it back, or delete its line from ${path}. For a new batch, name a new file with --results.`,
  });
}
