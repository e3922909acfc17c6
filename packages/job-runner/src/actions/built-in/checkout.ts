import { namesIn } from '@terminator-kit/core';
import { resolve, sep } from 'node:path';
import { skipHint, toText } from '@terminator-kit/job-model';
import { serverUrl } from '../../github/contexts.ts';
import type { Failure } from '../../steps/step-types.ts';
import type { ActiveUse } from '../action-use.ts';
import { commitAt, fetchCheckout } from '@terminator-kit/workspace';
import { givenInputs, warn } from '../find-action.ts';
import { fillWorkspace } from './hosted-checkout.ts';

/** A job with no workspace of its own is in the checkout already, which is never changed. Only a `path` gets a copy. */
export async function checkOut(active: ActiveUse): Promise<Failure | undefined> {
  const { frame } = active.list.attempt;
  const { checkout, ownWorkspace } = frame.setting;
  if (ownWorkspace) return fillWorkspace(active, ownWorkspace);
  const { repository = '', ref = '', path = '', 'fetch-depth': depth } = givenInputs(active);
  const isOwn =
    repository === '' || repository.toLowerCase() === toText(frame.github.repository).toLowerCase();
  const isCurrent = isOwn && (await namesCurrentCommit(active, ref));
  const target = resolve(checkout.path, path);
  const { outputs } = active.exports;
  outputs.ref = ref || (isOwn ? toText(frame.github.ref) : '');

  if (target === checkout.path) {
    outputs.commit = checkout.sha;
    if (isCurrent) return void active.output.print(`Using ${checkout.path} as it is.\n`);
    const wanted = [!isOwn && repository, ref].filter(Boolean).join('@');
    return {
      message: `it asks for ${wanted}, which is not what ${checkout.path} has checked out, and that is never changed\n${skipHint(active.step.uses)}`,
    };
  }
  if (!target.startsWith(checkout.path + sep))
    return { message: `the path "${path}" lies outside the workspace` };

  if (namesIn(target).length > 0) {
    if (!namesIn(target).includes('.git')) return { message: `${target} holds files, and is not a checkout` };
    warn(active, `${target} is already a checkout, and is used as it is`);
  } else {
    await fetchCheckout(target, {
      from: isOwn ? { checkout: checkout.path } : { url: `${serverUrl(frame.setting)}/${repository}` },
      revision: isCurrent || ref === '' ? 'HEAD' : ref,
      history: depth === '0',
      signal: active.progress.signal,
    });
    if (isCurrent) warn(active, `${target} has your last commit, without uncommitted changes`);
  }
  outputs.commit = (await commitAt(target, 'HEAD')) ?? '';
  return undefined;
}

/** The checkout stands for the commit of the event, under any name that the event gives it. */
async function namesCurrentCommit({ list }: ActiveUse, ref: string): Promise<boolean> {
  const { github, setting } = list.attempt.frame;
  const { pull_request: pull } = github.event as { pull_request?: { head?: { sha?: string } } };
  if (['', github.ref, github.ref_name, github.head_ref, pull?.head?.sha].includes(ref)) return true;
  return (await commitAt(setting.checkout.path, ref)) === setting.checkout.sha;
}
