import { fromText, type Variable, type Variables } from '../plan/variables.ts';
import { readCsv } from './read-csv.ts';
import type { ParsedRow, Report } from './parsed-row.ts';

const TOTAL_LABEL = /^(?:(?:grand )?totals?|sum):?$/i;

/** Matches a table's columns to the variables, and reads each cell as its variable's type. */
export function csvRows(text: string, file: string, variables: Variables, report: Report): ParsedRow[] {
  const loose = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '');
  const declared = new Map([...variables.keys()].map((name) => [loose(name), name]));
  const { header, rows, delimiter } = readCsv(text, file, (name) => declared.has(loose(name)));
  const names = header.cells.map((name) =>
    variables.has(name) ? name : (declared.get(loose(name)) ?? name),
  );
  const repeated = names.find((name, column) => name !== '' && names.indexOf(name) !== column);
  if (repeated) report(header.line, `Two columns are named "${repeated}".`);

  const parsed = rows.map(({ line, cells }) => {
    if (cells.every((cell, column) => cell === header.cells[column])) {
      report(line, 'This row repeats the header. Remove it.');
    }
    if (cells.slice(names.findLastIndex(Boolean) + 1).some(Boolean))
      report(line, `This row has more cells than the header. Quote a value that holds "${delimiter}".`);
    if (cells.length === 1 && names.filter(Boolean).length > 1)
      report(line, `This line has one cell, as a note would. Remove it, or end it with "${delimiter}".`);
    const entries = names.flatMap((name, column) => {
      const [cell = '', variable] = [cells[column], variables.get(name)];
      // An empty cell leaves a declared variable to its default, or missing.
      const isText =
        variable?.required === false &&
        variable.default === undefined &&
        (variable.type ?? 'string') === 'string';
      if (name === '' || (cell === '' && variable && !isText)) return [];
      const value = fromText(cell, variable);
      const advice = variable && adviceOn(cell, value, variable, delimiter);
      if (advice)
        report(line, `In "${name}"${variable.secret ? '' : `, ${JSON.stringify(cell)}`}: ${advice}`);
      return [[name, value] as const];
    });
    return { line, inputs: Object.fromEntries(entries) };
  });
  const last = rows.at(-1);
  if (last && isTotal(last.cells, rows.slice(0, -1)))
    report(last.line, 'This row totals the rows above it. Remove it.');
  return parsed;
}

/** The label alone could be a customer's name, so some column must also add up. */
function isTotal(cells: string[], above: { cells: string[] }[]): boolean {
  const sumOf = (column: number): number =>
    above.reduce((sum, row) => sum + Number(row.cells[column] ?? 0), 0);
  return (
    above.length > 1 &&
    cells.some((cell) => TOTAL_LABEL.test(cell)) &&
    cells.some((cell, column) => Number(cell) !== 0 && Math.abs(Number(cell) - sumOf(column)) < 0.005)
  );
}

/** What to change in a cell that cannot be read as its variable's type, or could be read in two ways. */
function adviceOn(cell: string, value: unknown, { type }: Variable, delimiter: string): string | undefined {
  if (type === 'boolean' && typeof value !== 'boolean') return 'write true or false.';
  if (type !== 'number') return undefined;
  const asText = 'To keep it as it is, make the variable a string.';
  if (typeof value !== 'number')
    return `write a number like 1234.5, with no leading zero, unit or separator. ${asText}`;
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return `a number cannot hold so many digits. ${asText}`;
  if (delimiter === ';' && /^-?[1-9]\d{0,2}\.\d{3}$/.test(cell))
    return 'the dot could mark thousands or decimals. Remove it, or add a trailing zero.';
  return undefined;
}
