import { AutomationError, isRecord, readJson, writeAtomically } from '@terminator-kit/core';
import { join } from 'node:path';
import type { TreeState } from './tree-state.ts';

const MANIFEST_VERSION = 1;

/** What a job with `expect-changes` or `protect` is measured against. */
export interface JobLedger {
  /** The tree when the job first began. */
  start?: TreeState;
  /** A stamp of each protected file, as the job must leave it. */
  expected?: Record<string, string>;
  /** Those files and the job's new ones, as its last turn left them. Absent during a turn. */
  left?: Record<string, string>;
}

/** A merge's retest that did not pass. */
export interface FailedRetest {
  /** The branch that the work was tried together with, if that had moved on. */
  into?: string;
  failure: string;
}

/** What is known of a run's files. A run of an earlier release has none of it, so every part may be absent. */
export interface Manifest {
  /** Unlike the record's `startedAt`, this stays through recoveries. */
  launchedAt?: string;
  repository?: string;
  base?: string;
  /** What was put into the worktree for the jobs, each with its stamp from then. */
  brought?: Record<string, string>;
  /** The jobs whose verdict a merge relies on. */
  judges?: string[];
  /** The tree as each job left it when it last passed. */
  judged?: Record<string, TreeState>;
  ledgers?: Record<string, JobLedger>;
  /** For a run without a worktree, the tree before its first job. */
  start?: TreeState;
  /** The tree when the run last looked. */
  seen?: TreeState;
  /** Whether that look was at the run's end. */
  ended?: boolean;
  /** The run's own account of its work, with secrets masked. */
  summary?: string;
  /** Ignored files and folders that the user chose not to merge. */
  leftOut?: string[];
  /** Set while the worktree holds a trial merge in place of the run's work. */
  trial?: { tip: string; branch: string };
  /** Of the conflicts that an agent is resolving, a stamp of each that has no markers, such as a deletion. */
  unmarked?: Record<string, string>;
  /** Set until a later retest passes, the work lands, or the run is reopened. */
  retest?: FailedRetest;
  /** The commit that carried `tip` into the user's branch. */
  landed?: { tip: string; commit: string };
}

const pathIn = (runDirectory: string): string => join(runDirectory, '.run', 'manifest.json');

export function readManifest(runDirectory: string): Manifest {
  const path = pathIn(runDirectory);
  const damaged = (cause?: unknown): AutomationError =>
    new AutomationError('InvalidFile', `${path} is damaged or cannot be read`, {
      cause,
      hint: 'Delete it to have the run treated as one of which nothing was noted.',
    });
  let stored: unknown;
  try {
    stored = readJson(path);
  } catch (cause) {
    throw damaged(cause);
  }
  if (stored === undefined) return {};
  if (!isRecord(stored) || typeof stored.formatVersion !== 'number') throw damaged();
  if (stored.formatVersion <= MANIFEST_VERSION) return stored as Manifest;
  throw new AutomationError(
    'InvalidFile',
    `${path} has format ${stored.formatVersion}, from a newer release`,
    {
      hint: 'Upgrade terminator-kit to read it.',
    },
  );
}

export function updateManifest(runDirectory: string, change: (manifest: Manifest) => Manifest): Manifest {
  const before = readManifest(runDirectory);
  const manifest = { formatVersion: MANIFEST_VERSION, ...before, ...change(before) };
  writeAtomically(pathIn(runDirectory), JSON.stringify(manifest));
  return manifest;
}
