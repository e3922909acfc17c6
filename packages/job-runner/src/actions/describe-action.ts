import { hasCode, messageOf } from '@terminator-kit/core';
import { loadAction, matchesAny, parseReference, type Step } from '@terminator-kit/job-model';
import { join } from 'node:path';
import { serverUrl } from '../github/contexts.ts';
import type { PlanView } from '../steps/step-types.ts';
import type { ActionUse } from './action-use.ts';
import { builtInFor } from './built-in/index.ts';

/** For a dry run: where the action comes from, or why it cannot run. */
export async function describeAction(uses: string, plan: PlanView): Promise<string> {
  try {
    return await inspect(uses, plan, plan.frame.call.root, []);
  } catch (error) {
    if (hasCode(error, 'NotFound'))
      return `cannot run here, unless an earlier step makes it: ${messageOf(error)}`;
    plan.obstruct(messageOf(error));
    return `cannot run here: ${messageOf(error)}`;
  }
}

/** Throws what a run would, for the action or for one that it uses. `users` are the composite actions around it. */
async function inspect(uses: string, plan: PlanView, ownRoot: string, users: string[]): Promise<string> {
  if (builtInFor(uses)) return 'built in';
  const { setting } = plan.frame;
  const reference = parseReference(uses);
  const remote = reference.kind === 'remote' && `fetched from ${serverUrl(setting)}`;
  let root = reference.kind === 'self' ? ownRoot : setting.checkout.path;
  if (reference.kind === 'remote') {
    if (!plan.fetch) return remote as string;
    try {
      root = await plan.fetch(reference);
    } catch (error) {
      if (hasCode(error, 'InvalidFile')) throw error;
      plan.obstruct(`${uses} is out of reach, so it was not checked`);
      return `${remote}, which did not answer: ${messageOf(error)}`;
    }
  }
  const { steps } = loadAction(plan.kinds, join(root, reference.path), uses);
  for (const { uses: inner } of (steps ?? []) as Step<Partial<ActionUse>>[]) {
    if (inner === undefined || users.includes(inner) || matchesAny(inner, setting.launch.settings.skipUses))
      continue;
    await inspect(inner, plan, root, [...users, uses]);
  }
  return [steps ? 'a composite action' : 'a JavaScript action', remote].filter(Boolean).join(', ');
}
