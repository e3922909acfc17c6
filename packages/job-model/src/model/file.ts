import type { WrittenStep } from './step.ts';
import type { RunConfig, Scalar, ValueMap } from './values.ts';

interface Defaults {
  run?: { shell?: string; 'working-directory'?: string };
}

interface Strategy {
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
  steps?: WrittenStep[];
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
  judge?: boolean;
  'restart-from'?: string;
  'expect-changes'?: boolean;
  protect?: string | string[];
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
  steps?: WrittenStep[];
}

export interface RunDirectoryEntry {
  path: string;
  kind?: 'file' | 'directory';
  description?: string;
  'produced-by'?: string | string[];
}

export const HOOK_NAMES = ['afterCreated', 'afterCompleted', 'afterFailed'] as const;
export type HookName = (typeof HOOK_NAMES)[number];

interface WorktreeDefinition extends Partial<Record<HookName, string | WrittenStep[]>> {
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
  pre?: JobDefinition | WrittenStep[];
  post?: JobDefinition | WrittenStep[];
  repair?: JobDefinition | WrittenStep[];
  templates?: Record<string, JobDefinition>;
  jobs: Record<string, JobDefinition>;
  budget?: { usd?: number; tokens?: number };
  'max-workflows'?: number;
  'system-prompt'?: string;
  'launch-command'?: string;
  'run-directory'?: { description?: string; entries?: RunDirectoryEntry[] };
}
