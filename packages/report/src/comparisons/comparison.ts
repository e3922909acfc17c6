import { AutomationError, namesIn, readJson, writeAtomically } from '@terminator-kit/core';
import { join } from 'node:path';

const FORMAT_VERSION = 1;
const FILE = 'comparison.json';

/** A place in a step's picture, in its pixels. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Difference {
  /** `step` is about the step itself: whether it ran, and whether it passed. */
  what: 'added' | 'removed' | 'name' | 'value' | 'state' | 'step';
  role?: string;
  /** The control's name on the base, or that of one that was added. */
  name?: string;
  base?: string;
  work?: string;
  baseBox?: Box;
  workBox?: Box;
  /** The step before had it too. */
  isRepeated?: boolean;
}

export interface Shot {
  /** A PNG in the comparison's folder. */
  file: string;
  width: number;
  height: number;
}

export interface ComparedStep {
  name: string;
  basePicture?: Shot;
  workPicture?: Shot;
  differences: Difference[];
  /** What also differs between two runs of the base. */
  leftOut: Difference[];
}

/** One sequence on a commit and on the working tree. Its text must be masked already. */
export interface Comparison {
  sequence: string;
  /** As the user named it. */
  base: string;
  baseCommit?: string;
  /** `failed` is that they could not be compared. */
  verdict: 'same' | 'different' | 'failed';
  message: string;
  /** What a reader must know before trusting the verdict. */
  notes: string[];
  /** Why the build or the sequence failed on the working tree. */
  workFailure?: string;
  /** The job and step that asked for it. */
  origin?: string;
  steps: ComparedStep[];
}

export interface KeptComparison {
  comparison: Comparison;
  folder: string;
}

export function keepComparison({ comparison, folder }: KeptComparison): void {
  writeAtomically(join(folder, FILE), JSON.stringify({ formatVersion: FORMAT_VERSION, ...comparison }));
}

/** The latest one of each step in a job's run. */
export function readComparisons(runDirectory: string): KeptComparison[] {
  const parent = join(runDirectory, 'comparisons');
  const latest = new Map<string | undefined, KeptComparison>();
  const numbers = namesIn(parent).map(Number).filter(Number.isInteger);
  for (const folder of numbers.sort((a, b) => a - b).map((number) => join(parent, String(number)))) {
    const stored = readJson<Comparison & { formatVersion: number }>(join(folder, FILE));
    if (stored && stored.formatVersion > FORMAT_VERSION)
      throw new AutomationError('InvalidFile', `${join(folder, FILE)} was written by a newer release`);
    if (stored) latest.set(stored.origin, { comparison: stored, folder });
  }
  return [...latest.values()];
}
