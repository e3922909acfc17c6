import { isRecord, throwIfErrors } from '@terminator-kit/core';
import { basename, extname, resolve } from 'node:path';
import { checkCalls, MAX_CALL_DEPTH } from '../check/check-calls.ts';
import { checkExpressions } from '../check/check-expressions.ts';
import { checkJobs } from '../check/check-jobs.ts';
import { checkRunConfig } from '../check/check-run-config.ts';
import { checkAgainstSchema } from '../check/check-schema.ts';
import { checkSteps } from '../check/check-steps.ts';
import { type Finding, Findings } from './findings.ts';
import { applyTemplates, readWithImports } from './merge-sources.ts';
import {
  type BlockName,
  HOOK_NAMES,
  type Job,
  type JobDefinition,
  type Step,
  stepsOf,
  toList,
  type Trigger,
  type Workflow,
  type WorkflowFile,
} from '../model/workflow.ts';
import { policyFor } from '../model/policy.ts';
import { repositoryOf } from '../model/reference.ts';
import { OWN_JOB_KEYS, OWN_STEP_KEYS, OWN_WORKFLOW_KEYS, WORKFLOW_SCHEMA } from '../model/schema.ts';

export interface CheckOptions {
  /** The `runConfig` keys that the host reads. With them, a key that nothing reads is an error. */
  runConfigKeys?: readonly string[];
}

export interface LoadedWorkflow {
  /** Absent when the file's shape is too broken to check further. */
  workflow?: Workflow;
  findings: Finding[];
}

/** A file outside `.github/workflows/` looks in `cwd` for the workflows that it calls. */
export function loadWorkflow(given: string, options: CheckOptions = {}, cwd = '.'): LoadedWorkflow {
  const root = repositoryOf(resolve(given)) ?? cwd;
  const loaded = new Map<string, LoadedWorkflow>();
  const load = (path: string, callers: string[]): LoadedWorkflow => {
    if (callers.includes(path))
      throw new Error(
        `Workflows call each other in a cycle: ${[...callers, path].map((file) => basename(file)).join(' → ')}`,
      );
    if (callers.length >= MAX_CALL_DEPTH)
      throw new Error(`Workflows call each other more than ${MAX_CALL_DEPTH} levels deep`);
    const result =
      loaded.get(path) ??
      loadFile(path, options, (called) => load(resolve(root, called), [...callers, path]));
    loaded.set(path, result);
    return result;
  };
  return load(resolve(given), []);
}

function loadFile(
  path: string,
  options: CheckOptions,
  loadCalled: (path: string) => LoadedWorkflow,
): LoadedWorkflow {
  const findings = new Findings(path);
  findings.root = readWithImports(path, findings);
  if (findings.root) checkAgainstSchema(WORKFLOW_SCHEMA, findings);
  if (findings.hasErrors) return { findings: findings.list };

  const file = findings.root as WorkflowFile;
  const hasTemplateJobs = Object.keys(file.jobs).some((id) => id.startsWith('.'));
  applyTemplates(file, findings);
  const parts = toWorkflow(path, file);
  const onlyGitHubKeys = !hasTemplateJobs && !usesOwnKeys(parts);
  const workflow = { ...parts, policy: policyFor({ onlyGitHubKeys, repository: repositoryOf(path) }) };
  if (workflow.policy.refusesUnknownKeys)
    findings.escalate(({ code, location }) => code === 'unknown-key' && !location.startsWith('on.'));
  checkJobs(workflow, findings);
  checkSteps(workflow, findings);
  checkExpressions(workflow, findings);
  checkRunConfig(workflow, findings, options.runConfigKeys);
  checkCalls(workflow, findings, loadCalled);
  return { workflow, findings: findings.list };
}

/** Throws every error at once. A job that needs Docker is refused only by a launch that includes it. */
export function requireWorkflow(path: string, cwd?: string): Required<LoadedWorkflow> {
  const { workflow, findings } = loadWorkflow(path, {}, cwd);
  throwIfErrors(findings.filter(({ code }) => code !== 'needs-docker'));
  return { workflow: workflow as Workflow, findings };
}

/** The file with its imports and templates merged in, under the YAML's own key names. */
export function parseWorkflowFile(path: string): WorkflowFile {
  return requireWorkflow(path).workflow.file;
}

function toWorkflow(path: string, file: WorkflowFile): Omit<Workflow, 'policy'> {
  const triggers = new Map<string, Trigger>(
    isRecord(file.on)
      ? Object.entries(file.on).map(([name, trigger]) => [name, isRecord(trigger) ? trigger : {}])
      : toList(file.on).map((name) => [name, {}]),
  );
  const blocks: Workflow['blocks'] = {};
  const addBlock = (
    id: BlockName,
    block: JobDefinition | Step[] | string | undefined,
    at: string[],
  ): void => {
    if (block !== undefined)
      blocks[id] = toJob(id, typeof block === 'string' ? [{ name: id, run: block }] : block, at);
  };
  addBlock('agent_decision', triggers.get('agent_decision')?.steps, ['on', 'agent_decision', 'steps']);
  for (const id of ['pre', 'post', 'repair'] as const) addBlock(id, file[id], [id]);
  const hooks = typeof file.worktree === 'object' ? file.worktree : {};
  for (const id of HOOK_NAMES) addBlock(id, hooks[id], ['worktree', id]);
  return {
    path,
    name: String(file.name ?? basename(path, extname(path))),
    file,
    triggers,
    jobs: Object.entries(file.jobs).map(([id, job]) => toJob(id, job, ['jobs', id])),
    blocks,
  };
}

function toJob(id: string, definition: JobDefinition | Step[], at: string[]): Job {
  if (Array.isArray(definition)) return { id, needs: [], steps: definition, at, stepsAt: at };
  const { needs, steps = [] } = definition;
  return { ...definition, id, needs: toList(needs), steps, at, stepsAt: [...at, 'steps'] };
}

function usesOwnKeys({ path, file, triggers, jobs }: Omit<Workflow, 'policy'>): boolean {
  // GitHub has `parallel` too, so only the file's place can say whose it is.
  const { parallel: _shared, ...unshared } = OWN_STEP_KEYS;
  const stepKeys = repositoryOf(path) === undefined ? OWN_STEP_KEYS : unshared;
  const hasAny = (value: object, keys: object): boolean => Object.keys(keys).some((key) => key in value);
  return (
    hasAny(file, OWN_WORKFLOW_KEYS) ||
    triggers.has('user_prompt') ||
    triggers.has('agent_decision') ||
    jobs.some((job) => hasAny(job, OWN_JOB_KEYS)) ||
    stepsOf(jobs).some(({ step }) => hasAny(step, stepKeys) || isRecord(step.run))
  );
}
