import { AutomationError } from '@terminator-kit/core';
import type { Variables, WorkflowFile } from '@terminator-kit/job-model';
import type { CheckoutOptions, JobFolder } from '@terminator-kit/workspace';
import type { RunRecord, Usage, WorkflowRegistryService } from '@terminator-kit/run-registry';
import type { Position } from '../repair/machine.ts';

export const SAVED_VERSION = 2;

export interface Hosting {
  github?: boolean;
  committed?: boolean;
  inPlace?: boolean;
  /** Patterns of the `runs-on` labels that mean this host. */
  hostLabels: string[];
}

export type Budget = NonNullable<WorkflowFile['budget']>;

/** The parts of a launch that its record does not hold. */
export interface Settings {
  keepGoing: boolean;
  parallel: number;
  event: string;
  payload?: Record<string, unknown>;
  vars: Variables;
  skipUses: string[];
  secretNames: string[];
  /** Absent in the runs of a release that hosted nothing. */
  hosting?: Hosting;
  /** Runs every `agent` step, in place of the one that the step names. */
  agent?: string;
  /** Over the file's. */
  budget?: Budget;
  allowProtected?: string[];
}

export interface Conversation {
  agent: string;
  /** The agent's own name for it, once it has begun. */
  id?: string;
  /** How many entries of `news` it has been told. */
  heard: number;
  /** What it has used so far, since some agents count from its start. */
  usage?: Usage;
  /** Why its step last failed, masked. Empty if it passed, and absent if it was cut off. */
  ending?: string;
}

/** What an `actions/checkout` step asked for. */
export interface CheckoutUse {
  /** Relative to the workspace. */
  path: string;
  ref: string;
  /** It follows the user's checkout, whatever `ref` names there. */
  isEventCommit: boolean;
  options: CheckoutOptions;
}

export type StepOutcome = 'success' | 'failure' | 'cancelled' | 'skipped';
export type StepResults = Record<
  string,
  { outputs: Variables; outcome: StepOutcome; conclusion: StepOutcome }
>;

/** What the steps before the one at `index` have handed on. */
export interface Checkpoint {
  index: number;
  results: StepResults;
  env: Variables;
  paths: string[];
}

export interface KeptWorkspace {
  folder: JobFolder;
  path: string;
  attempt: number;
  checkouts: CheckoutUse[];
  checkpoint?: Checkpoint;
  /** A digest of the steps before the checkpoint. */
  before?: string;
}

/** What a recovery needs beyond the record. */
export interface SavedRun {
  version: number;
  settings: Settings;
  /** Counts recoveries, from one for the launch itself. */
  attempt?: number;
  runNumber?: string;
  position: Position;
  outputs: Record<string, Variables>;
  /** In a recovery, the outputs that hold a secret that it was not given, as they are stored. */
  withheld?: Record<string, Variables>;
  /** By job: the outputs of each matrix leg or called job that has passed in its current attempt. */
  parts: Record<string, Record<string, Variables>>;
  /** The job that last changed each watched path of the run directory. */
  writers: Record<string, string>;
  /** The step that uploaded each artifact, in the order of their first uploads. */
  uploads?: Record<string, string>;
  /** By job or leg: what its failure left. */
  workspaces?: Record<string, KeptWorkspace>;
  /** By job or leg: the step at which its last attempt went on in a kept workspace. */
  resumedAt?: Record<string, string>;
  /** By job or leg: the `runs-on` label that names another system. */
  notRun?: Record<string, string>;
  /** The worktree exists and its `afterCreated` hook has passed. */
  worktreeReady?: boolean;
  /** The first summary that a step recorded, masked. */
  summary?: string;
  /** What the user has asked for since the launch, oldest first, masked. */
  revisions?: string[];
  /** Set until `job` has reconciled the work with the user's branch. */
  resolving?: { target: string; into: string; conflicts: string[]; job: string; task: string };
  /** What has happened to the run that its agents must hear of, oldest first, masked. */
  news?: string[];
  /** By job and step: the conversation that its agent would continue. */
  conversations?: Record<string, Conversation>;
}

export function newSavedRun(settings: Settings, position: Position): SavedRun {
  return { version: SAVED_VERSION, settings, position, outputs: {}, parts: {}, writers: {} };
}

/** Each `agent` step is told `text`, which must be masked, when it next runs. The caller saves the state. */
export function tellAgents(saved: SavedRun, text: string): void {
  saved.news = [...(saved.news ?? []), text];
}

export async function revisionsOf(registry: WorkflowRegistryService, record: RunRecord): Promise<string[]> {
  return (await registry.readState<SavedRun>(record))?.revisions ?? [];
}

export function checkVersion(saved: SavedRun | undefined): SavedRun | undefined {
  if (!saved || saved.version <= SAVED_VERSION) return saved;
  throw new AutomationError(
    'UnsupportedOperation',
    'This run was saved by a newer release, which must recover it',
  );
}
