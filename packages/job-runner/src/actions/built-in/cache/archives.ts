import { outputOf, runProgram } from '@terminator-kit/process';
import { createHash } from 'node:crypto';
import { createReadStream, lstatSync, mkdirSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';

const TAR_TIMEOUT_MS = 60 * 60_000;

/** The system's tar, as on GitHub. It keeps modes, links and, in this format, times to the nanosecond. */
export async function pack(
  archive: string,
  from: string,
  names: string[],
  signal: AbortSignal,
): Promise<void> {
  const input = names.map((name) => `./${name}\0`).join('');
  const args = ['-c', '--format=posix', '-f', archive, '-C', from, '--null', '-T', '-'];
  outputOf('tar', await runProgram('tar', args, { input, signal, timeoutMs: TAR_TIMEOUT_MS }));
}

export async function unpack(archive: string, into: string, signal: AbortSignal): Promise<void> {
  mkdirSync(into, { recursive: true });
  const args = ['-x', '-p', '-f', archive, '-C', into];
  outputOf('tar', await runProgram('tar', args, { signal, timeoutMs: TAR_TIMEOUT_MS }));
}

export async function mentions(archive: string, text: string, signal: AbortSignal): Promise<boolean> {
  const sought = Buffer.from(text);
  let carried = Buffer.alloc(0);
  for await (const chunk of createReadStream(archive, { signal, highWaterMark: 2 ** 20 })) {
    const bytes = Buffer.concat([carried, chunk as Buffer]);
    if (bytes.includes(sought)) return true;
    carried = bytes.subarray(-sought.length);
  }
  return false;
}

/** Changes when a file at or under the path is added, removed or written. */
export async function digestOfFiles(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  const visit = async (file: string): Promise<void> => {
    signal.throwIfAborted();
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of (await readdir(file)).sort()) await visit(join(file, name));
    else hash.update(`${file}\0${stats?.size}\0${stats?.isFile() && stats.mtimeMs}\0`);
  };
  await visit(path);
  return hash.digest('hex');
}
