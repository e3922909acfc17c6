import { AutomationError, isRecord, messageOf, readTextFile } from '@terminator-kit/core';
import type { Workflow } from '@terminator-kit/job-model';

export function defaultEvent({ triggers }: Workflow): string {
  const [first = 'workflow_dispatch'] = triggers.keys();
  return triggers.has('workflow_dispatch') ? 'workflow_dispatch' : first;
}

export function readPayload(path: string): Record<string, unknown> {
  const text = readTextFile(path);
  let payload: unknown;
  try {
    payload = JSON.parse(text);
  } catch (error) {
    throw new AutomationError('InvalidFile', `${path} is not JSON: ${messageOf(error)}`);
  }
  if (isRecord(payload)) return payload;
  throw new AutomationError('InvalidFile', `${path} must hold a JSON object`);
}

interface Payload {
  ref?: unknown;
  number?: number;
  release?: { tag_name?: string };
  merge_group?: { head_ref?: string };
  pull_request?: { number?: number; merged?: boolean; head?: { ref?: string }; base?: { ref?: string } };
}

/** The refs that GitHub derives from an event. What the payload leaves open comes from the checkout. */
export function refsOf(
  event: string,
  payload: Payload,
): { ref?: string; head_ref: string; base_ref: string } {
  const { pull_request: pull, release, merge_group: group } = payload;
  const hasBranches = event === 'pull_request' || event === 'pull_request_target';
  const branches = {
    head_ref: (hasBranches && pull?.head?.ref) || '',
    base_ref: (hasBranches && pull?.base?.ref) || '',
  };
  const number = pull?.number ?? payload.number;
  let ref =
    typeof payload.ref === 'string' && payload.ref.startsWith('refs/') ? payload.ref : group?.head_ref;
  if (event === 'release' && release?.tag_name) ref = `refs/tags/${release.tag_name}`;
  if (event.startsWith('pull_request') && event !== 'pull_request_target') {
    if (pull?.merged && branches.base_ref) ref = `refs/heads/${branches.base_ref}`;
    else if (number !== undefined) ref = `refs/pull/${number}/merge`;
  }
  return { ...branches, ref };
}
