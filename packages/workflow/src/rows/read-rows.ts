import { AutomationError, type Diagnostic, readTextFile, throwIfErrors } from '@terminator-kit/core';
import { createHash } from 'node:crypto';
import { checkValues, secretValues, type Variables } from '../plan/variables.ts';
import type { PreparedSequence } from '../prepare.ts';
import { checkColumns } from './columns.ts';
import { jsonRows } from './json-rows.ts';
import type { Report } from './parsed-row.ts';

const MAX_PROBLEMS_SHOWN = 50;

export interface Row {
  /** Counts from one, without the header. */
  number: number;
  line: number;
  /** Comes from the row's content, so it survives sorting and insertion. */
  key: string;
  inputs: Record<string, unknown>;
}

interface RowRules extends Pick<PreparedSequence, 'secrets'> {
  plan: { variables: Variables };
  source?: Pick<PreparedSequence['source'], 'fields'>;
  values: Pick<PreparedSequence['values'], 'defaults' | 'inputs'>;
}

/** Reads CSV or JSON, and checks every row against the sequence's variables before any is run. */
export async function readRows(
  file: string,
  { plan, source, values, secrets }: RowRules,
  warn?: (message: string) => void,
): Promise<Row[]> {
  const text = readTextFile(file);
  const problems: Diagnostic[] = [];
  const report: Report = (line, message) => {
    if (problems.length < MAX_PROBLEMS_SHOWN)
      problems.push({ level: 'error', message, position: { file, line, column: 1 } });
  };
  const isJson = /\.(?:jsonl|ndjson|json)$/i.test(file) || /^\s*(?:\[\s*)?\{/.test(text);
  const parsed = isJson
    ? jsonRows(text, plan.variables, report)
    : (await import('./csv-rows.ts')).csvRows(text, file, plan.variables, report);
  throwIfErrors(problems);
  if (parsed.length === 0) throw new AutomationError('InvalidFile', `${file} has no rows`);

  if (source) {
    const columns = [...new Set(parsed.flatMap(({ inputs }) => Object.keys(inputs)))];
    const { errors, warnings } = checkColumns(columns, plan.variables, source.fields);
    for (const error of errors) report(1, error);
    for (const warning of warnings) warn?.(`warning: ${file}: ${warning}`);
  }

  const seen = new Map<string, number>();
  const rows = parsed.map(({ line, inputs }, index) => {
    for (const [, problem] of checkValues(plan.variables, {
      ...values.defaults,
      ...values.inputs,
      ...inputs,
    }))
      report(line, problem);
    const digest = digestOf(withoutSecrets(inputs, plan.variables));
    seen.set(digest, (seen.get(digest) ?? 0) + 1);
    return { number: index + 1, line, key: `${digest}-${seen.get(digest)}`, inputs };
  });
  throwIfErrors(secrets.maskFields(problems));
  return rows;
}

export function withoutSecrets(inputs: Row['inputs'], variables: Variables): Row['inputs'] {
  const isSecret = ([name, value]: [string, unknown]): boolean =>
    secretValues(variables, { [name]: value }).length > 0;
  return Object.fromEntries(Object.entries(inputs).filter((entry) => !isSecret(entry)));
}

function digestOf(inputs: Row['inputs']): string {
  const filled = Object.entries(inputs).filter(([, value]) => value !== '');
  const sorted = filled.sort(([a], [b]) => (a < b ? -1 : 1));
  return createHash('sha256').update(JSON.stringify(sorted)).digest('hex').slice(0, 16);
}
