import { Secrets } from '@terminator-kit/core';
import { secretValues, type Variables } from '../plan/variables.ts';
import type { PreparedSequence } from '../prepare.ts';
import type { ParsedRow, ParsedRows } from './parsed-row.ts';

export interface Row extends ParsedRow {
  /** Counts from one, without the header. */
  number: number;
}

export interface RowRules
  extends Pick<PreparedSequence, 'secrets'>, Partial<Pick<PreparedSequence, 'checkNames'>> {
  plan: { variables: Variables };
  source?: Pick<PreparedSequence['source'], 'fields' | 'file' | 'workflow'>;
  values: Pick<PreparedSequence['values'], 'defaults' | 'inputs'>;
}

/** A file of rows that has been checked against a sequence. */
export interface RowTable extends ParsedRows {
  file: string;
  rows: Row[];
  rules: RowRules;
}

export function splitSecrets(
  inputs: Row['inputs'],
  variables: Variables,
): Record<'plain' | 'secret', Row['inputs']> {
  const entries = Object.entries(inputs);
  const hidden = entries.filter(([name, value]) => secretValues(variables, { [name]: value }).length > 0);
  return {
    plain: Object.fromEntries(entries.filter((entry) => !hidden.includes(entry))),
    secret: Object.fromEntries(hidden),
  };
}

/** Hides the row's own secrets and those that all rows share: another column may repeat one, as a link does its token. */
export function maskerFor({ inputs }: Row, { plan, secrets }: RowRules): <T>(value: T) => T {
  const own = secretValues(plan.variables, inputs);
  if (own.length === 0) return (value) => secrets.maskFields(value);
  const ofRow = new Secrets();
  for (const [, value] of own) ofRow.add(value);
  return (value) => secrets.maskFields(ofRow.maskFields(value));
}
