import { AutomationError } from '@terminator-kit/core';
import { toText, type Variables } from '@terminator-kit/job-model';
import type { CheckoutOptions } from '@terminator-kit/workspace';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { type Context, serverUrl } from '../../github/contexts.ts';
import { checkOutInto } from '../../hosted/check-out.ts';
import type { OwnWorkspace } from '../../run/setting.ts';
import { processEnvironment } from '../../steps/step-environment.ts';
import type { ActiveUse } from '../action-use.ts';
import { givenInputs } from '../find-action.ts';

/** `actions/checkout` in a job that has a workspace of its own. */
export async function fillWorkspace(active: ActiveUse, workspace: OwnWorkspace): Promise<undefined> {
  const { session, frame } = active.list.attempt;
  const inputs = Object.fromEntries(
    Object.entries(givenInputs(active)).map(([name, text = '']) => [name, text.trim()]),
  );
  const { repository = '', ref = '', path = '', token } = inputs;
  const isOwn = isOwnRepository(repository, frame.github);
  if (!isOwn && !/^[^/]+\/[^/]+$/.test(repository))
    throw new AutomationError(
      'InvalidArgument',
      `the repository "${repository}" is not of the form owner/name`,
    );
  const eventRef = isOwn ? eventRefFor(ref, frame.github) : undefined;
  const use = {
    path: pathWithin(workspace.path, path),
    ref: eventRef ?? ref,
    isEventCommit: eventRef !== undefined,
    options: {
      ...optionsOf(inputs),
      // Elsewhere the job's stand-in for git sees to it, whatever script or action asks.
      isDeepened:
        process.platform === 'win32' && /--(unshallow|deepen)\b/.test(JSON.stringify(frame.job.steps)),
    },
  };
  const host = inputs['github-server-url']?.replace(/\/$/, '') || serverUrl(frame.setting);
  const {
    commit,
    edits,
    ref: found,
  } = await checkOutInto(session, frame, use, {
    server: isOwn ? undefined : { url: `${host}/${repository}`, token },
    env: processEnvironment(active, {}),
    signal: active.progress.signal,
  });
  workspace.checkouts = workspace.checkouts.filter((earlier) => earlier.path !== use.path);
  if (use.isEventCommit) workspace.checkouts.push(use);
  Object.assign(active.exports.outputs, { ref: /^[\da-f]{40}$/i.test(ref) ? '' : ref || found, commit });
  const what = [!isOwn && repository, found, `(${commit.slice(0, 8)})`].filter(Boolean).join(' ');
  active.output.print(
    `Checked out ${what}${edits ? ' with uncommitted files' : ''} in ${resolve(workspace.path, path)}\n`,
  );
  return undefined;
}

export function isOwnRepository(name: string, github: Context): boolean {
  return name === '' || name.toLowerCase() === toText(github.repository).toLowerCase();
}

/** The user's checkout stands for the event's commit, under any name that the event gives it. */
export function eventRefFor(name: string, github: Context): string | undefined {
  const { pull_request: pull } = github.event as { pull_request?: { head?: { sha?: string } } };
  if (['', github.ref, github.ref_name].includes(name)) return toText(github.ref);
  if (name.replace(/^refs\/heads\//, '') === github.head_ref) return `refs/heads/${toText(github.head_ref)}`;
  return [github.sha, pull?.head?.sha].includes(name) ? '' : undefined;
}

/** The folder is emptied, so no link may lead out of the workspace either. */
function pathWithin(workspace: string, path: string): string {
  const target = resolve(workspace, path);
  let existing = target;
  while (!existsSync(existing)) existing = dirname(existing);
  const real = resolve(realpathSync.native(existing), relative(existing, target));
  if ((real + sep).startsWith(workspace + sep)) return relative(workspace, real);
  throw new AutomationError('InvalidArgument', `the path "${path}" lies outside the workspace`);
}

export function optionsOf(inputs: Partial<Variables>): CheckoutOptions {
  const isOn = (name: string, otherwise: boolean): boolean =>
    inputs[name] ? inputs[name].toLowerCase() === 'true' : otherwise;
  const patterns = (inputs['sparse-checkout'] ?? '')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const isRecursive = inputs.submodules?.toLowerCase() === 'recursive';
  return {
    // The real action reads anything that is no positive number as all of the history.
    depth: Math.max(0, Math.floor(Number(inputs['fetch-depth'] || 1)) || 0),
    tags: isOn('fetch-tags', false),
    submodules: isRecursive ? 'recursive' : isOn('submodules', false) ? 'direct' : 'none',
    sparse: patterns.length > 0 ? { patterns, cone: isOn('sparse-checkout-cone-mode', true) } : undefined,
    lfs: isOn('lfs', false),
    clean: isOn('clean', true),
  };
}
