import { isRecord } from '@terminator-kit/core';
import { basename, extname } from 'node:path';
import { HOOK_NAMES, type JobDefinition, type Trigger, type WorkflowFile } from '../model/file.ts';
import { type Occasion, policyFor } from '../model/policy.ts';
import { repositoryOf } from '../model/reference.ts';
import { OWN_JOB_KEYS, OWN_STEP_KEYS, OWN_WORKFLOW_KEYS } from '../model/schema.ts';
import type { StepSyntaxes } from '../model/step-syntax.ts';
import type { WrittenStep } from '../model/step.ts';
import { toList } from '../model/values.ts';
import type { BlockName, Job, Workflow } from '../model/workflow.ts';
import { compatibleRunners, runnerMaps } from '../plan/runners.ts';
import type { Findings } from './findings.ts';
import { applyTemplates } from './merge-sources.ts';
import { type PlacedStep, readSteps } from './read-steps.ts';

/** Turns a file that has passed the schema into what it means: its jobs, its steps' kinds and its policy. */
export function readWorkflow(
  kinds: StepSyntaxes,
  path: string,
  file: WorkflowFile,
  findings: Findings,
  occasion: Occasion,
): { workflow: Workflow; stepsByJob: Map<Job, PlacedStep[]> } {
  const hasTemplateJobs = Object.keys(file.jobs).some((id) => id.startsWith('.'));
  applyTemplates(file, findings);
  const triggers = new Map<string, Trigger>(
    isRecord(file.on)
      ? Object.entries(file.on).map(([name, trigger]) => [name, isRecord(trigger) ? trigger : {}])
      : toList(file.on).map((name) => [name, {}]),
  );

  const stepsByJob = new Map<Job, PlacedStep[]>();
  const toJob = (id: string, written: JobDefinition | WrittenStep[], at: string[]): Job => {
    const definition = Array.isArray(written) ? { steps: written } : written;
    const stepsAt = Array.isArray(written) ? at : [...at, 'steps'];
    const { steps, placed } = readSteps(kinds, definition.steps ?? [], stepsAt);
    const job = { ...definition, id, needs: toList(definition.needs), steps, at };
    stepsByJob.set(job, placed);
    return job;
  };
  const jobs = Object.entries(file.jobs).map(([id, job]) => toJob(id, job, ['jobs', id]));

  const blocks: Workflow['blocks'] = {};
  const addBlock = (
    id: BlockName,
    block: JobDefinition | WrittenStep[] | string | undefined,
    at: string[],
  ): void => {
    if (block !== undefined)
      blocks[id] = toJob(id, typeof block === 'string' ? [{ name: id, run: block }] : block, at);
  };
  addBlock('agent_decision', triggers.get('agent_decision')?.steps, ['on', 'agent_decision', 'steps']);
  for (const id of ['pre', 'post', 'repair'] as const) addBlock(id, file[id], [id]);
  const hooks = typeof file.worktree === 'object' ? file.worktree : {};
  for (const id of HOOK_NAMES) addBlock(id, hooks[id], ['worktree', id]);

  const steps = [...stepsByJob.values()].flat();
  const runners = compatibleRunners(runnerMaps(steps));
  const repository = repositoryOf(path);
  const stepKeys = ownStepKeys(kinds, repository);
  const usesOwnKeys =
    hasTemplateJobs ||
    runners !== undefined ||
    hasAny(file, OWN_WORKFLOW_KEYS) ||
    triggers.has('user_prompt') ||
    triggers.has('agent_decision') ||
    jobs.some((job) => hasAny(job, OWN_JOB_KEYS)) ||
    steps.some(({ written }) => hasAny(written, stepKeys));
  const policy = policyFor({ onlyGitHubKeys: !usesOwnKeys, repository }, occasion);
  const name = String(file.name ?? basename(path, extname(path)));
  const { sources } = findings;
  return { workflow: { path, sources, name, file, policy, triggers, jobs, blocks, runners }, stepsByJob };
}

function ownStepKeys(kinds: StepSyntaxes, repository: string | undefined): object {
  return Object.values(kinds).reduce<object>(
    (keys, { ownKeys, sharedKeys }) => ({ ...keys, ...ownKeys, ...(repository === undefined && sharedKeys) }),
    OWN_STEP_KEYS,
  );
}

function hasAny(value: object, keys: object): boolean {
  return Object.keys(keys).some((key) => key in value);
}
