import { PRIVATE_FOLDER, unlessMissing } from '@terminator-kit/core';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { locate } from '../checkout/repository.ts';
import { readStatus, uncommitted } from '../checkout/status.ts';
import { Git, settingsOf } from '../git.ts';
import { within } from '../paths.ts';

/** A working tree that differs from its commit, as a tree of git's. */
export interface Edits {
  tree: string;
  /** The folder with the objects that the repository lacks. */
  objects: string;
}

/** What a workspace borrows from a repository on this machine. */
export interface Lender {
  git: Git;
  objects: string;
  objectFormat: string;
  /** The commits whose parents it lacks. */
  shallow: string[];
  origin: string | undefined;
  /** It fetches files only as they are needed. */
  isPartial: boolean;
}

interface Surroundings {
  /** For what is made on the way. It must outlast the last checkout. */
  scratch: string;
  /** Never copied, should it lie in the checkout. */
  registryHome: string;
  env: NodeJS.ProcessEnv;
}

/** These would write beside the user's index, or stop at a line ending. */
const READ_ONLY = ['core.splitIndex', 'core.fsmonitor', 'core.untrackedCache', 'core.safecrlf'].flatMap(
  (key) => ['-c', `${key}=false`],
);

/** The folder that workspaces are filled from. It is read once, so all of them get the same files, and never written. */
export class Source {
  readonly root: string;
  /** Absent when the folder is no repository. */
  readonly lender: Lender | undefined;
  readonly #surroundings: Surroundings;
  readonly #edits = new Map<string, Promise<Edits | undefined>>();
  readonly #nested = new Map<string, Promise<Source>>();

  private constructor(root: string, lender: Lender | undefined, surroundings: Surroundings) {
    this.root = root;
    this.lender = lender;
    this.#surroundings = surroundings;
  }

  /** The repository around `directory`, unless that has workflows of its own and so stands for a whole one. */
  static async at(directory: string, surroundings: Surroundings): Promise<Source> {
    const real = realpathSync.native(directory);
    const root = (await locate(real))?.root;
    if (root === undefined || (root !== real && existsSync(join(real, '.github', 'workflows'))))
      return new Source(real, undefined, surroundings);
    const git = new Git(root, { env: settingsOf(surroundings.env) });
    return new Source(root, await lenderAt(git), surroundings);
  }

  /** The submodule at `path`, if the user has checked it out. */
  async submodule(path: string): Promise<Source | undefined> {
    const folder = join(this.root, path);
    if (!existsSync(join(folder, '.git'))) return undefined;
    if (!this.#nested.has(path)) this.#nested.set(path, Source.at(folder, this.#surroundings));
    return this.#nested.get(path);
  }

  /** All that `git add --all` would take, if that is not just `commit`. An empty `commit` stands for none. */
  editsOver(commit: string): Promise<Edits | undefined> {
    const edits = this.#edits.get(commit) ?? this.#readEdits(commit);
    this.#edits.set(commit, edits);
    return edits;
  }

  async #readEdits(commit: string): Promise<Edits | undefined> {
    const { scratch, registryHome, env } = this.#surroundings;
    const { lender, root } = this;
    const store = mkdtempSync(join(scratch, 'edits-'));
    let git = lender?.git;
    if (!git) {
      await new Git(store).run('init', '--quiet', '--bare', '--template=');
      git = new Git(root, { env: { ...settingsOf(env), GIT_DIR: store, GIT_WORK_TREE: root } });
    }
    const status = await readStatus(git);
    if (commit !== '' && status.head === commit && uncommitted(status).length === 0) return undefined;

    const [objects, index] = [join(store, 'objects'), join(store, 'index')];
    mkdirSync(objects, PRIVATE_FOLDER);
    const ownIndex = await git.pathOf('index');
    // Git trusts an entry only if it is older than the index, so the copy must be no younger.
    if (lender && existsSync(ownIndex)) cpSync(ownIndex, index, { preserveTimestamps: true });
    const aside = git.with({
      GIT_INDEX_FILE: index,
      GIT_OBJECT_DIRECTORY: objects,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: lender?.objects.includes(delimiter)
        ? JSON.stringify(lender.objects)
        : lender?.objects,
    });
    const home = within(root, realpathSync.native(registryHome));
    const repositories = status.untracked.filter((path) => path.endsWith('/'));
    const isHomeSeen = home && status.untracked.some((path) => path.startsWith(`${home}/`));
    const left = [...repositories, ...(isHomeSeen ? [home] : [])].map((path) => `:(exclude,literal)${path}`);
    await aside
      .given(['.', ...left].join('\0'))
      .run(...READ_ONLY, 'add', '--all', '--sparse', '--pathspec-from-file=-', '--pathspec-file-nul');
    const tree = await aside.run(...READ_ONLY, 'write-tree');
    const isSame = commit !== '' && tree === (await git.run('rev-parse', `${commit}^{tree}`));
    return isSame ? undefined : { tree, objects };
  }
}

async function lenderAt(git: Git): Promise<Lender> {
  const [facts, url, promisor] = await Promise.all([
    git.run('rev-parse', '--show-object-format', '--git-path', 'objects', '--git-path', 'shallow'),
    git.ask('config', '--get', 'remote.origin.url'),
    git.ask('config', '--bool', '--get', 'remote.origin.promisor'),
  ]);
  const [objectFormat = '', objects = '', shallow = ''] = facts.split('\n');
  const boundary = unlessMissing(() => readFileSync(resolve(git.directory, shallow), 'utf8')) ?? '';
  return {
    git,
    objectFormat,
    objects: resolve(git.directory, objects),
    shallow: boundary.split('\n').filter(Boolean),
    origin: url && (url.includes(':') || url.startsWith('~') ? url : resolve(git.directory, url)),
    isPartial: promisor === 'true',
  };
}
