import { type Concealer, isRecord } from '@terminator-kit/core';
import { existsSync } from 'node:fs';
import { memberOf } from '../language/values.ts';
import type { Checker } from '../plan/checker.ts';
import type { Plan } from '../plan/plan.ts';
import {
  comparable,
  findState,
  isUnsaved,
  readState,
  runKey,
  runPath,
  runPaths,
  type StateOwner,
} from './state-files.ts';

type Values = Record<string, unknown>;

interface Resume {
  /** The inputs of this call. */
  called: Values;
  /** The same, over those in the file. */
  given: Values;
  defaults: Values;
  plan: Plan;
  concealer: Concealer;
  checker: Checker;
}

const OVERRIDE =
  'To go on with the latest state under these inputs, pass --override-inputs (override_inputs).';

/** The env of the run that a resume means, with its secrets still concealed. If there is none, the checker is told. */
export function envToResume(owner: StateOwner, resume: Resume): Values | undefined {
  const { called, given, defaults, plan, checker } = resume;
  const refuse = (problem: string): undefined => void checker.error(['start_from_step'], problem);
  const open = (path: string): Values | undefined =>
    isUnsaved(path)
      ? refuse('The state of that run could not be saved, so it must start over.')
      : readState(path).env;
  const latest = findState(owner);
  if (!latest)
    return void checker.warn(['start_from_step'], 'There is no saved state, so env starts as the inputs.');
  const names = Object.keys(called).filter(
    (name) => comparable(plan.variables, name, called[name]) !== 'null',
  );
  if (names.length === 0) return open(latest);

  const key = runKey(plan.variables, { ...defaults, ...given });
  const valuesIn = (path: string): Values => inputsOf(readState(path).env, names, resume);
  const newest = isUnsaved(latest) ? undefined : valuesIn(latest);
  const own = runPath(latest, key);
  if (isUnsaved(own)) return open(own);
  if (newest && runKey(plan.variables, newest) === key) return open(latest);
  if (existsSync(own)) return open(own);

  const differing = (values: Values): string[] =>
    names.filter(
      (name) =>
        comparable(plan.variables, name, memberOf(values, name)) !==
        comparable(plan.variables, name, called[name]),
    );
  const fitting = new Map<string, string>();
  // The state that is missing may be that of the run which is meant, so then no other will do.
  for (const path of newest ? [...runPaths(latest), latest] : []) {
    const values = isUnsaved(path) ? undefined : valuesIn(path);
    if (values && differing(values).length === 0) fitting.set(runKey(plan.variables, values), path);
  }
  const exact = fitting.get(key) ?? (fitting.size === 1 ? [...fitting.values()][0] : undefined);
  if (exact) return open(exact);
  if (!newest) return open(latest);
  if (plan.settings.override_inputs) return open(latest);
  if (fitting.size > 1)
    return refuse(
      `${fitting.size} saved runs had these inputs, and differed in others. Give those too. ${OVERRIDE}`,
    );
  return refuse(
    `No saved run had these inputs. The latest differs in: ${differing(newest).join(', ')}. ${OVERRIDE}`,
  );
}

/** The inputs that a saved run had, over the defaults. Some of Terminator's states have them only by name. */
function inputsOf(env: Values, names: string[], { defaults, concealer }: Resume): Values {
  const stored = isRecord(env.inputs)
    ? env.inputs
    : Object.fromEntries(names.map((name) => [name, memberOf(env, name)]));
  const entries = Object.entries(stored).filter(([, value]) => value != null);
  return { ...defaults, ...Object.fromEntries(entries.map((entry) => concealer.reveal(entry).data)) };
}
