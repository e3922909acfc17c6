import { nearestWord, readTextFile } from '@terminator-kit/core';
import { dirname, resolve } from 'node:path';
import { defaultedVariables, unusedInputs } from '../plan/unused-inputs.ts';
import type { Variables } from '../plan/variables.ts';
import type { RowRules } from './row.ts';

const SCRIPT_ARGUMENTS = ['script_file', 'javascript_file_path'];

const loose = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '');

/** What a sequence makes of a table's headers. */
export class Columns {
  readonly #variables: Variables;
  readonly #declared: Map<string, string>;
  readonly #given: string[];
  /** The sequence with its scripts. Absent for a job workflow, which checks its own inputs. */
  readonly #text: object | undefined;
  readonly #hasUnreadScript: boolean;

  constructor({ plan: { variables }, source, values }: RowRules) {
    this.#variables = variables;
    this.#declared = new Map([...variables.keys()].map((name) => [loose(name), name]));
    this.#given = Object.keys(values.inputs);
    const scripts = source ? scriptsOf(source) : [];
    this.#text = source && { ...source.fields, scripts };
    this.#hasUnreadScript = scripts.includes(undefined);
  }

  nameOf(header: string): string {
    return this.#variables.has(header) ? header : (this.#declared.get(loose(header)) ?? header);
  }

  isUsed(header: string): boolean {
    return header !== '' && (this.#hasUnreadScript || this.#unused([this.nameOf(header)]).length === 0);
  }

  /** How many of the cells could be headers. Any word may be mentioned by chance, so a variable counts for more. */
  countKnown(cells: string[]): number {
    if (this.#declared.size > 0 || !this.#text)
      return cells.filter((cell) => this.#declared.has(loose(cell))).length;
    const words = cells.filter((cell) => /^\p{L}/u.test(cell));
    return Number(this.#unused(words).length < words.length);
  }

  /** Under a misspelt or missing header, every row would quietly get the variables' defaults. */
  check(columns: string[]): { errors: string[]; warnings: string[] } {
    const unused = this.#unused(columns);
    if (unused.length === 0) return { errors: [], warnings: [] };
    const defaulted = defaultedVariables(columns, this.#variables);
    const errors = unused.flatMap((column) => {
      const meant = nearestWord(column, defaulted);
      return meant
        ? `Nothing uses the column "${column}", and "${meant}" has none. Rename it, or declare it as a variable.`
        : [];
    });
    const unfilled = defaulted.filter(
      (name) => !this.#given.includes(name) && !this.#variables.get(name)?.from_env,
    );
    if (errors.length > 0 || (this.#hasUnreadScript && unfilled.length === 0))
      return { errors, warnings: [] };
    if (unused.length === columns.length) {
      const names = this.#variables.size > 0 ? `: ${[...this.#variables.keys()].join(', ')}` : '';
      return {
        errors: [`The sequence uses none of the columns. The first line must name its variables${names}.`],
        warnings: [],
      };
    }
    const finding = `Nothing uses these columns: ${unused.join(', ')}.`;
    if (unfilled.length === 0) return { errors, warnings: [finding] };
    const advice = 'Rename, remove or declare each column, or give those variables in --inputs.';
    return {
      errors: [
        `${finding} These have no column, and would take their defaults: ${unfilled.join(', ')}. ${advice}`,
      ],
      warnings: [],
    };
  }

  #unused(names: string[]): string[] {
    return this.#text ? unusedInputs(names, this.#variables, this.#text) : [];
  }
}

/** The text of each script file that the sequence names, or undefined for one that only the run can find. */
function scriptsOf({ fields, file, workflow }: NonNullable<RowRules['source']>): (string | undefined)[] {
  if (workflow) return workflow.takesAnyInput ? [undefined] : [];
  const folder = file === undefined ? '.' : dirname(file);
  const base = typeof fields.scripts_base_path === 'string' ? fields.scripts_base_path : '.';
  const scripts: (string | undefined)[] = [];
  JSON.stringify(fields, (key, value: unknown) => {
    if (!SCRIPT_ARGUMENTS.includes(key) || typeof value !== 'string') return value;
    try {
      scripts.push(readTextFile(resolve(folder, base, value)).replaceAll('"', "'"));
    } catch {
      scripts.push(undefined);
    }
    return value;
  });
  return scripts;
}
