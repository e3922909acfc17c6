import { headOf, isFile, isRecord, readTextFile } from '@terminator-kit/core';
import { expand, schemaNodes, type Step, type StepCheck } from '@terminator-kit/job-model';
import { join, resolve } from 'node:path';
import type { Wait } from '../repair/machine.ts';
import { type ActiveStep, type Failure, kindOf, type StepKind } from '../steps/step-types.ts';
import { workingDirectory } from '../steps/working-directory.ts';

interface Approval {
  message?: string;
  file?: string;
  /** It was written as one text, which may be either. */
  isBare: boolean;
}

const MAX_SHOWN_LENGTH = 20_000;
const { or, record, text } = schemaNodes;

/** Ends the run's process, and lets a person decide whether the job goes on from here. */
export const approve: StepKind<Approval> = {
  markers: ['approve'],
  ownKeys: {
    approve: {
      ...or(
        record({
          message: text('What the person is asked.'),
          file: text('A text file to show, in the run directory or else the checkout.'),
        }),
        'string',
      ),
      description: 'Waits for "workflow-mcp approve" or "reject". A message, or the path of a file to show.',
    },
  },
  read: ({ approve: written }) => ({
    ...(isRecord(written) ? written : { message: written }),
    isBare: !isRecord(written),
  }),
  label: () => 'Approval',
  check,
  asksPerson: true,
  omission: (_step, { launch }) => (launch.isRetest ? 'a retest asks nobody' : undefined),
  describe: ({ message, file }) => [`waits for approval: ${[message, file].filter(Boolean).join(' ')}`],
  run: async (active) => ask(active),
};

function check(step: Step<Approval>, { file, jobId, inGroup, isInJob, refuse }: StepCheck): void {
  const { strategy, steps = [] } = file.jobs[jobId] ?? {};
  const before = steps.slice(0, steps.findLastIndex((other) => 'approve' in other) + 1);
  if (!isInJob) refuse(`asks for approval, which only a job can, and "${jobId}" is not one`);
  else if (inGroup || step.background) refuse('asks for approval, so it cannot run beside other steps');
  else if (strategy !== undefined) refuse('asks for approval in a matrix. Give it a job of its own');
  else if (before.some(({ background }) => background))
    refuse('asks for approval after a background step, which cannot outlast the wait');
  else if (before.length < steps.length && before.some(({ uses }) => /^actions\/setup-/i.test(uses ?? '')))
    refuse('asks for approval after a setup action, whose tool later steps would lose. Set it up afterwards');
}

function ask(active: ActiveStep<Approval>): Failure | undefined {
  const { step, list, place, label, scope } = active;
  const { attempt, results } = list;
  const { frame } = attempt;
  if (frame.approved?.index === place.index && frame.approved.step === label) return undefined;
  if (frame.call.depth > 0)
    return {
      message: 'A called workflow cannot ask for approval. Ask in the one that calls it',
      final: true,
    };
  // Going on from here would forget that.
  if (list.failure) return { message: 'An earlier step has failed, so there is nothing to approve' };

  const written = expand(step.message, scope).trim();
  const named = step.isBare ? written : expand(step.file, scope);
  const file = named ? findFile(active, named) : undefined;
  if (named && !file && (!step.isBare || /^[\w./-]+\.(md|txt)$/.test(named)))
    return { message: `${named} is in neither the run directory nor the checkout, so it cannot be shown` };
  const message = (step.isBare && file ? '' : written) || (file ? `Approve ${named}?` : 'Go on?');
  attempt.wait = {
    step: label,
    index: place.index,
    restartFrom: step['restart-from'] ?? authorOf(active),
    question: { message, ...(file && show(active, file)) },
    progress: { results: structuredClone(results), env: frame.env, paths: frame.paths },
  };
  return { message, isWaiting: true, isRequest: true, final: true };
}

/** A path in the run directory stays relative, since that moves. */
function findFile(active: ActiveStep, name: string): string | undefined {
  const { directory } = active.list.attempt.frame.setting;
  const inRun = resolve(directory, name);
  if (isFile(inRun))
    return inRun.startsWith(join(directory, '/')) ? inRun.slice(directory.length + 1) : inRun;
  return [resolve(workingDirectory(active, active.scope), name)].find(isFile);
}

function show({ list }: ActiveStep, file: string): Omit<Wait['question'], 'message'> {
  const { session, frame } = list.attempt;
  const whole = session.launch.masker.maskText(readTextFile(resolve(frame.setting.directory, file))).trim();
  const rest = whole.length > MAX_SHOWN_LENGTH ? '\n[Shortened: the file has all of it.]' : '';
  return { file, content: headOf(whole, MAX_SHOWN_LENGTH) + rest };
}

/** The job whose work is being judged: the last so far with an agent, or else with any step but an approval. */
function authorOf({ list, place }: ActiveStep): string {
  const { attempt } = list;
  const { job, setting } = attempt.frame;
  const { jobs } = setting.launch;
  const earlier = [...jobs.slice(0, jobs.indexOf(job)), { ...job, steps: job.steps.slice(0, place.index) }];
  const isAgent = (step: Step): boolean => {
    const kind = kindOf(attempt, step);
    return (kind.isAgent?.(step) ?? false) || (kind.members?.(step) ?? []).some(isAgent);
  };
  const sentBack = earlier
    .flatMap(({ steps }) => steps)
    .findLast((step) => step['restart-from'] !== undefined);
  return (
    earlier.findLast((other) => other['expect-changes'] || other.steps.some(isAgent))?.id ??
    sentBack?.['restart-from'] ??
    earlier.findLast(({ steps }) => steps.some((step) => !kindOf(attempt, step).asksPerson))?.id ??
    job.id
  );
}
