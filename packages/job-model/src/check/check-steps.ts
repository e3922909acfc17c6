import { didYouMean, messageOf } from '@terminator-kit/core';
import { commandReads } from '../plan/commands.ts';
import { orderJobs } from '../plan/order.ts';
import { compatibleRunners, runnerMaps } from '../plan/runners.ts';
import { checkRunPath } from './check-jobs.ts';
import type { Findings } from '../load/findings.ts';
import {
  isControlStep,
  jobsAndBlocks,
  own,
  type PlacedStep,
  stepsOf,
  toList,
  type Workflow,
} from '../model/workflow.ts';

export function checkSteps(workflow: Workflow, findings: Findings): void {
  const order = orderJobs(workflow.jobs).map(({ id }) => id);
  const seenIds = new Set<string>();
  const backgroundIds = new Set<string>();
  for (const placed of stepsOf(jobsAndBlocks(workflow))) {
    checkKind(placed, findings);
    checkNames(workflow, placed, findings);
    checkRestart(workflow, order, placed, findings);
    const { job, step, at } = placed;
    for (const [index, path] of (step.artifacts ?? []).entries()) {
      checkRunPath('artifact', path, [...at, 'artifacts', index], findings);
    }
    const keyOf = (id: string): string => `${job.at.join('.')} ${id.toLowerCase()}`;
    for (const id of toList(step.wait ?? step.cancel).filter((target) => !backgroundIds.has(keyOf(target)))) {
      findings.error('unknown-step', at, `No earlier background step of "${job.id}" has the id "${id}".`);
    }
    if (step.id === undefined) continue;
    const key = keyOf(step.id);
    if (step.background) backgroundIds.add(key);
    if (seenIds.has(key)) {
      findings.error(
        'duplicate-step-id',
        [...at, 'id'],
        `Two steps of "${job.id}" have the id "${step.id}".`,
      );
    }
    seenIds.add(key);
  }

  const maps = runnerMaps(workflow);
  if (maps[0] && compatibleRunners(workflow)?.length === 0) {
    const offers = [...new Set(maps.map(({ runners }) => `[${runners.join(', ')}]`))].join(' and ');
    findings.error(
      'no-common-runner',
      maps[0].at,
      `No one runner is in every runner map: they offer ${offers}.`,
    );
  }
  for (const [name, { run }] of Object.entries(workflow.file.commands ?? {})) {
    try {
      commandReads(run);
    } catch (error) {
      findings.error('command-template', ['commands', name, 'run'], `Command "${name}": ${messageOf(error)}`);
    }
  }
}

function checkKind({ step, label, at }: PlacedStep, findings: Findings): void {
  const kinds = (
    ['run', 'interactiveRun', 'customRun', 'uses', 'parallel', 'wait', 'wait-all', 'cancel'] as const
  ).filter((key) => step[key] !== undefined);
  const fail = (fault: string): void => findings.error('step-kind', at, `Step "${label}" ${fault}.`);
  if (kinds.length === 0) fail('needs one of run, interactiveRun, customRun, uses or parallel');
  if (kinds.length > 1 && !kinds.every((kind) => /run$/i.test(kind)))
    fail(`cannot have both ${kinds.join(' and ')}`);
  if (at.at(-2) === 'parallel' && (step.parallel || step.interactiveRun)) {
    fail(
      `is in a parallel group, where ${step.parallel ? 'another group' : 'interactiveRun'} is not allowed`,
    );
  }
  if (at.at(-2) === 'parallel' && isControlStep(step))
    fail(`is in a parallel group, where ${kinds[0]} is not allowed`);
  if (step.background && step.interactiveRun) fail('cannot be both interactive and in the background');
  if (step.run !== undefined && step.interactiveRun !== undefined) {
    const message = `Step "${label}" has interactiveRun, so its "run" is used only when there is no terminal.`;
    findings.warn('step-kind', [...at, 'run'], message, 'key');
  }
  if (kinds.length === 1 && step.customRun) {
    const message = `Step "${label}" has only customRun, so it fails unless a host executes it. Add run or interactiveRun.`;
    findings.warn('custom-run-without-fallback', [...at, 'customRun'], message, 'key');
  }
}

function checkNames({ file }: Workflow, { step, at }: PlacedStep, findings: Findings): void {
  const listed = Array.isArray(step.interactiveRun) ? step.interactiveRun : [];
  for (const [index, { command }] of listed.entries()) {
    if (own(file.commands, command)) continue;
    const message = `The command "${command}" is not declared under "commands".${didYouMean(command, Object.keys(file.commands ?? {}))}`;
    findings.error('unknown-command', [...at, 'interactiveRun', index, 'command'], message);
  }
  if (step.choice !== undefined && !own(file.choices, step.choice)) {
    const message = `The choice "${step.choice}" is not declared under "choices".${didYouMean(step.choice, Object.keys(file.choices ?? {}))}`;
    findings.error('unknown-choice', [...at, 'choice'], message);
  }
}

function checkRestart(workflow: Workflow, order: string[], placed: PlacedStep, findings: Findings): void {
  const { job, step, at } = placed;
  const target = step['restart-from'];
  if (target === undefined) return;
  const fail = (message: string): void => findings.error('restart-target', [...at, 'restart-from'], message);
  const ids = workflow.jobs.map(({ id }) => id);
  if (job.at[0] !== 'jobs') fail(`Only a job can ask for a repair, and "${job.id}" is not one.`);
  else if (!ids.includes(target))
    fail(`There is no job "${target}" to restart from.${didYouMean(target, ids)}`);
  else if (order.includes(job.id) && order.indexOf(target) > order.indexOf(job.id)) {
    fail(`job "${job.id}" cannot restart from "${target}", which runs after it.`);
  }
}
