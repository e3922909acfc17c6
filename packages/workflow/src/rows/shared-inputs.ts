// The same row with another account or month in --inputs is other work, which its old result says nothing about.
import { AutomationError, isRecord } from '@terminator-kit/core';
import type { Entry } from './ledger-entries.ts';
import { rowDigest } from './row-keys.ts';
import { type Row, type RowTable, splitSecrets } from './row.ts';

/** Every line of the results repeats them, so a longer value is kept as its digest. */
const MAX_KEPT_LENGTH = 100;

type Values = Record<string, unknown>;

export class SharedInputs {
  readonly #table: RowTable;
  readonly #values: Values;
  readonly #defaults: Values;

  constructor(table: RowTable) {
    const { plan, values, secrets } = table.rules;
    const kept = (given: Values): Values =>
      Object.fromEntries(
        Object.entries(secrets.maskFields(splitSecrets(given, plan.variables).plain)).flatMap(
          ([name, value]) =>
            value == null || plan.variables.get(name)?.secret ? [] : [[name, shortened(value)]],
        ),
      );
    this.#table = table;
    this.#values = kept({ ...values.defaults, ...values.inputs });
    this.#defaults = kept(values.defaults);
  }

  get digest(): string {
    return rowDigest(spelled(this.#values));
  }

  /** Those that the row has no cell for. */
  of({ inputs }: Row): Values {
    return Object.fromEntries(Object.entries(this.#values).filter(([name]) => !Object.hasOwn(inputs, name)));
  }

  refuseOthers(row: Row, { shared: then = {}, sheet }: Entry, path: string): void {
    const { rules, sheet: sheetNow } = this.#table;
    const now = this.of(row);
    const differences = Object.keys({ ...then, ...now }).flatMap((name) => {
      const [before, after] = [spelled(then[name]), spelled(now[name])];
      // A sequence may gain a variable or make one secret, and a fleet's workers have their own environment.
      const isNew = !Object.hasOwn(then, name) && after === spelled(this.#defaults[name]);
      const isUnknown =
        !Object.hasOwn(now, name) &&
        (Object.hasOwn(rules.values.defaults, name) || rules.plan.variables.get(name)?.secret);
      return before === after || isNew || isUnknown ? [] : `"${name}" was ${before}, and is now ${after}`;
    });
    if (sheet !== undefined && sheetNow !== undefined && sheet !== sheetNow)
      differences.push(`the sheet was "${sheet}", and is now "${sheetNow}"`);
    if (differences.length === 0) return;
    throw new AutomationError(
      'Conflict',
      `The rows in ${path} were run with other inputs: ${differences.join('; ')}`,
      {
        hint: 'To go on with that batch, give the same inputs. A new --results file starts afresh, and enters every row again.',
      },
    );
  }
}

function shortened(value: unknown): unknown {
  const text = spelled(value);
  return text.length > MAX_KEPT_LENGTH ? `(a long value, ${rowDigest(text)})` : value;
}

function spelled(value: unknown): string {
  const inOrder = (_key: string, part: unknown): unknown =>
    isRecord(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;
  return value === undefined ? 'not given' : JSON.stringify(value, inOrder);
}
