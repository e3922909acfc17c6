import { readdirSync, renameSync, rmdirSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createStepFiles } from '../github/step-files.ts';

/**
 * Gives each step a new folder with its empty files. Making and removing one costs a quarter of a quick step,
 * so both are put off until a step's process is running.
 */
export class StepFolders {
  readonly #spare: string;
  readonly #used: string[] = [];
  #hasSpare = false;
  #timer: NodeJS.Immediate | undefined;

  constructor(scratch: string) {
    this.#spare = join(scratch, 'next-step');
  }

  create(directory: string): void {
    if (this.#hasSpare) renameSync(this.#spare, directory);
    else createStepFiles(directory);
    this.#hasSpare = false;
    this.#timer ??= setImmediate(() => this.#tidy());
  }

  release(directory: string): void {
    this.#used.push(directory);
    this.#timer ??= setImmediate(() => this.#tidy());
  }

  close(): void {
    clearImmediate(this.#timer);
  }

  #tidy(): void {
    this.#timer = undefined;
    try {
      if (!this.#hasSpare) createStepFiles(this.#spare);
      this.#hasSpare = true;
      for (const directory of this.#used.splice(0)) removeFolder(directory);
    } catch {
      // Throwing from a timer would end the host. The end of the run removes whatever stays.
    }
  }
}

/** It nearly always holds only files, for which Node 20's `rmSync` takes twice as long. */
function removeFolder(directory: string): void {
  try {
    for (const name of readdirSync(directory)) unlinkSync(join(directory, name));
    rmdirSync(directory);
  } catch {
    rmSync(directory, { recursive: true, force: true });
  }
}
