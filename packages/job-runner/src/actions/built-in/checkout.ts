import { namesIn } from '@terminator-kit/core';
import { resolve, sep } from 'node:path';
import { skipHint, toText } from '@terminator-kit/job-model';
import { serverUrl } from '../../github/contexts.ts';
import type { Failure } from '../../steps/step-types.ts';
import type { ActiveUse } from '../action-use.ts';
import {
  commitAt,
  fetchAgain,
  fetchCheckout,
  fillCheckout,
  isFilledFrom,
  Source,
} from '@terminator-kit/workspace';
import { givenInputs, warn } from '../find-action.ts';
import { eventRefFor, fillWorkspace, isOwnRepository, optionsOf } from './hosted-checkout.ts';

/** A job with no workspace of its own is in the checkout already, which is never changed. Only a `path` gets a copy. */
export async function checkOut(active: ActiveUse): Promise<Failure | undefined> {
  const { frame } = active.list.attempt;
  const { checkout, ownWorkspace } = frame.setting;
  if (ownWorkspace) return fillWorkspace(active, ownWorkspace);
  const { repository = '', ref = '', path = '', 'fetch-depth': depth } = givenInputs(active);
  const isOwn = isOwnRepository(repository, frame.github);
  const isCurrent =
    isOwn &&
    (eventRefFor(ref, frame.github) !== undefined || (await commitAt(checkout.path, ref)) === checkout.sha);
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

  const request = {
    from: isOwn ? { checkout: checkout.path } : { url: `${serverUrl(frame.setting)}/${repository}` },
    revision: isCurrent || ref === '' ? 'HEAD' : ref,
    history: depth === '0',
    signal: active.progress.signal,
  };
  if (isCurrent && (await copyCheckout(active, target)))
    active.output.print(`Copied ${checkout.path} to ${target}.\n`);
  else if (namesIn(target).length === 0) await fetchCheckout(target, request);
  else if (!namesIn(target).includes('.git'))
    return { message: `${target} holds files, and is not a checkout` };
  else if (isCurrent || !(await fetchAgain(target, request)))
    warn(active, `${target} is a checkout that has been made or moved by others, and is used as it is`);
  outputs.commit = (await commitAt(target, 'HEAD')) ?? '';
  return undefined;
}

/** Takes the uncommitted files too, and brings an earlier copy up to date. Any other folder's files are left alone. */
async function copyCheckout(active: ActiveUse, target: string): Promise<boolean> {
  const { checkout, launch, scratch } = active.list.attempt.frame.setting;
  const env = launch.hostEnv;
  const source = await Source.at(checkout.path, { scratch, registryHome: launch.registry.home, env });
  const isUpdate = namesIn(target).length > 0;
  if (isUpdate && !isFilledFrom(target, source)) return false;
  await fillCheckout(target, {
    ...optionsOf(givenInputs(active)),
    from: { source },
    revision: { ref: '', commit: (source.lender && (await commitAt(checkout.path, 'HEAD'))) ?? '' },
    withEdits: true,
    isUpdate,
    env,
    signal: active.progress.signal,
  });
  return true;
}
