import { fromText, type Variable, type Variables } from '../plan/variables.ts';
import type { Columns } from './columns.ts';
import type { ParsedRows, Report } from './parsed-row.ts';
import { reportFooters } from './tables/footers.ts';
import type { Grid } from './tables/grid.ts';

/** What a spreadsheet writes into CSV for a formula that failed. */
const SPREADSHEET_ERROR = /^(?:#(?:DIV\/0!|N\/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!)|Err:5\d\d)$/;

/** Reads each cell as the type of its column's variable. */
export function tableRows(grid: Grid, variables: Variables, naming: Columns, report: Report): ParsedRows {
  const { header, rows, delimiter, sheet } = grid;
  const columns = header.cells.map((text) => ({ header: text, name: naming.nameOf(text) }));
  const names = columns.map(({ name }) => name);
  const repeated = names.find((name, column) => name !== '' && names.indexOf(name) !== column);
  if (repeated) report(header.line, `Two columns are named "${repeated}".`);
  const [width, named] = [names.findLastIndex(Boolean) + 1, names.filter(Boolean).length];
  // Where a comma marks decimals, a dot marks thousands.
  const hasDecimalCommas =
    delimiter === ';' || rows.some(({ cells }) => cells.some((cell) => /^-?\d[\d.]*,\d\d?$/.test(cell)));
  const footers = new Map<number, string>();
  reportFooters(grid, (line, message) => footers.set(line, message));

  const parsed = rows.flatMap(({ line, cells, numbers }) => {
    const footer = footers.get(line);
    if (cells.length === 1 && named > 1)
      report(line, `This line has one cell, as a note would. Remove it, or end it with "${delimiter}".`);
    else if (footer) report(line, footer);
    if (footer) return [];
    if (cells.every((cell, column) => cell === header.cells[column]))
      report(line, 'This row repeats the header. Remove it.');
    if (cells.slice(width).some(Boolean)) {
      const advice = delimiter ? `Quote a value that holds "${delimiter}".` : 'Give each column a name.';
      report(line, `This row has more cells than the header. ${advice}`);
    }
    const entries = names.flatMap((name, column) => {
      const [cell = '', variable] = [cells[column], variables.get(name)];
      if (SPREADSHEET_ERROR.test(cell) && naming.isUsed(name))
        report(line, `In "${name}": ${cell} is a spreadsheet's error, not a value.`);
      // An empty cell leaves a declared variable to its default, or missing.
      const isText =
        variable?.required === false &&
        variable.default === undefined &&
        (variable.type ?? 'string') === 'string';
      if (name === '' || (cell === '' && variable && !isText)) return [];
      const number = variable?.type === 'number' ? numbers?.get(column) : undefined;
      const value = number ?? fromText(cell, variable);
      const advice = variable && number === undefined && adviceOn(cell, value, variable, hasDecimalCommas);
      if (advice)
        report(line, `In "${name}"${variable.secret ? '' : `, ${JSON.stringify(cell)}`}: ${advice}`);
      return [[name, value] as const];
    });
    return { line, cells, inputs: Object.fromEntries(entries) };
  });
  return { columns, headerLine: header.line, rows: parsed, delimiter, sheet };
}

/** What to change in a cell that cannot be read as its variable's type, or could be read in two ways. */
function adviceOn(
  cell: string,
  value: unknown,
  { type }: Variable,
  hasDecimalCommas: boolean,
): string | undefined {
  if (type === 'boolean' && typeof value !== 'boolean') return 'write true or false.';
  if (type !== 'number') return undefined;
  const asText = 'To keep it as it is, make the variable a string.';
  if (typeof value !== 'number')
    return `write a number like 1234.5, with no leading zero, unit or separator. ${asText}`;
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return `a number cannot hold so many digits. ${asText}`;
  if (hasDecimalCommas && /^-?[1-9]\d{0,2}\.\d{3}$/.test(cell))
    return 'the dot could mark thousands or decimals. Remove it, or add a trailing zero.';
  return undefined;
}
