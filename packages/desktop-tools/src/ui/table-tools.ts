import { objectSchema } from '@terminator-kit/core';
import { locate, readTable } from '@terminator-kit/desktop';
import { defineTool } from './context.ts';
import { LISTED_TARGET, readFields, rewriteShared } from './fields.ts';
import { finishReply } from './replies.ts';
import { toTarget } from './target.ts';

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
        'Cells such as `B7` or `A1:D20`, or rows such as `500:520`. Rows count from 1. The first 50 rows unless given.',
    },
  }),
  listedArguments: [...LISTED_TARGET, 'range'],
  rewrite: rewriteShared,
  async run(args, call) {
    const desktop = await call.desktop(call.progress);
    const found = await locate(desktop, toTarget(args, call), {}, call.progress);
    const { selector, rowCount, columnCount, range, nextRange, headers, rows, exampleCell } = await readTable(
      desktop,
      found,
      args.range,
      call.progress,
    );
    const data = {
      selector,
      row_count: rowCount,
      column_count: columnCount,
      range,
      headers,
      rows,
      next_range: nextRange,
      cell_selector: exampleCell,
    };
    return finishReply(desktop, found, data, args, call);
  },
});
