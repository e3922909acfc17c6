import { type Filled, fillCheckout, type FillRequest, refusePushes, Source } from '@terminator-kit/workspace';
import { join } from 'node:path';
import type { JobFrame } from '../run/frames.ts';
import type { CheckoutUse } from '../run/saved-run.ts';
import type { Session } from '../run/session.ts';
import type { OwnWorkspace } from '../run/setting.ts';

const sources = new WeakMap<object, Promise<Source>>();

export const gitConfigIn = (folder: string): string => join(folder, 'gitconfig');

/** A hosted run reads the checkout once. In any other, jobs work in it between calls, so each call reads it anew. */
function sourceFor(session: Session, { call }: JobFrame, { source }: OwnWorkspace): Promise<Source> {
  const { launch, scratch } = session;
  const reader = launch.workflow.policy.givesJobsWorkspaces ? session : call;
  const found =
    sources.get(reader) ??
    Source.at(source, { scratch, registryHome: launch.registry.home, env: launch.hostEnv });
  sources.set(reader, found);
  return found;
}

interface Means extends Pick<FillRequest, 'env' | 'signal' | 'isUpdate'> {
  /** Another repository than the user's. */
  server?: { url: string; token?: string };
}

/** Fills a folder of the job's workspace. */
export async function checkOutInto(
  session: Session,
  frame: JobFrame,
  { path, ref, isEventCommit, options }: CheckoutUse,
  { server, ...means }: Means,
): Promise<Filled> {
  const workspace = frame.setting.ownWorkspace as OwnWorkspace;
  const from = server ?? { source: await sourceFor(session, frame, workspace) };
  const commit = 'source' in from && from.source.lender ? frame.setting.checkout.sha : '';
  const filled = await fillCheckout(join(workspace.path, path), {
    ...options,
    ...means,
    from,
    revision: isEventCommit ? { ref, commit } : ref,
    withEdits: isEventCommit && !session.launch.hosting.committed,
    base: String(frame.github.base_ref),
  });
  if (filled.edits) {
    refusePushes(gitConfigIn(workspace.folder));
    workspace.edits.push(filled.edits);
  }
  return filled;
}
