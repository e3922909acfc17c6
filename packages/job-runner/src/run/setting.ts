import type { Secrets } from '@terminator-kit/core';
import type { Inputs, Job, Selection, Variables, Workflow } from '@terminator-kit/job-model';
import type { WorkflowRegistryService } from '@terminator-kit/run-registry';
import type { Checkout } from '@terminator-kit/workspace';
import type { RunOptions } from './options.ts';
import type { CheckoutUse, Hosting, SavedRun, Settings } from './saved-run.ts';
import type { StoredSecrets } from './stored-secrets.ts';

/** A launch that has passed every check that needs nothing to be run. */
export interface Launch {
  options: RunOptions;
  workflow: Workflow;
  /** The jobs to run, in order. */
  jobs: Job[];
  cwd: string;
  registry: WorkflowRegistryService;
  /** What steps inherit. */
  hostEnv: NodeJS.ProcessEnv;
  prompt?: string;
  env: Variables;
  inputs: Inputs;
  selection: Selection;
  settings: Settings;
  hosting: Hosting;
  secrets: Variables;
  masker: Secrets;
  storedSecrets: StoredSecrets;
  warnings: string[];
  /** In a recovery, what the earlier attempt saved. */
  saved?: SavedRun;
  /** Judging jobs are running again for a merge. */
  isRetest?: boolean;
}

export interface OwnWorkspace {
  /** Holds the workspace, `runner.temp` and all else that is private to the job, and is kept or removed with them. */
  folder: string;
  path: string;
  /** The user's checkout, or the run's worktree. It is only read. */
  source: string;
  /** Identifies the uncommitted files that it has been given so far. */
  edits: string[];
  /** Its folders that follow the source. */
  checkouts: CheckoutUse[];
}

/** Where a job runs. A dry run makes one up. */
export interface Setting {
  launch: Launch;
  runId: string;
  runKey: string;
  /** Digits that stay the same through recoveries. */
  runNumber: string;
  attempt: number;
  directory: string;
  /** For files that last no longer than the run. */
  scratch: string;
  /** Its path is where steps run. */
  checkout: Checkout;
  /** In a worktree, the commit that the run's work is on top of. */
  base?: string;
  /** Set within a job that has a workspace of its own. */
  ownWorkspace?: OwnWorkspace;
  /** Variables that only this part of the run has, such as those of a repair. */
  variables: Variables;
  /** Told to agents about the open repair. */
  repairNotes: string;
  restartTargets: string[];
  /** The job is only being described, for a dry run. */
  isDescribed?: boolean;
}
