import { describeError, messageOf } from '@terminator-kit/core';
import { type Job, matchesAny, orderJobs, own, parseReference, type Step } from '@terminator-kit/job-model';
import { join } from 'node:path';
import { serverUrl } from '../github/contexts.ts';
import { openCall } from '../jobs/open-call.ts';
import { legsOf } from '../jobs/strategy.ts';
import { STEP_KINDS } from '../kinds/index.ts';
import { kindOf, type PlanView } from '../steps/step-types.ts';
import { type JobFrame, type JobPlace, launchedCall, openFrame } from './frames.ts';
import type { SavedRun } from './saved-run.ts';
import type { Setting } from './setting.ts';

type Lines = string[] | Promise<string[]>;

const joined = async (parts: Lines[]): Promise<string[]> => (await Promise.all(parts)).flat();
const indent = (lines: string[]): string[] =>
  lines.flatMap((text) => text.trimEnd().split('\n')).map((line) => `  ${line}`);

/** The plan, with every command as it would run. Values that only running can give stay as written. */
export async function describePlan(setting: Setting, { position }: SavedRun): Promise<string> {
  const { launch } = setting;
  const { workflow, jobs, options } = launch;
  const { blocks, file } = workflow;
  const describe = (job: Job | undefined, note = ''): Lines => {
    if (!job) return [];
    const restartTargets = jobs.slice(0, jobs.indexOf(job) + 1).map(({ id }) => id);
    const place = {
      setting: { ...setting, restartTargets, isDescribed: true },
      call: launchedCall(launch),
      job,
      label: job.id,
      contexts: {},
    };
    return describeJob(place, note);
  };
  const delegates = file['launch-command'] && !options.skipLaunch && !options.recover;
  const lines = await joined([
    [`Dry run of ${workflow.name}. Nothing is run or recorded.`],
    delegates ? ['launch-command:', ...indent([file['launch-command'] ?? ''])] : [],
    launch.prompt === undefined ? describe(blocks.agent_decision) : [],
    describe(blocks.pre),
    file.worktree ? ['The jobs run in a git worktree.'] : [],
    describe(blocks.afterCreated),
    ...jobs.map((job) => (own(position.results, job.id) ? [`${job.id}: already finished`] : describe(job))),
    describe(blocks.repair, 'before each repair'),
    describe(blocks.post),
    describe(blocks.afterCompleted, 'after a success'),
    describe(blocks.afterFailed, 'after a failure'),
  ]);
  return lines.join('\n');
}

function describeJob(place: JobPlace, note = ''): Lines {
  try {
    return joined((legsOf(place)?.places ?? [place]).map((leg) => describeLeg(leg, note)));
  } catch (error) {
    const cause = messageOf(error);
    return describeLeg(place, cause.includes('"${{') ? 'its matrix is known only when it runs' : cause);
  }
}

async function describeLeg(place: JobPlace, note: string): Promise<string[]> {
  const { job, label, setting } = place;
  const needs = job.needs.length > 0 && `needs ${job.needs.join(', ')}`;
  const docker = job.container || job.services ? ['cannot run here: it needs Docker'] : [];
  const steps = await orNote(() =>
    job.uses === undefined
      ? describeSteps(openFrame(place, setting.scratch), job.steps)
      : describeCall(place, job.uses),
  );
  return [heading(label, [note, needs], job), ...indent([...docker, ...steps])];
}

function describeCall(place: JobPlace, uses: string): Lines {
  const { setting } = place;
  if (matchesAny(uses, setting.launch.settings.skipUses)) return [`${uses}: left out by --skip-uses`];
  const { kind, path } = parseReference(uses);
  if (kind === 'remote') return [`calls ${uses}, fetched from ${serverUrl(setting)}`];
  const call = openCall(place, place.call.root, join(place.call.root, path));
  return joined(
    orderJobs(call.workflow.jobs).map((job) =>
      describeJob({ setting, call, job, label: call.prefix + job.id, contexts: {} }),
    ),
  );
}

function describeSteps(frame: JobFrame, steps: readonly Step[]): Promise<string[]> {
  const plan: PlanView = {
    frame,
    kinds: STEP_KINDS,
    describeSteps: (members) => describeSteps(frame, members),
  };
  return joined(
    steps.map(async (step) => {
      const kind = kindOf(plan, step);
      const notes = [kind.note, step.background && 'in the background'];
      return [
        `- ${heading(step.label, notes, step)}`,
        ...indent(await orNote(() => kind.describe(step, plan))),
      ];
    }),
  );
}

function heading(label: string, notes: (string | false | undefined)[], owner: Job | Step): string {
  const shown = [...notes, owner.if != null && `if ${String(owner.if).trim()}`].filter(Boolean);
  return shown.length > 0 ? `${label} [${shown.join('; ')}]` : label;
}

async function orNote(describe: () => Lines): Promise<string[]> {
  try {
    return await describe();
  } catch (error) {
    return [`known only when it runs (${describeError(error)})`];
  }
}
