import {
  AutomationError,
  describeError,
  namesIn,
  PRIVATE_FILE,
  readJson,
  writeAtomically,
} from '@terminator-kit/core';
import { type RunAddress, shellWord } from '@terminator-kit/run-registry';
import { existsSync, lstatSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { ownCommand } from './bin-directory.ts';
import { CALLER_IDENTITY, OWN_TERMINAL_ENV } from './launchers.ts';
import { isAlive, removeOnDeath, replaceEnvironment, without } from '@terminator-kit/process';

/** These describe the terminal that a process is in, so the new one's own values stand. */
const TERMINAL_VARIABLES = /^(TMUX|CMUX_|TERM$|TERM_|TERMINFO|COLORTERM$|COLUMNS$|LINES$)/;
/** Options that mean something only in the process that was given them. */
const LOCAL_OPTIONS = ['registry', 'hostEnv', 'signal', 'forceSignal', 'stepExecutor', 'terminal'];

const FOLDER_PREFIX = 'workflow-mcp-launch-';
/** A launcher in another container has a pid that means nothing here, but it is done long before this. */
const ABANDONED_MS = 120_000;

interface LaunchFile<Options> {
  options: Options;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface HandOffAnswer {
  run?: RunAddress;
  error?: string;
}

/** A launch left in a private folder for another process, which answers there once it has registered. */
export class HandOff {
  readonly directory: string;
  /** Its path needs no quoting, since templates put it in shell strings. On Windows it comes quoted if it must. */
  readonly script: string;
  readonly #keep: () => void;

  constructor(options: object, cwd: string, env: NodeJS.ProcessEnv) {
    const usable = process.platform === 'win32' || shellWord(tmpdir()) === tmpdir();
    const parent = usable ? tmpdir() : '/tmp';
    sweep(parent);
    this.directory = mkdtempSync(join(parent, `${FOLDER_PREFIX}${process.pid}-`));
    // It holds the launch's secrets and environment.
    this.#keep = removeOnDeath(this.directory);
    const script = join(this.directory, 'launch');
    this.script = shellWord(script.replaceAll(sep, '/'));
    const portable = Object.fromEntries(
      Object.entries(options).filter(([name]) => !LOCAL_OPTIONS.includes(name)),
    );
    const file: LaunchFile<object> = { options: portable, cwd, env: without(env, CALLER_IDENTITY) };
    writeFileSync(join(this.directory, 'launch.json'), JSON.stringify(file), PRIVATE_FILE);
    const command = [...ownCommand(), 'continue-launch', this.directory].map(shellWord).join(' ');
    writeFileSync(script, `#!/bin/sh\nrm -f -- "$0"\nexec ${command}\n`, { mode: 0o700 });
  }

  get taken(): boolean {
    return !existsSync(join(this.directory, 'launch.json'));
  }

  answer(): HandOffAnswer | undefined {
    return readJson<HandOffAnswer>(join(this.directory, 'answer.json'));
  }

  discard(): void {
    rmSync(this.directory, { recursive: true, force: true, maxRetries: 3 });
    this.#keep();
  }
}

/** Removes the launches of processes that were killed together with their watchdogs. */
function sweep(parent: string): void {
  for (const name of namesIn(parent).filter((each) => each.startsWith(FOLDER_PREFIX))) {
    const [path, pid] = [join(parent, name), parseInt(name.slice(FOLDER_PREFIX.length))];
    try {
      if (Date.now() - lstatSync(path).mtimeMs > ABANDONED_MS && !isAlive({ pid }))
        rmSync(path, { recursive: true });
    } catch {
      // It is another user's, or has just gone.
    }
  }
}

/** Takes over a launch, with the caller's directory and environment, and tells the caller how it began. */
export async function continueLaunch<Options, Result>(
  directory: string,
  run: (options: Options, onRegistered: (run: RunAddress) => void) => Promise<Result>,
): Promise<Result> {
  const file = readJson<LaunchFile<Options>>(join(directory, 'launch.json'));
  if (!file) throw new AutomationError('NotFound', 'This launch was withdrawn, or has already been started');
  rmSync(join(directory, 'launch.json'));
  let answered = false;
  const answer = (reply: HandOffAnswer): void => {
    if (!answered && existsSync(directory))
      writeAtomically(join(directory, 'answer.json'), JSON.stringify(reply));
    answered = true;
  };
  const terminal = Object.entries(process.env).filter(([name]) => TERMINAL_VARIABLES.test(name));
  const caller = Object.entries(file.env).filter(([name]) => !TERMINAL_VARIABLES.test(name));
  replaceEnvironment({ ...Object.fromEntries([...caller, ...terminal]), [OWN_TERMINAL_ENV]: '1' });
  try {
    process.chdir(file.cwd);
    return await run(file.options, ({ workspace, runKey }) => answer({ run: { workspace, runKey } }));
  } catch (error) {
    answer({ error: describeError(error) });
    throw error;
  } finally {
    answer({ error: 'The launch ended before it registered a run' });
  }
}
