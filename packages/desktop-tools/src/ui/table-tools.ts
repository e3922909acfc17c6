import { objectSchema, type ToolArguments, withTraits } from '@terminator-kit/core';
import { locate, readTable, UNREAD_RESULT, writeTable } from '@terminator-kit/desktop';
import { defineTool } from './context.ts';
import { actionFields, LISTED_TARGET, readFields, rewriteShared } from './fields.ts';
import { finishReply } from './replies.ts';
import { runAction } from './run-action.ts';
import { toTarget } from './target.ts';

const UNREAD = `A cell given as ${UNREAD_RESULT} holds a formula whose result is an error or an empty text. Read fewer cells, with no cell being edited and at most one range selected.`;

export const readTableTool = defineTool({
  name: 'read_table',
  description:
    'Read rows of a table, sheet or list of any size, on screen or not. The selector is the table, or something that holds one.',
  effect: 'read',
  input: objectSchema({
    ...readFields,
    range: {
      type: 'string',
      description:
        'Such as `B7`, `A1:D20`, `B:B` or `500:520`. Default: the used range of a sheet, or the first 50 rows.',
    },
    formulas: { type: 'boolean', description: 'Add the formulas, by cell.' },
  }),
  listedArguments: [...LISTED_TARGET, 'range', 'formulas'],
  rewrite: rewriteShared,
  async run(args, call) {
    const desktop = await call.desktop(call.progress);
    const found = await locate(desktop, { ...toTarget(args, call), takesRange: true }, {}, call.progress);
    const table = await readTable(desktop, found, args, call.progress);
    const { selector, rowCount, columnCount, range, nextRange, headers, rows, formulas, exampleCell } = table;
    const data = {
      selector,
      row_count: rowCount,
      column_count: columnCount,
      range,
      headers,
      rows,
      formulas,
      next_range: nextRange,
      cell_selector: exampleCell,
      ...(rows.flat().includes(UNREAD_RESULT) && { warnings: [UNREAD] }),
    };
    return finishReply(desktop, found, data, args, call);
  },
});

/** Spreadsheets keep this many digits. */
const SIGNIFICANT_DIGITS = 15;

/** A null is an empty cell, and a number must not turn into a text that no longer reads as one. */
function rewriteRows(given: ToolArguments): ToolArguments {
  const { rows } = given;
  const plain = (cell: unknown): unknown =>
    typeof cell === 'number' && !Number.isSafeInteger(cell)
      ? cell.toLocaleString('en', { useGrouping: false, maximumSignificantDigits: SIGNIFICANT_DIGITS })
      : (cell ?? '');
  if (!Array.isArray(rows)) return rewriteShared(given);
  return rewriteShared({
    ...given,
    rows: rows.map((row: unknown) => (Array.isArray(row) ? row.map(plain) : row)),
  });
}

export const writeTableTool = defineTool({
  name: 'write_table',
  description:
    'Write a block of cells and read it back. Plain numbers become numbers; all else stays text, 007 too.',
  effect: 'input',
  recording: { readsBack: true },
  input: objectSchema(
    {
      ...actionFields,
      at: { type: 'string', description: 'The first cell, such as B2.' },
      rows: withTraits(
        { kind: 'text', variables: 'whole' },
        { type: 'array', items: { type: 'array', items: { type: 'string' } } },
      ),
      formulas: { type: 'boolean', description: 'Values that begin with = are formulas.' },
      as_text: { type: 'boolean', description: 'Numbers stay text too.' },
    },
    ['rows'],
  ),
  listedArguments: ['selector', 'process', 'at', 'rows', 'formulas', 'as_text'],
  rewrite: rewriteRows,
  run: (args, call) =>
    runAction(args, call, {}, async ({ desktop, target, options }) => {
      const writing = { ...options, at: args.at, formulas: args.formulas, asText: args.as_text };
      const outcome = await writeTable(desktop, target, args.rows, writing, call.progress);
      return { outcome, fields: { range: outcome.range, rows: outcome.rows } };
    }),
});
