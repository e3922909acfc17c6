import {
  outputOf,
  type ProgramOptions,
  type ProgramResult,
  runOnOurTerminal,
  runProgram,
  withLock,
  without,
} from '@terminator-kit/process';
import { join, resolve } from 'node:path';

/** Checking out a large repository takes minutes, and others may be in the queue. */
const GIT_TIMEOUT_MS = 30 * 60_000;
/** A git hook that launches a run exports these, and they would point every command at its checkout. */
const LOCATING_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_PREFIX'];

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

  get #env(): NodeJS.ProcessEnv {
    return {
      ...without(process.env, LOCATING_VARIABLES),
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
    return outputOf(`git ${args[0]}`, await this.attempt(...args));
  }

  async succeeds(...args: string[]): Promise<boolean> {
    return (await this.attempt(...args)).exitCode === 0;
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

  /** The flags overrule settings that would hide some. */
  changes(): Promise<string[]> {
    return this.list(
      'status',
      '--porcelain',
      '-z',
      '--no-renames',
      '--untracked-files=normal',
      '--ignore-submodules=none',
    );
  }

  /** Git fails when it meets a worktree that another git is halfway through adding or removing. */
  async exclusively<T>(work: () => Promise<T>): Promise<T> {
    const shared = resolve(this.directory, await this.run('rev-parse', '--git-common-dir'));
    return withLock(join(shared, 'workflow-mcp-lock'), work, {
      timeoutMs: GIT_TIMEOUT_MS,
      signal: this.#options.signal,
    });
  }
}
