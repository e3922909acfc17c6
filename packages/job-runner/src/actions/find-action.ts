import { AutomationError, hasCode } from '@terminator-kit/core';
import {
  expand,
  expandMap,
  loadAction,
  type Metadata,
  parseReference,
  skipHint,
  type Variables,
} from '@terminator-kit/job-model';
import { join } from 'node:path';
import type { StepList } from '../steps/step-types.ts';
import type { ActiveUse } from './action-use.ts';
import { fetchRepository } from './fetch-repository.ts';

export interface Action extends Metadata {
  /** The folder of its repository. */
  root: string;
  inWorkspace: boolean;
  /** What it adds to the `github` context. */
  github: { action_path: string; action_repository: string; action_ref: string };
}

export async function findAction(list: StepList, uses: string, signal: AbortSignal): Promise<Action> {
  const { session, frame, kinds } = list.attempt;
  const reference = parseReference(uses);
  const remote = reference.kind === 'remote' ? reference : undefined;
  const inWorkspace = reference.kind === 'workspace';
  let root = inWorkspace ? frame.setting.checkout.path : (list.action?.root ?? frame.call.root);
  try {
    if (remote) root = await fetchRepository(session, frame.setting, remote, signal);
  } catch (error) {
    if (!hasCode(error, 'NotFound')) throw error;
    throw new AutomationError('NotFound', error.message, { hint: skipHint(uses) });
  }
  const directory = join(root, reference.path, '.');
  return {
    ...loadAction(kinds, directory, uses),
    root,
    inWorkspace,
    github: {
      action_path: directory,
      action_repository: remote?.repository ?? '',
      action_ref: remote?.ref ?? '',
    },
  };
}

/** The step's `with`, under names in lower case. */
export function givenInputs({ step, scope }: ActiveUse): Partial<Variables> {
  const given = Object.entries(expandMap(step.with, scope, 'with'));
  return Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), value]));
}

/** The step's `with` over the action's defaults. As on GitHub, `required` is left for the action to enforce. */
export function inputsFor(active: ActiveUse, { inputs, github }: Action): Variables {
  const given = givenInputs(active);
  const { contexts } = active.scope;
  const scope = {
    ...active.scope,
    contexts: { ...contexts, github: { ...(contexts.github as object), ...github } },
  };
  const defaults = Object.entries(inputs ?? {})
    .filter(([name]) => !Object.hasOwn(given, name.toLowerCase()))
    .map(([name, input]) => [name.toLowerCase(), expand(input?.default, scope)]);
  return { ...Object.fromEntries(defaults), ...given } as Variables;
}

export function warn({ list, output }: ActiveUse, message: string): void {
  const { session, frame } = list.attempt;
  output.print(`warning: ${message}\n`);
  session.reporter.annotate({ level: 'warning', job: frame.label, message });
}
