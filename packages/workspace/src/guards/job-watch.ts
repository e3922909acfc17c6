import { AutomationError } from '@terminator-kit/core';
import { join } from 'node:path';
import { locate } from '../checkout/repository.ts';
import { Git } from '../git.ts';
import { type JobLedger, readManifest, updateManifest } from '../manifest/manifest.ts';
import {
  changedAt,
  changedSince,
  hasStamp,
  readTreeState,
  stampOf,
  type TreeState,
} from '../manifest/tree-state.ts';
import { coveredBy, pathsWithin } from '../paths.ts';
import { dependencyFolderOf } from '../worktree/rebuildable.ts';

export interface WatchRequest {
  runDirectory: string;
  /** Where the job runs. Protected paths start here. */
  directory: string;
  job: string;
  isProtected?(path: string): boolean;
  /** When a killed attempt at the run stopped changing files. */
  diedAt?: number;
}

export interface Breach {
  path: string;
  isRemoved: boolean;
}

/** Tells what one job has done to the files, over all of its turns, from what others did between them. */
export class JobWatch {
  readonly #request: WatchRequest;
  readonly #root: Git;
  readonly #here: Git;
  #ledger: JobLedger;

  private constructor(request: WatchRequest, root: string) {
    this.#request = request;
    this.#root = new Git(root);
    this.#here = new Git(request.directory);
    const { ledgers = {} } = readManifest(request.runDirectory);
    this.#ledger = (Object.hasOwn(ledgers, request.job) && ledgers[request.job]) || {};
  }

  /** Call before each turn of the job, and `close` after it. */
  static async open(request: WatchRequest): Promise<JobWatch> {
    const location = await locate(request.directory);
    if (!location) {
      const message = `expect-changes and protect need a git repository, and ${request.directory} is not in one`;
      throw new AutomationError('InvalidArgument', message);
    }
    const watch = new JobWatch(request, location.root);
    const { start = await readTreeState(watch.#root) } = watch.#ledger;
    watch.#note({ start, expected: watch.#expectation(await watch.#protectedFiles()) });
    return watch;
  }

  get protectsNothing(): boolean {
    return Object.keys(this.#ledger.expected ?? {}).length === 0;
  }

  /** Gives the protected files that are not as the job found them. It reads each, so git's index cannot hide one. */
  async close(): Promise<Breach[]> {
    const { directory, isProtected } = this.#request;
    this.#note({ ...this.#ledger, left: Object.fromEntries(await this.#protectedFiles()) });
    return Object.entries(this.#ledger.expected ?? {})
      .filter(([path, stamp]) => isProtected?.(path) && !hasStamp(join(directory, path), stamp))
      .map(([path]) => ({ path, isRemoved: hasStamp(join(directory, path), '') }));
  }

  /** Whether any file differs from when the job first began. What was committed and then undone does not. */
  async hasChangedFiles(registryHome: string): Promise<boolean> {
    const git = this.#root;
    const start = this.#ledger.start as TreeState;
    const now = await readTreeState(git);
    // The registry may lie in the checkout, and the run itself writes to it.
    const isOurs = coveredBy(pathsWithin(git.directory, [registryHome]));
    const changed = (await changedSince(git, start, now)).filter((path) => !isOurs(path));
    if (!start.head) return changed.length > 0 || now.head !== '';
    const differing = new Set([
      ...(await git.differences(start.head)),
      ...(await git.list('ls-files', '-z', '--others', '--exclude-standard')),
    ]);
    return changed.some((path) => Object.hasOwn(start.files, path) || differing.has(path));
  }

  /** How the files differ from the commit that the job first began on, for those that it found unchanged. */
  async diffOf(paths: readonly string[]): Promise<string> {
    const { start } = this.#ledger;
    const prefix = await this.#here.run('rev-parse', '--show-prefix');
    const committed = paths.filter((path) => start && !Object.hasOwn(start.files, prefix + path));
    if (!start?.head || committed.length === 0) return '';
    const literals = committed.map((path) => `:(literal)${path}`);
    const flags = ['--no-ext-diff', '--no-color', '--relative'];
    return (await this.#here.ask('diff', ...flags, start.head, '--', ...literals)) ?? '';
  }

  /** What others changed since the job's last turn is the new truth. What the job itself made stays its own. */
  #expectation(now: Map<string, string>): Record<string, string> {
    const { directory, diedAt } = this.#request;
    if (!this.#ledger.expected) return Object.fromEntries(now);
    const expected = new Map(Object.entries(this.#ledger.expected));
    const left = this.#ledger.left && new Map(Object.entries(this.#ledger.left));
    for (const path of new Set([...expected.keys(), ...now.keys()])) {
      const stamp = now.get(path);
      const isOthers = left
        ? left.get(path) !== stamp && (expected.has(path) || !left.has(path))
        : diedAt !== undefined && changedAt(join(directory, path)) > diedAt;
      if (isOthers && stamp) expected.set(path, stamp);
      else if (isOthers) expected.delete(path);
    }
    return Object.fromEntries(expected);
  }

  async #protectedFiles(): Promise<Map<string, string>> {
    const { directory, isProtected } = this.#request;
    if (!isProtected) return new Map();
    const listed = await this.#here.list('ls-files', '-z', '--cached', '--others', '--exclude-standard');
    const stamps = [...new Set([...listed, ...Object.keys(this.#ledger.expected ?? {})])]
      .filter((path) => isProtected(path) && !dependencyFolderOf(path))
      .map((path) => [path, stampOf(join(directory, path))] as const);
    return new Map(stamps.filter(([, stamp]) => stamp !== ''));
  }

  #note(ledger: JobLedger): void {
    const { runDirectory, job } = this.#request;
    this.#ledger = ledger;
    updateManifest(runDirectory, ({ ledgers }) => ({ ledgers: { ...ledgers, [job]: ledger } }));
  }
}

/** Has these jobs' changes counted from their next turn. */
export function countChangesAnew(runDirectory: string, isMeant: (job: string) => boolean): void {
  updateManifest(runDirectory, ({ ledgers = {} }) => ({
    ledgers: Object.fromEntries(
      Object.entries(ledgers).map(([job, ledger]) => [
        job,
        isMeant(job) ? { ...ledger, start: undefined } : ledger,
      ]),
    ),
  }));
}
