import { describeError, hasCode, messageOf } from '@terminator-kit/core';
import { join } from 'node:path';
import { builtInFor } from '../actions/built-in/index.ts';
import {
  expand,
  expandMap,
  isControlStep,
  type Job,
  matchesAny,
  orderJobs,
  own,
  parseReference,
  readMetadata,
  type Scope,
  type Step,
  stepLabel,
  toList,
} from '@terminator-kit/job-model';
import { serverUrl } from '../github/contexts.ts';
import { resolveCommand, resolveRunConfig } from '../steps/resolve-step.ts';
import { stepVariables } from '../steps/step-environment.ts';
import type { Setting } from './setting.ts';
import { type JobFrame, type JobPlace, launchedCall, openFrame, PASSING, scopeOf } from './frames.ts';
import { openCall } from '../jobs/open-call.ts';
import type { SavedRun } from './saved-run.ts';
import { legsOf } from '../jobs/strategy.ts';

const OMITTED = 'left out by --skip-uses';

const indent = (lines: string[]): string[] =>
  lines.flatMap((text) => text.trimEnd().split('\n')).map((line) => `  ${line}`);

/** The plan, with every command as it would run. Values that only running can give stay as written. */
export function describePlan(setting: Setting, { position }: SavedRun): string {
  const { launch } = setting;
  const { workflow, jobs, options } = launch;
  const { blocks, file } = workflow;
  const describe = (job: Job | undefined, note = ''): string[] => {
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
  return [
    `Dry run of ${workflow.name}. Nothing is run or recorded.`,
    ...(delegates ? ['launch-command:', ...indent([file['launch-command'] ?? ''])] : []),
    ...(launch.prompt === undefined ? describe(blocks.agent_decision) : []),
    ...describe(blocks.pre),
    ...(file.worktree ? ['The jobs run in a git worktree.'] : []),
    ...describe(blocks.afterCreated),
    ...jobs.flatMap((job) =>
      own(position.results, job.id) ? [`${job.id}: already finished`] : describe(job),
    ),
    ...describe(blocks.repair, 'before each repair'),
    ...describe(blocks.post),
    ...describe(blocks.afterCompleted, 'after a success'),
    ...describe(blocks.afterFailed, 'after a failure'),
  ].join('\n');
}

function describeJob(place: JobPlace, note = ''): string[] {
  try {
    return (legsOf(place)?.places ?? [place]).flatMap((leg) => describeLeg(leg, note));
  } catch (error) {
    const cause = messageOf(error);
    return describeLeg(place, cause.includes('"${{') ? 'its matrix is known only when it runs' : cause);
  }
}

function describeLeg(place: JobPlace, note: string): string[] {
  const { job, label, setting } = place;
  const notes = [
    note,
    job.needs.length > 0 && `needs ${job.needs.join(', ')}`,
    job.if != null && `if ${String(job.if).trim()}`,
  ];
  const heading = `${label}${notes.some(Boolean) ? ` [${notes.filter(Boolean).join('; ')}]` : ''}`;
  const docker = job.container || job.services ? ['cannot run here: it needs Docker'] : [];
  const steps = orNote(() => {
    if (job.uses !== undefined) return describeCall(place, job.uses);
    const frame = openFrame(place, setting.scratch);
    return job.steps.flatMap((step, index) => describeStep(frame, step, index));
  });
  return [heading, ...indent([...docker, ...steps])];
}

function describeCall(place: JobPlace, uses: string): string[] {
  const { setting } = place;
  if (matchesAny(uses, setting.launch.settings.skipUses)) return [`${uses}: ${OMITTED}`];
  const { kind, path } = parseReference(uses);
  if (kind === 'remote') return [`calls ${uses}, fetched from ${serverUrl(setting)}`];
  const call = openCall(place, place.call.root, join(place.call.root, path));
  return orderJobs(call.workflow.jobs).flatMap((job) =>
    describeJob({ setting, call, job, label: call.prefix + job.id, contexts: {} }),
  );
}

function describeAction({ setting, call }: JobFrame, uses: string): string {
  if (matchesAny(uses, setting.launch.settings.skipUses)) return OMITTED;
  if (builtInFor(uses)) return 'built in';
  try {
    const { kind, path } = parseReference(uses);
    if (kind === 'remote') return `fetched from ${serverUrl(setting)}`;
    const { runs } = readMetadata(join(kind === 'self' ? call.root : setting.checkout.path, path), uses);
    return runs.steps ? 'a composite action' : 'a JavaScript action';
  } catch (error) {
    return `cannot run here${hasCode(error, 'NotFound') ? ', unless an earlier step makes it' : ''}: ${messageOf(error)}`;
  }
}

function describeStep(frame: JobFrame, step: Step, index: number): string[] {
  const label = stepLabel(step, index);
  const body = orNote(() => {
    if (step.parallel) return step.parallel.flatMap((member, place) => describeStep(frame, member, place));
    if (step.uses !== undefined)
      return [`${step.name === undefined ? '' : `${step.uses}: `}${describeAction(frame, step.uses)}`];
    if (step.cancel !== undefined) return [`ends ${step.cancel}`];
    if (isControlStep(step)) return [`waits for ${toList(step.wait).join(', ') || 'every background step'}`];
    const variables = stepVariables(frame.label, label, frame.setting.scratch);
    const env = { ...expandMap(step.env, scopeOf(frame, PASSING, variables), 'env'), ...variables };
    const withConfig = (custom: boolean): Scope => {
      const runConfig = resolveRunConfig(frame, step, scopeOf(frame, PASSING, env), custom);
      const all = { ...frame.call.workflow.file.runConfig, ...runConfig };
      return scopeOf(
        frame,
        PASSING,
        { ...env, WORKFLOW_RUN_CONFIG: JSON.stringify(runConfig) },
        { runConfig: all },
      );
    };
    const command = resolveCommand(frame, step, withConfig(false))?.command;
    if (step.customRun && (command === undefined || frame.setting.launch.options.stepExecutor?.custom)) {
      return [
        'needs a host executor, which gets the prompt:',
        expand(step.customRun.prompt, withConfig(true)),
      ];
    }
    return [`$ ${command}`];
  });
  const notes = [
    step.parallel && 'at once',
    step.background && 'in the background',
    step.if != null && `if ${String(step.if).trim()}`,
  ].filter(Boolean);
  return [`- ${label}${notes.length > 0 ? ` [${notes.join('; ')}]` : ''}`, ...indent(body)];
}

function orNote(describe: () => string[]): string[] {
  try {
    return describe();
  } catch (error) {
    return [`known only when it runs (${describeError(error)})`];
  }
}
