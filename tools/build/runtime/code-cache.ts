// Is part of every command's first file, so it imports nothing of ours.
const fs = process.getBuiltinModule('node:fs');
const { join } = process.getBuiltinModule('node:path');
const { crc32 } = process.getBuiltinModule('node:zlib');

const CHECKSUM_BYTES = 4;

/** Keeps what V8 has compiled between runs, in the temporary folder. Without it a command is only slower. */
export class CodeCache {
  readonly #folder = ownFolder();

  /** V8 crashes on damaged code, and knows a source only by its length, so a checksum covers both. */
  read(source: Buffer): Buffer | undefined {
    if (!this.#folder) return undefined;
    return attempt(() => {
      const kept = fs.readFileSync(this.#fileOf(source));
      const code = kept.subarray(0, -CHECKSUM_BYTES);
      return kept.subarray(-CHECKSUM_BYTES).equals(checksumOf(source, code)) ? code : undefined;
    });
  }

  write(source: Buffer, compiled: () => Buffer): void {
    if (!this.#folder) return;
    attempt(() => {
      const code = compiled();
      fs.writeFileSync(this.#fileOf(source), Buffer.concat([code, checksumOf(source, code)]));
    });
  }

  #fileOf(source: Buffer): string {
    const hash = source.toString('latin1', '// '.length, source.indexOf('\n'));
    return join(this.#folder ?? '', `${hash}-${process.version}-${process.arch}`);
  }
}

function checksumOf(source: Buffer, code: Buffer): Buffer {
  const bytes = Buffer.alloc(CHECKSUM_BYTES);
  bytes.writeUInt32LE(crc32(code, crc32(source)));
  return bytes;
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
