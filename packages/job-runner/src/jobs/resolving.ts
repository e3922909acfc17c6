import { Resolution } from '@terminator-kit/workspace';
import { tellAgents } from '../run/saved-run.ts';
import type { Session } from '../run/session.ts';
import { type Outcome, outcomeOf } from './outcome.ts';

/** Puts a merge that the job is to resolve into the worktree before it, and commits that once the job has. */
export async function whileResolving(
  session: Session,
  job: string,
  work: () => Promise<Outcome>,
): Promise<Outcome> {
  const { saved, run, launch, reporter } = session;
  const { resolving } = saved;
  if (resolving?.job !== job || launch.isRetest) return work();
  const resolution = await Resolution.of(run, resolving);
  const conflicts = await resolution.begin();
  const unheard = conflicts.filter((path) => !resolving.conflicts.includes(path));
  if (unheard.length > 0) {
    resolving.conflicts.push(...unheard);
    tellAgents(saved, launch.masker.maskText(`These files are in conflict too: ${unheard.join(', ')}`));
    session.save();
  }
  const outcome = await work();
  if (outcome.status === 'skipped') return outcomeOf('failure', { message: 'Nothing resolved the merge' });
  if (outcome.status !== 'success') return outcome;
  const message = await resolution.conclude(resolving.conflicts);
  if (message === undefined) {
    saved.resolving = undefined;
    tellAgents(saved, 'That merge is now resolved and committed.');
    reporter.milestone(`Merged ${resolving.into} into the run's branch`);
    return outcome;
  }
  reporter.transition({ type: 'job', job, status: 'failed', reason: message });
  return { ...outcomeOf('fix', { message }), requests: [{ body: message }] };
}
