import {
  AutomationError,
  decodeText,
  type Diagnostic,
  encodingNamed,
  formatDiagnostic,
  readBytes,
  throwIfErrors,
} from '@terminator-kit/core';
import { checkValues } from '../plan/variables.ts';
import { Columns } from './columns.ts';
import { jsonRows } from './json-rows.ts';
import type { ParsedRows, Report } from './parsed-row.ts';
import type { RowRules, RowTable } from './row.ts';
import { tableRows } from './table-rows.ts';

const MAX_PROBLEMS_SHOWN = 50;
/** How a zip archive begins, and how an .xls or a workbook with a password does. */
const WORKBOOK_SIGNATURES = ['504b0304', 'd0cf11e0'];
const ENCODING_ADVICE = 'Or name its encoding, as in --encoding windows-1252.';

export interface RowFormat {
  sheet?: string;
  encoding?: string;
}

interface Reading extends RowFormat {
  file: string;
  rules: RowRules;
  columns: Columns;
  report: Report;
  warn(message: string): void;
}

/** Reads a workbook, CSV or JSON, and checks every row against the sequence's variables before any is run. */
export async function readRows(
  file: string,
  rules: RowRules,
  { sheet, encoding }: RowFormat = {},
  onWarning?: (message: string) => void,
): Promise<RowTable> {
  const { plan, values, secrets } = rules;
  const problems: Diagnostic[] = [];
  const report: Report = (line, message) => {
    if (problems.length < MAX_PROBLEMS_SHOWN)
      problems.push({ level: 'error', message, position: { file, line, column: 1 } });
  };
  const warn = (message: string): void => onWarning?.(`warning: ${file}: ${message}`);
  const columns = new Columns(rules);
  const parsed = await parseRows({ file, sheet, encoding, rules, columns, report, warn });
  throwIfErrors(secrets.maskFields(problems));
  if (parsed.rows.length === 0) throw new AutomationError('InvalidFile', `${file} has no rows`);

  const names = parsed.columns.flatMap(({ name }) => name || []);
  const { errors, warnings } = columns.check(names);
  for (const error of errors) report(parsed.headerLine, error);
  for (const slip of rules.checkNames?.(names) ?? []) {
    if (slip.level === 'error') problems.push(slip);
    else onWarning?.(formatDiagnostic(slip));
  }
  throwIfErrors(secrets.maskFields(problems));
  warnings.forEach(warn);
  const ditto = parsed.rows.find(({ cells }) => cells.some((cell) => /^["〃]$/.test(cell)));
  if (ditto)
    warn(`Line ${ditto.line} has a ditto mark. It is entered as it stands, not as the value above it.`);

  for (const { line, inputs } of parsed.rows)
    for (const [, problem] of checkValues(plan.variables, {
      ...values.defaults,
      ...values.inputs,
      ...inputs,
    }))
      report(line, problem);
  throwIfErrors(secrets.maskFields(problems));
  await checkWithSchema(parsed, rules, report);
  throwIfErrors(secrets.maskFields(problems));
  return { ...parsed, file, rules, rows: parsed.rows.map((row, index) => ({ ...row, number: index + 1 })) };
}

/** A TypeScript workflow's schema knows more than its variables can say, such as what an address looks like. */
async function checkWithSchema(
  { rows }: ParsedRows,
  { source, values, plan }: RowRules,
  report: Report,
): Promise<void> {
  if (!source?.workflow) return;
  const given = rows.map(({ inputs }) => ({ ...values.defaults, ...values.inputs, ...inputs }));
  for (const [index, problems] of (await source.workflow.check(given)).entries()) {
    for (const { name = '', message } of problems) {
      // A fleet's workers supply some inputs.
      const comesLater = plan.variables.get(name)?.required === false && given[index]?.[name] === undefined;
      if (!comesLater) report(rows[index]?.line ?? 0, message);
    }
  }
}

async function parseRows({
  file,
  sheet,
  encoding,
  rules,
  columns,
  report,
  warn,
}: Reading): Promise<ParsedRows> {
  const { variables } = rules.plan;
  const bytes = readBytes(file);
  const countKnown = (cells: string[]): number => columns.countKnown(cells);
  if (WORKBOOK_SIGNATURES.includes(bytes.toString('hex', 0, 4))) {
    if (encoding !== undefined)
      throw new AutomationError('InvalidArgument', `--encoding is for text, and ${file} is a workbook`);
    const { readWorkbook } = await import('./tables/read-workbook.ts');
    const isUsed = (header: string): boolean => columns.isUsed(header);
    const grid = await readWorkbook(bytes, { file, sheet, countKnown, isUsed, report, warn });
    return tableRows(grid, variables, columns, report);
  }
  if (sheet !== undefined)
    throw new AutomationError('InvalidArgument', `--sheet is for a workbook, and ${file} is not one`);
  const text = decodeText(bytes, file, {
    encoding: encoding === undefined ? undefined : await encodingNamed(encoding),
    advice: ENCODING_ADVICE,
  });
  if (/\.(?:jsonl|ndjson|json)$/i.test(file) || /^\s*(?:\[\s*)?\{/.test(text))
    return jsonRows(text, variables, report);
  const { readCsv } = await import('./tables/read-csv.ts');
  return tableRows(readCsv(text, file, countKnown, report), variables, columns, report);
}
