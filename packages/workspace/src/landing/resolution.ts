import { AutomationError, unlessMissing } from '@terminator-kit/core';
import type { ActiveRun } from '@terminator-kit/run-registry';
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Git } from '../git.ts';
import { hasStamp, stampOf } from '../manifest/tree-state.ts';
import { fillSubmodules } from '../worktree/furnish.ts';
import { RunFiles } from '../worktree/run-files.ts';
import { stage, survey } from '../worktree/survey.ts';
import { conflictsIn } from './admission.ts';
import { mergeInto, NO_HOOKS } from './trial.ts';

const MARKER = /^(<{7}|>{7})( |\r?$)/m;

/** The user's branch, merged into a live run's worktree for its agent to reconcile with the work. */
export class Resolution {
  readonly #run: ActiveRun;
  readonly #files: RunFiles;
  readonly #git: Git;
  readonly #target: string;
  readonly #message: string;

  private constructor(run: ActiveRun, files: RunFiles, git: Git, target: string, into: string) {
    this.#run = run;
    this.#files = files;
    this.#git = git;
    this.#target = target;
    this.#message = `Merge ${into} into run ${run.record.runKey}`;
  }

  static async of(run: ActiveRun, { target, into }: { target: string; into: string }): Promise<Resolution> {
    const files = await RunFiles.require(run.record, run.directory);
    if (files.worktree) return new Resolution(run, files, files.worktree, target, into);
    throw new AutomationError('NotFound', `The worktree of run ${run.record.runKey} is gone`);
  }

  /** Starts the merge, unless it is under way or done. Gives the files that git could not merge. */
  async begin(): Promise<string[]> {
    if (await this.#hasBegun()) return conflictsIn(this.#git);
    // After a kill, or an agent that gave the merge up, there may be edits in its way.
    await this.#commit('Keep the work so far');
    const conflicts = await mergeInto(this.#git, this.#target, this.#message);
    const unmarked = conflicts.filter((path) => !MARKER.test(this.#textOf(path)));
    const stamps = unmarked.map((path) => [path, stampOf(join(this.#git.directory, path))] as const);
    this.#files.note({ unmarked: Object.fromEntries(stamps) });
    await fillSubmodules(this.#files.checkout, this.#git);
    return conflicts;
  }

  /** Commits the merge, since an agent may not be allowed to. Gives instead what is left to do, if anything is. */
  async conclude(conflicts: readonly string[]): Promise<string | undefined> {
    if (!(await this.#hasBegun()))
      return 'The merge was undone. It is started again: resolve it, and leave it be.';
    const marked = conflicts.filter((path) => MARKER.test(this.#textOf(path)));
    if (marked.length > 0) return `These files still hold conflict markers: ${marked.join(', ')}`;
    // Left alone, such a file would drop one side unseen.
    const { unmarked = {} } = this.#files.manifest;
    const undecided = (await conflictsIn(this.#git)).filter(
      (path) =>
        Object.hasOwn(unmarked, path) && hasStamp(join(this.#git.directory, path), unmarked[path] ?? ''),
    );
    if (undecided.length > 0)
      return `These files are still in conflict, though they hold no markers, since they are binary or one side removed them: ${undecided.join(', ')}. Change or remove each, or keep it as it is with "git add".`;
    if (await this.#git.commitOf('MERGE_HEAD')) await this.#commit(this.#message);
    // From here on, the run's work is what it adds to the target.
    this.#run.update({ worktreeBase: this.#target });
    this.#files.note({ base: this.#target, unmarked: undefined });
    return undefined;
  }

  async #hasBegun(): Promise<boolean> {
    return (await this.#git.commitOf('MERGE_HEAD')) === this.#target || this.#git.holds('HEAD', this.#target);
  }

  #textOf(path: string): string {
    const file = join(this.#git.directory, path);
    return unlessMissing(() => lstatSync(file))?.isFile() ? readFileSync(file, 'latin1') : '';
  }

  async #commit(message: string): Promise<void> {
    const found = await survey(this.#files);
    if (found.work.length === 0 && !(await this.#git.commitOf('MERGE_HEAD'))) return;
    await stage(this.#git, found);
    const git = (await this.#git.withIdentity()).given(message);
    await git.run(...NO_HOOKS, 'commit', '--quiet', '--allow-empty', '--file=-');
  }
}
