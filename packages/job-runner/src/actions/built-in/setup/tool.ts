import type { Variables } from '@terminator-kit/job-model';
import type { ActiveUse } from '../../action-use.ts';

/** A copy of a tool that has been seen to run. */
export interface Installation {
  /** Three numbers. */
  version: string;
  /** The folder of its programs. */
  bin: string;
  /** Its main program, or for Java its home. */
  location: string;
}

export interface Wanted {
  /** As the workflow wrote it. */
  text: string;
  /** A semver range, unless the text names no versions that we can tell. */
  range?: string;
  /** Only the newest that the installer has will do, or the series so many before it. */
  behindNewest?: number;
}

/** What a program prints, or undefined if it is missing or fails. */
export type Ask = (program: string, ...args: string[]) => Promise<string | undefined>;

export interface SetUp {
  active: ActiveUse;
  inputs: Partial<Variables>;
  workspace: string;
  /** Runs a program as the next step would. */
  ask: Ask;
}

/** What `actions/setup-<name>` needs to know about its tool. */
export interface Tool {
  name: string;
  condaPackage?: string;
  /** Where an environment made by conda keeps the programs. */
  condaFolders?: string[];
  /** Inputs that are honoured, beyond those that every tool has, or that change nothing on this host. */
  inputs: string[];
  /** Read when neither a version nor a file is given. */
  defaultVersionFile?: string;
  /** What `.tool-versions` and `mise.toml` call it. */
  aliases?: string[];
  /** The versions in a file that has a format of the tool's own. */
  versionsIn?(path: string, setUp: SetUp): string[] | undefined;
  /** Puts a version in semver's spelling. */
  understand?(text: string): Omit<Wanted, 'text'> | undefined;
  /** Every copy that `ask` can reach by name. */
  find(ask: Ask, wanted: Wanted): AsyncIterable<Installation>;
  /** Why these inputs cannot be honoured. */
  objection?(inputs: Partial<Variables>): string | undefined;
  /** Makes later steps use this copy. */
  use(installation: Installation, setUp: SetUp): Promise<void> | void;
  /** For each value of `cache`, the files without which GitHub fails the step. */
  lockFiles?: Record<string, string[]>;
}
