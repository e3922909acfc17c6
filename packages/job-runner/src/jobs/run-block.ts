import { type BlockName, conditionHolds } from '@terminator-kit/job-model';
import type { Setting } from '../run/setting.ts';
import { jobScope, PASSING, placeOf } from '../run/frames.ts';
import { type Outcome, outcomeOf } from './outcome.ts';
import { runAttempts } from './run-attempts.ts';
import { reportOutcome } from './job-run.ts';
import type { Session } from '../run/session.ts';

const PHASES: Partial<Record<BlockName, string>> = {
  pre: 'pre',
  post: 'post',
  repair: 'repair',
  agent_decision: 'trigger',
};

/** Runs `pre`, `post`, triage, the trigger or a hook as a job of that name, if the workflow has it. */
export async function runBlock(
  session: Session,
  name: BlockName,
  setting: Setting,
  signal: AbortSignal,
  stdout?: number,
): Promise<Outcome> {
  const job = session.launch.workflow.blocks[name];
  if (!job) return outcomeOf('success');
  const place = placeOf(setting, job);
  const { WORKFLOW_OUTCOME: ending } = setting.variables;
  const status = { ...PASSING, failure: ending === 'failed', cancelled: ending === 'interrupted' };
  if (job.if !== undefined && !conditionHolds(job.if, jobScope(place, status))) {
    session.reporter.transition({
      type: 'job',
      job: name,
      status: 'skipped',
      reason: 'its condition is false',
    });
    return outcomeOf('success');
  }
  session.cursor.moveTo(PHASES[name] ?? 'worktree', name);
  session.reporter.transition({ type: 'job', job: name, status: 'running' });
  const startedAt = performance.now();
  let outcome = await runAttempts(session, place, signal, stdout);
  const { failure, requests } = outcome;
  if (outcome.status === 'fix' && name === 'repair') {
    outcome = { ...outcome, status: failure ? 'failure' : 'success' };
  } else if (outcome.status === 'fix') {
    const message = `only a job can ask for a repair\n\n${requests.map(({ body }) => body).join('\n\n')}`;
    outcome = outcomeOf('failure', { ...failure, message });
  }
  reportOutcome(session, name, outcome, performance.now() - startedAt);
  return outcome;
}
