import type { Policy } from './policy.ts';

export type Scalar = string | number | boolean | null;
/** A map, or one expression that gives a map. */
export type ValueMap = Record<string, Scalar> | string | null;
export type RunConfig = Record<string, Scalar | Scalar[]>;
export type RunnerMap = Record<string, string>;

export interface Step {
  id?: string;
  name?: Scalar;
  if?: Scalar;
  env?: ValueMap;
  run?: Scalar | RunnerMap;
  interactiveRun?: string | RunnerMap | { command: string }[];
  customRun?: { prompt: string; systemPrompt?: string };
  parallel?: Step[];
  background?: boolean;
  wait?: string | string[];
  'wait-all'?: boolean | null;
  cancel?: string;
  uses?: string;
  with?: ValueMap;
  prompt?: string;
  systemPrompt?: string;
  choice?: string;
  runConfig?: RunConfig;
  artifacts?: string[];
  shell?: string;
  'working-directory'?: string;
  'timeout-minutes'?: number | string;
  'continue-on-error'?: boolean | string;
  'restart-from'?: string;
}

export interface Defaults {
  run?: { shell?: string; 'working-directory'?: string };
}

export interface Strategy {
  matrix?: unknown;
  'fail-fast'?: boolean | string;
  'max-parallel'?: number | string;
}

export interface JobDefinition {
  name?: Scalar;
  description?: string;
  needs?: string | string[];
  extends?: string | string[];
  if?: Scalar;
  env?: ValueMap;
  steps?: Step[];
  defaults?: Defaults;
  outputs?: Record<string, Scalar>;
  strategy?: Strategy | string;
  uses?: string;
  with?: ValueMap;
  secrets?: ValueMap;
  container?: unknown;
  services?: unknown;
  'runs-on'?: unknown;
  'system-prompt'?: string;
  'working-directory'?: string;
  'timeout-minutes'?: number | string;
  'continue-on-error'?: boolean | string;
  'max-retries'?: number;
}

export interface InputDefinition {
  description?: string;
  required?: boolean;
  default?: Scalar;
  type?: string;
  options?: Scalar[];
}

export interface Trigger {
  inputs?: Record<string, InputDefinition | null> | null;
  secrets?: Record<string, { required?: boolean } | null> | null;
  outputs?: Record<string, { value?: Scalar }>;
  steps?: Step[];
}

export interface RunDirectoryEntry {
  path: string;
  kind?: 'file' | 'directory';
  description?: string;
  'produced-by'?: string | string[];
}

export const HOOK_NAMES = ['afterCreated', 'afterCompleted', 'afterFailed'] as const;
export type HookName = (typeof HOOK_NAMES)[number];

export interface WorktreeDefinition extends Partial<Record<HookName, string | Step[]>> {
  base?: string;
  path?: string;
  copy?: string | string[];
  keep?: boolean;
}

/** A workflow file with its imports and templates merged in, under the YAML's own key names. */
export interface WorkflowFile {
  name?: string;
  description?: string;
  tags?: string[];
  on?: string | string[] | Record<string, Trigger | null> | null;
  env?: ValueMap;
  defaults?: Defaults;
  workspace?: string;
  runConfig?: RunConfig;
  commands?: Record<string, { run: string; inProcess?: boolean }>;
  choices?: Record<string, Record<string, Scalar | RunConfig>>;
  worktree?: boolean | WorktreeDefinition;
  pre?: JobDefinition | Step[];
  post?: JobDefinition | Step[];
  repair?: JobDefinition | Step[];
  templates?: Record<string, JobDefinition>;
  jobs: Record<string, JobDefinition>;
  'max-workflows'?: number;
  'system-prompt'?: string;
  'launch-command'?: string;
  'run-directory'?: { description?: string; entries?: RunDirectoryEntry[] };
}

export interface Job extends JobDefinition {
  id: string;
  needs: string[];
  steps: Step[];
  /** Where the job and its step list stand in the file. */
  at: string[];
  stepsAt: string[];
}

export type BlockName = 'pre' | 'post' | 'repair' | 'agent_decision' | HookName;

export interface Workflow {
  path: string;
  name: string;
  file: WorkflowFile;
  policy: Policy;
  triggers: Map<string, Trigger>;
  /** In file order. */
  jobs: Job[];
  /** Step lists that run around the jobs. */
  blocks: Partial<Record<BlockName, Job>>;
}

export function toList<T>(value: T | T[] | undefined | null): T[] {
  return value == null ? [] : Array.isArray(value) ? value : [value];
}

/** Reads a key that a user named, which may be one such as `constructor`. */
export function own<T>(map: Record<string, T> | undefined | null, key: string): T | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}

export function stepLabel(step: Step, index: number): string {
  return String(step.name ?? step.uses ?? `step ${index + 1}`);
}

/** Whether the step collects background steps. */
export function isControlStep(step: Step): boolean {
  return step.wait !== undefined || step['wait-all'] !== undefined || step.cancel !== undefined;
}

export interface PlacedStep {
  job: Job;
  step: Step;
  label: string;
  at: (string | number)[];
}

export function jobsAndBlocks(workflow: Workflow): Job[] {
  return [...workflow.jobs, ...Object.values(workflow.blocks)];
}

/** Every step of the given jobs, the members of parallel groups included. */
export function stepsOf(jobs: readonly Job[]): PlacedStep[] {
  const place = (job: Job, steps: Step[], list: PlacedStep['at']): PlacedStep[] =>
    steps.flatMap((step, index) => [
      { job, step, label: stepLabel(step, index), at: [...list, index] },
      ...place(job, step.parallel ?? [], [...list, index, 'parallel']),
    ]);
  return jobs.flatMap((job) => place(job, job.steps, job.stepsAt));
}

export function declaredEntries(workflow: Workflow): RunDirectoryEntry[] {
  return workflow.file['run-directory']?.entries ?? [];
}
