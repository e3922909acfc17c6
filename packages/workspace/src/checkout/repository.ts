import { AutomationError, unlessMissing } from '@terminator-kit/core';
import type { RunRecord } from '@terminator-kit/run-registry';
import { realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { Git } from '../git.ts';

export interface Location {
  /** The top of the checkout. */
  root: string;
  /** The same for every worktree of one repository: its main checkout, or else git's own folder. */
  repository: string;
}

export const LOCATING_FLAGS = ['--show-toplevel', '--git-common-dir'];

export async function locate(directory: string): Promise<Location | undefined> {
  const real = unlessMissing(() => realpathSync.native(directory));
  if (!real) return undefined;
  // A host without git can still run workflows.
  const answer = await new Git(real).ask('rev-parse', ...LOCATING_FLAGS).catch(() => undefined);
  return locationFrom(real, answer?.split('\n') ?? []);
}

/** Reads the lines that `git rev-parse` gave for `LOCATING_FLAGS` in that folder. */
export function locationFrom(directory: string, [root, common]: string[]): Location | undefined {
  if (!root || !common) return undefined;
  const shared = realpathSync.native(resolve(realpathSync.native(directory), common));
  return { root: resolve(root), repository: basename(shared) === '.git' ? dirname(shared) : shared };
}

export async function requireLocation(directory: string): Promise<Location> {
  const location = await locate(directory);
  if (location) return location;
  throw new AutomationError('InvalidArgument', `${resolve(directory)} is not in a git repository`);
}

export async function repositoryAt(directory: string): Promise<string | undefined> {
  return (await locate(directory))?.repository;
}

export async function repositoryOf({ originalRepoPath }: RunRecord): Promise<string | undefined> {
  return originalRepoPath === undefined ? undefined : repositoryAt(originalRepoPath);
}
