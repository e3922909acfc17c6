import { AutomationError } from '@terminator-kit/core';
import type { Job, Variables } from '@terminator-kit/job-model';
import { countChangesAnew } from '@terminator-kit/workspace';
import { archiveRepair } from '../repair/archive.ts';
import { approveWait, openWait, type Plan, rejectWait } from '../repair/machine.ts';
import { isPartOf } from '../report/events.ts';
import { firstLine } from '../report/plain-lines.ts';
import { workingJob } from './judges.ts';
import { checkPrompt } from './launch.ts';
import type { Review } from './options.ts';
import { type SavedRun, tellAgents } from './saved-run.ts';
import type { Session } from './session.ts';
import type { Launch } from './setting.ts';

type Sending = Extract<Review, { type: 'revise' | 'resolve' }>;

/** The job that a revision starts at. */
export function revisedJob({ options, jobs }: Launch): string {
  return options.job ?? (workingJob(jobs) as Job).id;
}

/** The state of a waiting run once the person has answered. */
export function answered(launch: Launch, plan: Plan, saved: SavedRun, review: Review): SavedRun {
  const [job = '', wait] = openWait(saved.position) ?? [];
  if (!wait || ![job, wait.restartFrom].every((id) => plan.jobs.some((other) => other.id === id))) {
    throw new AutomationError(
      'Conflict',
      `The workflow no longer has the job "${job}" as it asked for approval`,
      {
        hint: 'Undo that edit to the workflow, or start a new run.',
      },
    );
  }
  if (review.type !== 'reject') return { ...saved, position: approveWait(saved.position) };
  const { message, file } = wait.question;
  const body = `The user rejected the work: ${commentOf(launch, review.prompt)}\n\nThey had been asked: ${message}${file ? `\nThey had been shown: ${file}` : ''}`;
  return { ...saved, parts: {}, position: rejectWait(plan, saved.position, body) };
}

/** The state of a finished run, already rewound, with what its agents are to do now. */
export function sentBack(launch: Launch, rewound: SavedRun, review: Sending): SavedRun {
  const saved = { ...rewound };
  if (review.type === 'revise') {
    const comment = commentOf(launch, review.prompt);
    saved.revisions = [...(saved.revisions ?? []), comment];
    tellAgents(saved, `The user has sent the work back. It is still in the worktree. They ask: ${comment}`);
  } else {
    const { target, into, conflicts, failure } = review;
    const task = failure
      ? `${into} has moved on, and is now merged into the worktree. Together with it the work fails. Make it pass, and keep what both sides meant.\n\n${failure}`
      : `${into} has moved on, and is being merged into the worktree. These files are in conflict: ${conflicts.join(', ')}. Edit them so that they keep what both sides meant, with no conflict markers left. Do not commit or abort the merge: it is committed for you.`;
    saved.resolving = {
      target,
      into,
      conflicts,
      job: revisedJob(launch),
      task: launch.masker.maskText(task),
    };
    tellAgents(saved, saved.resolving.task);
  }
  checkPrompt(revisionVariables(launch, saved).WORKFLOW_CONTEXT ?? '');
  return saved;
}

/** The task with all that has been asked since, for an agent that reads nothing else. */
export function revisionVariables(
  { prompt = '' }: Launch,
  { revisions = [], resolving }: SavedRun,
): Variables {
  const latest = resolving?.task ?? revisions.at(-1);
  if (latest === undefined) return {};
  const later = revisions.map((comment, index) => `Revision ${index + 1}, asked for by the user: ${comment}`);
  const context = [prompt, ...later, resolving?.task].filter(Boolean).join('\n\n');
  return { WORKFLOW_CONTEXT: context, WORKFLOW_REVISION: latest };
}

/** Notes a person's decision in the run that it has made live again. */
export function recordReview({ launch, run, reporter, saved }: Session, review: Review): void {
  const { revisions = [], position } = saved;
  reporter.reopening = review.type === 'approve' || review.type === 'reject' ? 'wait' : 'revision';
  const earlier = launch.saved?.position.repair;
  if (earlier && earlier.id !== position.repair?.id) archiveRepair(run.directory, earlier, 'superseded');
  if (review.type === 'approve') reporter.milestone('Approved');
  else if (review.type === 'reject') reporter.milestone(`Rejected: ${firstLine(review.prompt.trim())}`);
  else if (review.type === 'resolve') reporter.milestone(`Sent back to be merged with ${review.into}`);
  else {
    countChangesAnew(run.directory, (label) => isPartOf(label, revisedJob(launch)));
    reporter.milestone(`Revision ${revisions.length}: ${firstLine(revisions.at(-1) ?? '')}`);
  }
}

function commentOf({ masker }: Launch, prompt: string): string {
  if (prompt.trim() === '')
    throw new AutomationError('InvalidArgument', 'The comment is empty', { hint: 'Say what should change.' });
  checkPrompt(prompt);
  return masker.maskText(prompt.trim());
}
