// Is part of every command's first file, so it imports nothing of ours.
const fs = process.getBuiltinModule('node:fs');
const { join } = process.getBuiltinModule('node:path');

/** Keeps what V8 has compiled between runs, in the temporary folder. Without it a command is only slower. */
export class CodeCache {
  readonly #folder = ownFolder();

  read(key: string): Buffer | undefined {
    return attempt(() => (this.#folder ? fs.readFileSync(this.#fileOf(key)) : undefined));
  }

  /** V8 trusts what it is given, so no reader may see half a file. */
  write(key: string, compiled: () => Buffer): void {
    if (!this.#folder) return;
    const draft = `${this.#fileOf(key)}.${process.pid}`;
    attempt(() => {
      fs.writeFileSync(draft, compiled());
      fs.renameSync(draft, this.#fileOf(key));
    });
    attempt(() => fs.rmSync(draft, { force: true }));
  }

  #fileOf(key: string): string {
    return join(this.#folder ?? '', `${key}-${process.version}-${process.arch}`);
  }
}

/** What is in it gets run, so nobody else may have made it, or be able to write there. */
function ownFolder(): string | undefined {
  if (process.env.NODE_DISABLE_COMPILE_CACHE) return undefined;
  const user = process.getuid?.();
  const folder = join(process.getBuiltinModule('node:os').tmpdir(), `terminator-kit-code-${user ?? 'cache'}`);
  return attempt(() => {
    if (!fs.existsSync(folder)) fs.mkdirSync(folder, 0o700);
    const facts = fs.lstatSync(folder);
    const isPrivate = user === undefined || (facts.uid === user && (facts.mode & 0o077) === 0);
    return facts.isDirectory() && isPrivate ? folder : undefined;
  });
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
