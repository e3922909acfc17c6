import { Concealer, dataDirectory, isRecord, patternForAny, type Secrets } from '@terminator-kit/core';
import { join } from 'node:path';
import type { Checker } from '../plan/checker.ts';

type Values = Record<string, unknown>;

export interface Resumption {
  concealer: Concealer;
  checker: Checker;
  /** The inputs of this call, which replace what was saved. */
  called: Values;
  /** Whether the sequence declares a secret of this name, and has not been given it. */
  awaits(name: string): boolean;
  fields: Values;
}

export function stateConcealer(secrets: Secrets, given: ReadonlyMap<string, unknown>): Concealer {
  return new Concealer(secrets, {
    given,
    opening: '<secret ',
    keyFolder: join(dataDirectory(), 'terminator'),
  });
}

/** A saved env with its secrets put back. A value that cannot be restored is never passed on as something else. */
export function revealEnv(
  stored: Values,
  { concealer, checker, called, awaits, fields }: Resumption,
): Values {
  const [awaited, lost] = [new Set<string>(), new Map<string, string>()];
  const revealEach = (values: Values): Values =>
    Object.fromEntries(
      Object.entries(values).flatMap((entry) => {
        const { data, lacking } = concealer.reveal(entry);
        const [key] = data;
        if (lacking[0] === undefined) return [data];
        if (Object.hasOwn(called, key)) return [];
        if (!lacking.some(awaits)) lost.set(key, lacking[0]);
        for (const name of lacking.filter(awaits)) awaited.add(name);
        return [];
      }),
    );
  const { inputs, ...rest } = stored;
  const env = { ...revealEach(rest), ...(isRecord(inputs) && { inputs: revealEach(inputs) }) };

  for (const name of awaited)
    checker.error(['variables', name], `Secrets are not saved, so give "${name}" again.`);
  const source = JSON.stringify(fields).replace(/\\[nrt]/g, ' ');
  for (const [key, name] of lost) {
    const problem = `The saved value "${key}" cannot be restored without the value that the secret "${name}" had`;
    if (mayRead(source, key))
      checker.error(
        ['start_from_step'],
        `${problem}. Give that again, give "${key}" as an input with --override-inputs, or start over.`,
      );
    else checker.warn(['start_from_step'], `${problem}. No step names it, so it is left out.`);
  }
  return env;
}

/** A script in a file of its own may read anything, though hardly the record of an earlier step. */
function mayRead(source: string, key: string): boolean {
  const readsFiles = /"(?:script_file|\w+_file_path)":/.test(source) && !key.endsWith('_result');
  return readsFiles || new RegExp(`(?<!\\w)${patternForAny([key])}(?!\\w)`).test(source);
}
