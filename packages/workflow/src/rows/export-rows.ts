import { AutomationError, replaceFile, shorten, systemCode } from '@terminator-kit/core';
import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { asText } from '../language/values.ts';
import type { RowLedger } from './row-ledger.ts';
import { maskerFor, type RowTable, splitSecrets } from './row.ts';

const RESULT_COLUMNS = ['status', 'message', 'output'];
/** Excel calls a workbook damaged if a cell has over 32,767 characters. */
const MAX_CELL_LENGTH = 32_000;
const MAX_COLUMN_WIDTH = 50;

/** Finds out before the first row what would stop the export after the last. */
export function checkExport(path: string, { file, rules }: RowTable, resultsFile: string): void {
  const refuse = (cause: string): AutomationError =>
    new AutomationError('InvalidArgument', `Cannot export to ${path}: ${cause}`);
  if (!/\.(?:csv|xlsx)$/i.test(path)) throw refuse('the name must end in .csv or .xlsx');
  try {
    accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw refuse(`it cannot be written (${systemCode(error)})`);
  }
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw refuse('it is a folder');
  const own = {
    'the file of rows': file,
    'the results file': resultsFile,
    'the sequence': rules.source?.file,
  };
  for (const [what, other] of Object.entries(own))
    if (other !== undefined && identityOf(other) === identityOf(path)) throw refuse(`it is ${what}`);
}

/** The same under every name of a file. */
function identityOf(path: string): string {
  const found = statSync(path, { throwIfNoEntry: false, bigint: true });
  if (found) return found.ino === 0n ? realpathSync.native(path) : `${found.dev}:${found.ino}`;
  return existsSync(dirname(path)) ? join(realpathSync.native(dirname(path)), basename(path)) : path;
}

/** Writes the table with each row's result beside it. Every cell is text. */
export async function exportRows(path: string, ledger: RowLedger): Promise<void> {
  const { columns, rows, rules, delimiter = ',', sheet = 'Results' } = ledger.table;
  const headers = columns.map(({ header }) => header);
  const unlikeHeaders = (name: string): string =>
    headers.some((header) => header.toLowerCase() === name) ? unlikeHeaders(`run ${name}`) : name;
  const lines = rows.map((row) => {
    const { status = 'not_run', message = '', output } = ledger.resultOf(row) ?? {};
    const { secret } = splitSecrets(row.inputs, rules.plan.variables);
    const cells = columns.map(({ name }, column) => {
      const cell = row.cells[column] ?? '';
      return cell !== '' && Object.hasOwn(secret, name) ? '***' : cell;
    });
    return [...maskerFor(row, rules)(cells), status, message, output == null ? '' : asText(output)];
  });
  const table = [[...headers, ...RESULT_COLUMNS.map(unlikeHeaders)], ...lines];
  replaceFile(path, /\.csv$/i.test(path) ? await asCsv(table, delimiter) : await asWorkbook(table, sheet));
}

async function asCsv(table: string[][], delimiter: string): Promise<string> {
  const { stringify } = await import('csv-stringify/sync');
  // Quotes do not stop a spreadsheet from reading a formula. A signed number is none.
  const inert = (cell: string): string =>
    /^\s*[=+\-@＝＋－＠]/.test(cell) && !/^[+-][\d.,]+$/.test(cell) ? `'${cell}` : cell;
  return stringify(
    table.map((cells) => cells.map(inert)),
    { bom: true, delimiter, record_delimiter: 'windows', quoted: true },
  );
}

async function asWorkbook(table: string[][], sheet: string): Promise<Buffer> {
  const { default: writeWorkbook } = await import('write-excel-file/node');
  // A workbook's reader takes _x0041_ for "A".
  const literal = (cell: string): string =>
    shorten(cell, MAX_CELL_LENGTH).replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_');
  const cells = table.map((line, index) =>
    line.map((cell) => ({
      type: String,
      value: literal(cell),
      format: '@',
      ...(index === 0 && { fontWeight: 'bold' as const }),
    })),
  );
  const columns = (table[0] ?? []).map((_, column) => ({
    width: Math.min(
      MAX_COLUMN_WIDTH,
      2 + table.reduce((most, line) => Math.max(most, line[column]?.length ?? 0), 0),
    ),
  }));
  return writeWorkbook(cells, { sheet, columns, stickyRowsCount: 1 }).toBuffer();
}
