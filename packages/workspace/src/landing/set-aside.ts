import { systemCode } from '@terminator-kit/core';
import { lstatSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { listSome } from '../paths.ts';
import type { RunFiles } from '../worktree/run-files.ts';

/** Copies of what is written in a worktree during a retest, where the user's files cannot be told from the jobs'. */
export class SetAside {
  readonly #root: string;
  readonly #folder: string;
  readonly #paths = new Set<string>();

  private constructor(root: string, folder: string) {
    this.#root = root;
    this.#folder = folder;
  }

  /** The folder is the repository's, so it outlives the run. It is made with the first copy. */
  static async from({ checkout }: RunFiles, root: string): Promise<SetAside> {
    const time = new Date().toISOString().replaceAll(':', '');
    const folder = await checkout.sharedPath(join('workflow-mcp-kept', `${basename(root)}-${time}`));
    return new SetAside(root, folder);
  }

  async copy(paths: readonly string[]): Promise<void> {
    for (const path of paths) {
      const [from, to] = [join(this.#root, path), join(this.#folder, path)];
      if (!this.#hasContent(path)) continue;
      await rm(to, { recursive: true, force: true });
      await cp(from, to, { recursive: true, verbatimSymlinks: true });
      this.#paths.add(path);
    }
  }

  /** Nothing, if there were no copies. */
  describe(): string | undefined {
    if (this.#paths.size === 0) return undefined;
    return `written in the worktree during the retest, and not merged: ${listSome([...this.#paths])}. Moved to ${this.#folder}`;
  }

  /** A folder that git names without a final slash is a submodule, or has its files named one by one. */
  #hasContent(path: string): boolean {
    try {
      const stats = lstatSync(join(this.#root, path));
      return stats.isFile() || stats.isSymbolicLink() || path.endsWith('/');
    } catch (error) {
      if (['ENOENT', 'ENOTDIR'].includes(systemCode(error) ?? '')) return false;
      throw error;
    }
  }
}
