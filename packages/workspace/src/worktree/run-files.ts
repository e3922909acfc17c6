import { AutomationError, digestOf } from '@terminator-kit/core';
import { tryLock } from '@terminator-kit/process';
import type { RunRecord } from '@terminator-kit/run-registry';
import { locate } from '../checkout/repository.ts';
import { Git } from '../git.ts';
import { type Manifest, readManifest, updateManifest } from '../manifest/manifest.ts';
import { worktreeOf } from './locate.ts';

/** Where the work of a run that had a worktree lies. */
export class RunFiles {
  readonly record: RunRecord;
  readonly directory: string;
  /** At the top of the checkout that launched the run. */
  readonly checkout: Git;
  readonly branch: string;
  manifest: Manifest;

  private constructor(record: RunRecord, directory: string, checkout: Git, branch: string) {
    this.record = record;
    this.directory = directory;
    this.checkout = checkout;
    this.branch = branch;
    this.manifest = readManifest(directory);
  }

  /** Nothing, if the run had no worktree or its repository is gone. */
  static async find(record: RunRecord, directory: string): Promise<RunFiles | undefined> {
    const { worktreeBranch, originalRepoPath = process.cwd() } = record;
    const location = worktreeBranch ? await locate(originalRepoPath) : undefined;
    return location && new RunFiles(record, directory, new Git(location.root), worktreeBranch as string);
  }

  static async require(record: RunRecord, directory: string): Promise<RunFiles> {
    const { runKey, worktreeBranch, originalRepoPath } = record;
    const files = await RunFiles.find(record, directory);
    if (files) return files;
    if (!worktreeBranch) {
      const message = `Run ${runKey} had no worktree; its changes, if any, are in ${originalRepoPath}`;
      throw new AutomationError('InvalidArgument', message);
    }
    throw new AutomationError('NotFound', `${originalRepoPath}, where run ${runKey} was launched, is gone`, {
      hint: `If the repository has moved, its commits are on ${worktreeBranch} there, and "git worktree repair" reconnects its worktree.`,
    });
  }

  /** The worktree, while it holds the run's work. During a trial merge all of that is committed. */
  get worktree(): Git | undefined {
    return this.manifest.trial ? undefined : worktreeOf(this.record);
  }

  /** Keeps a merge and a removal of this run apart. It does not wait, since a hook of the merge may be pruning. */
  async alone<T>(work: () => Promise<T>): Promise<T> {
    const name = digestOf(this.branch, 16);
    const lock = tryLock(await this.checkout.sharedPath(`workflow-mcp-${name}`));
    if (!lock) throw new AutomationError('Conflict', `Run ${this.record.runKey} is being merged or removed`);
    try {
      this.manifest = readManifest(this.directory);
      return await work();
    } finally {
      lock.release();
    }
  }

  note(change: Manifest): void {
    this.manifest = updateManifest(this.directory, () => change);
  }

  /** An agent may have left the run's branch, so the worktree's own head counts first. */
  async findTip(): Promise<string | undefined> {
    return (
      this.manifest.trial?.tip ??
      (await this.worktree?.commitOf('HEAD')) ??
      this.checkout.commitOf(`refs/heads/${this.branch}`)
    );
  }

  async tip(): Promise<string> {
    const tip = await this.findTip();
    if (tip) return tip;
    throw new AutomationError(
      'NotFound',
      `The branch ${this.branch} no longer exists in ${this.checkout.directory}`,
    );
  }

  /** workflow-mcp's records name none. */
  async base(): Promise<string> {
    return this.record.worktreeBase ?? this.checkout.run('merge-base', 'HEAD', await this.tip());
  }
}
