import {
  AutomationError,
  describeError,
  digestOf,
  packageVersion,
  type Progress,
  tailOf,
  writeAtomically,
} from '@terminator-kit/core';
import { nodeProgram, runProgram } from '@terminator-kit/process';
import { dependenciesOf, installMissing } from '@terminator-kit/ts-project';
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Compilation, compilationOf } from './compiler-config.ts';
import { readOutput, type TypeProblem } from './problems.ts';

const CHECK_TIMEOUT_MS = 300_000;
/** Development packages that a check needs. */
const FOR_THE_CHECK = /^(?:@types\/|@tsconfig\/|bun-types$)/;
const SHIPPED = ['typescript', '@types/node'];

export interface Checked {
  problems: TypeProblem[];
  /** All that the compiler read. */
  files: string[];
}

/** Checks one project's types. It writes only under `.mediar`, and into `node_modules` what is missing there. */
export class Checker {
  readonly #folder: string;
  readonly #entry: string | undefined;
  readonly #compilation: Compilation;

  constructor(folder: string, entry: string | undefined) {
    this.#folder = folder;
    this.#entry = entry;
    this.#compilation = compilationOf(folder, entry);
  }

  /** Changes with any setting that could change the result. */
  get settings(): string {
    return digestOf(JSON.stringify([packageVersion(), this.#compilation]));
  }

  all(progress: Progress): Promise<Checked> {
    return this.#compile(this.#compilation.config, '--listFiles', progress);
  }

  /** The entry, and what it imports. */
  async filesInUse(progress: Progress): Promise<string[]> {
    const { config } = this.#compilation;
    const compilerOptions = { ...config.compilerOptions, allowJs: true };
    const alone = { ...config, compilerOptions, files: [this.#entry], include: [] };
    return (await this.#compile(alone, '--listFilesOnly', progress)).files;
  }

  async #compile(config: object, listing: string, { signal }: Progress): Promise<Checked> {
    // Within the project, since `types` are looked for from here upwards.
    const path = join(this.#folder, '.mediar', `tsconfig.${randomUUID()}.json`);
    writeAtomically(path, JSON.stringify(config));
    try {
      const { exitCode, stdout, stderr } = await runProgram(
        nodeProgram(),
        [this.#compilation.tsc, '--project', path, '--pretty', 'false', listing],
        { cwd: this.#folder, signal, timeoutMs: CHECK_TIMEOUT_MS },
      );
      const { problems, files } = readOutput(stdout, this.#folder);
      if (exitCode !== 0 && problems.length === 0)
        throw new AutomationError('ScriptFailed', `The compiler failed: ${tailOf(stderr || stdout, 2000)}`);
      const placed = ({ file, code, message, ...place }: TypeProblem): TypeProblem =>
        file === path ? { code, message } : { file, ...place, code, message };
      return { problems: problems.map(placed), files };
    } finally {
      rmSync(path, { force: true });
    }
  }
}

/** What cannot be installed shows as an error of the check, so here it is only a warning. */
export async function installTypes(
  folder: string,
  progress: Progress,
  warn: (message: string) => void,
  onStart?: (missing: string[]) => void,
): Promise<boolean> {
  const { needed, all } = dependenciesOf(folder);
  const names = Object.keys(all).filter(
    (name) => (FOR_THE_CHECK.test(name) || name in needed) && !SHIPPED.includes(name),
  );
  try {
    await installMissing(folder, names, progress, onStart);
    return true;
  } catch (error) {
    progress.throwIfEnded();
    warn(describeError(error));
    return false;
  }
}
