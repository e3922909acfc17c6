const { readdirSync, readFileSync } = process.getBuiltinModule('node:fs');
const { join } = process.getBuiltinModule('node:path');

/** The files of a command's parts, each of which is read once. */
export class PartFiles {
  readonly #folder: string;
  readonly #held = new Map<string, Buffer>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  take(filename: string): Buffer {
    try {
      const source = this.#held.get(filename) ?? readFileSync(filename);
      this.#held.delete(filename);
      return source;
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== 'ENOENT') throw cause;
      const advice = 'If terminator-kit has just been upgraded, start this again; otherwise reinstall it.';
      throw new Error(`${filename} is missing. ${advice}`, { cause });
    }
  }

  /** For a process that lasts: an upgrade may take the files away before it needs them. */
  holdAllBut(loaded: ReadonlyMap<string, unknown>): void {
    try {
      for (const name of readdirSync(this.#folder)) {
        const filename = join(this.#folder, name);
        if (!loaded.has(filename)) this.#held.set(filename, readFileSync(filename));
      }
    } catch {
      // Whoever needs a part that is missing gets the error.
    }
  }
}
