import {
  outputOf,
  type ProgramOptions,
  type ProgramResult,
  runOnOurTerminal,
  runProgram,
  withLock,
  without,
} from '@terminator-kit/process';
import { resolve } from 'node:path';
import { stepsTo } from './paths.ts';

/** Checking out a large repository takes minutes, and others may be in the queue. */
const GIT_TIMEOUT_MS = 30 * 60_000;
/** A git hook that launches a run exports these, and they would point every command at its checkout. */
const LOCATING_VARIABLES = [
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_IMPLICIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_COMMON_DIR',
  'GIT_PREFIX',
];

const OUR_IDENTITY = {
  GIT_AUTHOR_NAME: 'workflow-mcp',
  GIT_COMMITTER_NAME: 'workflow-mcp',
  GIT_AUTHOR_EMAIL: 'workflow-mcp@localhost',
  GIT_COMMITTER_EMAIL: 'workflow-mcp@localhost',
};

/** An environment in which git finds the repository by the directory that it runs in. */
export function withoutGitLocation(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return without(env, LOCATING_VARIABLES);
}

/** For a `Git` that is to have the settings of a run's environment, and not those of this process. */
export function settingsOf(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { GIT_CONFIG_GLOBAL: undefined, XDG_CONFIG_HOME: undefined, ...withoutGitLocation(env) };
}

/** Git commands in one checkout. */
export class Git {
  readonly directory: string;
  readonly #options: ProgramOptions;

  constructor(directory: string, options: ProgramOptions = {}) {
    this.directory = directory;
    this.#options = options;
  }

  with(env: NodeJS.ProcessEnv): Git {
    return new Git(this.directory, { ...this.#options, env: { ...this.#options.env, ...env } });
  }

  /** The same commands in another folder, which may be relative to this one. */
  at(directory: string): Git {
    return new Git(resolve(this.directory, directory), this.#options);
  }

  /** Gives the next command this on its standard input. */
  given(input: string): Git {
    return new Git(this.directory, { ...this.#options, input });
  }

  /** Runs a command on any number of paths, none of which is read as a pattern. */
  async onPaths(paths: readonly string[], ...args: string[]): Promise<void> {
    if (paths.length === 0) return;
    const pathspecs = paths.map((path) => `:(literal)${path}`).join('\0');
    await this.given(pathspecs).run(...args, '--pathspec-from-file=-', '--pathspec-file-nul');
  }

  get #env(): NodeJS.ProcessEnv {
    return {
      ...withoutGitLocation(process.env),
      GIT_OPTIONAL_LOCKS: '0',
      GIT_TERMINAL_PROMPT: '0',
      ...this.#options.env,
    };
  }

  attempt(...args: string[]): Promise<ProgramResult> {
    return runProgram('git', ['-C', this.directory, ...args], {
      timeoutMs: GIT_TIMEOUT_MS,
      ...this.#options,
      env: this.#env,
    });
  }

  /** Runs on this process's own output, with the user's pager and colours. Gives whether it succeeded. */
  async show(...args: string[]): Promise<boolean> {
    // A pager that the user quits ends git by a signal, which is no failure.
    return !(await runOnOurTerminal('git', ['-C', this.directory, ...args], { env: this.#env })).code;
  }

  async run(...args: string[]): Promise<string> {
    return outputOf(`git ${args.find((word) => /^[a-z][a-z-]*$/.test(word))}`, await this.attempt(...args));
  }

  async succeeds(...args: string[]): Promise<boolean> {
    return (await this.attempt(...args)).exitCode === 0;
  }

  /** The answer to a question that may have none. */
  async ask(...args: string[]): Promise<string | undefined> {
    const { exitCode, stdout } = await this.attempt(...args);
    return exitCode === 0 ? stdout.replace(/\n$/, '') : undefined;
  }

  /** Where git keeps one of its own files for this checkout. */
  async pathOf(name: string): Promise<string> {
    return resolve(this.directory, await this.run('rev-parse', '--git-path', name));
  }

  holds(commit: string, ancestor: string): Promise<boolean> {
    return this.succeeds('merge-base', '--is-ancestor', ancestor, commit);
  }

  /** The files that differ between two revisions, or between one and the working tree. */
  differences(...revisions: string[]): Promise<string[]> {
    return this.list('diff', '--name-only', '--no-renames', '--no-relative', '-z', ...revisions, '--');
  }

  async ignoredAmong(paths: readonly string[]): Promise<string[]> {
    if (paths.length === 0) return [];
    // The dot keeps a name that starts with a colon from being read as a pattern.
    const names = paths.map((path) => `./${path}`).join('\0');
    // Left to itself, git would search the whole index for each path.
    const answer = await this.given(names).ask('check-ignore', '--no-index', '-z', '--stdin');
    if (!answer) return [];
    const tracked = new Set((await this.list('ls-files', '-z')).flatMap(stepsTo));
    return answer
      .split('\0')
      .map((path) => path.slice('./'.length))
      .filter((path) => path !== '' && !tracked.has(path));
  }

  /** Containers and CI machines often have no name set, and git then refuses to commit. */
  async withIdentity(): Promise<Git> {
    if (await this.succeeds('var', 'GIT_COMMITTER_IDENT')) return this;
    return this.with(OUR_IDENTITY);
  }

  /** Makes a commit that no branch holds and no hook sees. */
  async draft(tree: string, parent: string, message: string): Promise<string> {
    return (await this.withIdentity()).given(message).run('commit-tree', tree, '-p', parent);
  }

  /** For commands given `-z`. */
  async list(...args: string[]): Promise<string[]> {
    return (await this.run(...args)).split('\0').filter(Boolean);
  }

  async commitOf(revision: string): Promise<string | undefined> {
    const { exitCode, stdout } = await this.attempt(
      'rev-parse',
      '--verify',
      '--quiet',
      '--end-of-options',
      `${revision}^{commit}`,
    );
    return exitCode === 0 ? stdout.trim() : undefined;
  }

  /** Git fails when it meets a worktree that another git is halfway through adding or removing. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return this.#locked('workflow-mcp-lock', work);
  }

  /** One merge at a time. It has a lock of its own, since a hook of the merge may launch a run. */
  whileNothingLands<T>(work: () => Promise<T>): Promise<T> {
    return this.#locked('workflow-mcp-landing', work);
  }

  /** A place in the folder that all worktrees of the repository share. */
  async sharedPath(name: string): Promise<string> {
    return resolve(this.directory, await this.run('rev-parse', '--git-common-dir'), name);
  }

  async #locked<T>(name: string, work: () => Promise<T>): Promise<T> {
    return withLock(await this.sharedPath(name), work, {
      timeoutMs: GIT_TIMEOUT_MS,
      signal: this.#options.signal,
    });
  }
}
