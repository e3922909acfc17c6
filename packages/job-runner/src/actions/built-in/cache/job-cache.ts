import { matchPaths, toText } from '@terminator-kit/job-model';
import { existsSync, lstatSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { JobFrame } from '../../../run/frames.ts';
import type { OwnWorkspace } from '../../../run/setting.ts';
import { digestOfFiles, mentions, pack, unpack } from './archives.ts';
import { type CacheStore, idOf, type Entry, type HostPath, type StoredEntry } from './store.ts';

const OWN_ARCHIVE = 'job.tar';
const SHORT_SHA_LENGTH = 7;

/** The cache as one job sees it, for one `path` input. */
export class JobCache {
  readonly #store: CacheStore;
  readonly #frame: JobFrame;
  readonly #own: OwnWorkspace;
  readonly #patterns: string[];
  readonly #family: string;

  constructor(store: CacheStore, frame: JobFrame, own: OwnWorkspace, patterns: string[]) {
    this.#store = store;
    this.#frame = frame;
    this.#own = own;
    this.#patterns = patterns;
    const anywhere = patterns.map((pattern) => pattern.replace(own.folder, '\0'));
    this.#family = idOf(frame.setting.launch.cwd, relative(own.folder, own.path), anywhere);
  }

  /** In GitHub's order: this branch before its base; each key whole, then as the start of the newest key. */
  find(keys: string[]): StoredEntry | undefined {
    const { ref, base_ref: base } = this.#frame.github;
    const branches = [base, this.#frame.setting.checkout.defaultBranch].filter(Boolean);
    const entries = this.#usableEntries();
    for (const scope of [ref, ...branches.map((name) => `refs/heads/${toText(name)}`)]) {
      const inScope = entries.filter((entry) => entry.ref === scope);
      for (const key of keys) {
        const found =
          inScope.find((entry) => entry.key === key) ?? inScope.find((entry) => entry.key.startsWith(key));
        if (found) return found;
      }
    }
    return undefined;
  }

  /** Puts the files in place, but never over anything outside the job's folder. */
  async restore(entry: StoredEntry, signal: AbortSignal): Promise<void> {
    this.#store.markUsed(entry);
    await unpack(join(entry.folder, OWN_ARCHIVE), this.#own.folder, signal);
    for (const { path, archive } of entry.hostPaths)
      if (archive && !existsSync(path)) await unpack(join(entry.folder, archive), dirname(path), signal);
  }

  /** Why a job must not skip the work that the entry stands for. */
  async doubtAbout({ sources, hostPaths }: Entry, signal: AbortSignal): Promise<string | undefined> {
    if (sources && !this.#sources().some((source) => sources.includes(source)))
      return 'its key names the commit, and uncommitted files may have changed since';
    for (const { path, digest, archive } of hostPaths) {
      const isThere = (archive && !existsSync(path)) || (await digestOfFiles(path, signal)) === digest;
      if (!isThere) return `${path} has changed since, and is left as it is`;
    }
    return undefined;
  }

  /** As on GitHub, the first save of a key stands. */
  async has(key: string, signal: AbortSignal): Promise<boolean> {
    const entry = this.#usableEntries().find((one) => one.key === key && one.ref === this.#frame.github.ref);
    return entry !== undefined && (await this.doubtAbout(entry, signal)) === undefined;
  }

  /** Gives the entry's size. */
  save(key: string, signal: AbortSignal): Promise<number> {
    const { folder, path: workspace } = this.#own;
    const paths = matchPaths(workspace, this.#patterns);
    if (paths.length === 0) throw new Error(`nothing matches ${this.#patterns.join(', ')}`);
    const isOwn = (path: string): boolean => path.startsWith(folder + sep);
    const { sha } = this.#frame.setting.checkout;
    return this.#store.add(async (draft) => {
      const archive = join(draft, OWN_ARCHIVE);
      await pack(
        archive,
        folder,
        paths.filter(isOwn).map((path) => relative(folder, path)),
        signal,
      );
      return {
        version: 1,
        key,
        family: this.#family,
        ref: toText(this.#frame.github.ref),
        boundTo: (await mentions(archive, folder, signal)) ? folder : undefined,
        sources: sha && key.includes(sha.slice(0, SHORT_SHA_LENGTH)) ? this.#sources() : undefined,
        hostPaths: await this.#saveHostPaths(
          paths.filter((path) => !isOwn(path)),
          draft,
          signal,
        ),
      };
    }, signal);
  }

  async #saveHostPaths(paths: string[], draft: string, signal: AbortSignal): Promise<HostPath[]> {
    // A file system that keeps no time of birth gives zero, and then everything counts as the person's.
    const jobBegan = lstatSync(toText(this.#frame.runner.temp)).birthtimeMs || Infinity;
    const saved: HostPath[] = [];
    for (const path of paths) {
      const archive = lstatSync(path).birthtimeMs >= jobBegan ? `host-${saved.length}.tar` : undefined;
      if (archive) await pack(join(draft, archive), dirname(path), [basename(path)], signal);
      saved.push({ path, archive, digest: await digestOfFiles(path, signal) });
    }
    return saved;
  }

  #usableEntries(): StoredEntry[] {
    const { folder } = this.#own;
    return this.#store.entriesOf(this.#family).filter(({ boundTo = folder }) => boundTo === folder);
  }

  /** The round of the run, within which nobody edits the files; and once they are checked out, the edits themselves. */
  #sources(): string[] {
    const { runId, attempt, variables } = this.#frame.setting;
    const { path, edits } = this.#own;
    return [idOf(runId, attempt, variables), ...(existsSync(join(path, '.git')) ? [idOf(edits)] : [])];
  }
}
