import { didYouMean } from '@terminator-kit/core';
import { expandMap } from '@terminator-kit/job-model';
import { listScope } from '../steps/list-scope.ts';
import { runSteps } from '../steps/run-steps.ts';
import type { Failure, StepList } from '../steps/step-types.ts';
import type { ActiveUse } from './action-use.ts';
import { builtInFor } from './built-in/index.ts';
import { type Action, findAction, givenInputs, inputsFor, warn } from './find-action.ts';
import { runJavaScript } from './javascript.ts';

/** GitHub's limit. */
const MAX_DEPTH = 9;

export async function runAction(active: ActiveUse): Promise<Failure | undefined> {
  const { uses } = active.step;
  const builtIn = builtInFor(uses);
  if (builtIn) return builtIn(active);
  const action = await findAction(active.list, uses, active.progress.signal);
  const declared = new Map(
    Object.entries(action.inputs ?? {}).map(([name, input]) => [name.toLowerCase(), input]),
  );
  for (const name of Object.keys(givenInputs(active))) {
    const deprecation = declared.get(name)?.deprecationMessage;
    if (deprecation) warn(active, `The input "${name}" of ${uses} is deprecated: ${deprecation}`);
    if (!declared.has(name))
      warn(active, `${uses} has no input "${name}".${didYouMean(name, declared.keys())}`);
  }
  return action.steps ? runComposite(active, action) : runJavaScript(active, action);
}

async function runComposite(active: ActiveUse, action: Action): Promise<Failure | undefined> {
  const depth = (active.list.action?.depth ?? 0) + 1;
  if (depth > MAX_DEPTH) return { message: `composite actions nest deeper than ${MAX_DEPTH} levels` };
  const list: StepList = {
    attempt: active.list.attempt,
    signal: active.progress.signal,
    results: {},
    background: [],
    outerEnv: active.env,
    action: {
      user: active,
      inputs: inputsFor(active, action),
      github: action.github,
      root: action.root,
      depth,
    },
  };
  await runSteps(list, action.steps ?? []);
  const values = Object.entries(action.outputs ?? {}).map(
    ([name, output]) => [name, output?.value ?? ''] as const,
  );
  Object.assign(active.exports.outputs, expandMap(Object.fromEntries(values), listScope(list), 'outputs'));
  return list.failure;
}
