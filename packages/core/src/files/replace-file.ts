import { randomBytes } from 'node:crypto';
import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname, isAbsolute, join, sep } from 'node:path';
import { AutomationError, messageOf, systemCode } from '../errors.ts';
import { movePath } from './atomic-write.ts';

/** The file may be written, but not swapped: its folder is closed to us, it is another's, or it is a mount point. */
const CANNOT_SWAP = ['EACCES', 'EPERM', 'EROFS', 'EBUSY', 'EXDEV', 'EINVAL', 'ENOTSUP'];

/** Gives a user's file its new content whole, or leaves it as it was. It keeps its mode, owner and links. */
export function replaceFile(path: string, content: string | Uint8Array, modeIfNew = 0o666): void {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (!old) return swapIn(behindLinks(path), bytes, modeIfNew);
    // A pipe would block for ever.
    if (!old.isFile()) throw new Error(`it is ${old.isDirectory() ? 'a folder' : 'not a plain file'}`);
    accessSync(path, constants.W_OK);
    // A swap would leave the old content under the file's other names.
    if (old.nlink > 1) return overwrite(path, bytes);
    try {
      swapIn(realpathSync.native(path), bytes, 0o600, old);
    } catch (error) {
      if (!CANNOT_SWAP.includes(systemCode(error) ?? '')) throw error;
      overwrite(path, bytes);
    }
  } catch (cause) {
    throw new AutomationError('InvalidFile', `Cannot write ${path}: ${messageOf(cause)}`, { cause });
  }
}

/** Where a file that does not exist yet belongs, when `path` is a link to it. */
function behindLinks(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  const target = readlinkSync(path);
  // Not join(), which would take `..` back across a linked folder.
  return behindLinks(isAbsolute(target) ? target : dirname(path) + sep + target);
}

function swapIn(path: string, bytes: Uint8Array, mode: number, old?: Stats): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = join(realpathSync.native(dirname(path)), `.${randomBytes(8).toString('hex')}.tmp`);
  const file = openSync(draft, 'wx', mode);
  try {
    try {
      writeFileSync(file, bytes);
      if (old) takeOver(file, old);
    } finally {
      closeSync(file);
    }
    movePath(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

function takeOver(draft: number, { uid, gid, mode }: Stats): void {
  const made = fstatSync(draft);
  if (made.uid !== uid || made.gid !== gid) fchownSync(draft, uid, gid);
  fchmodSync(draft, mode);
  // The old content is about to go, and a network disk may not report being full before this.
  fsyncSync(draft);
}

/** Grows the file first, so that a full disk stops it before any old byte has changed. */
function overwrite(path: string, bytes: Uint8Array): void {
  const file = openSync(path, 'r+');
  const write = (source: Uint8Array, from: number, to: number): void => {
    for (let at = from; at < to;) at += writeSync(file, source, at, to - at, at);
  };
  try {
    const old = readFileSync(file);
    const shared = Math.min(old.length, bytes.length);
    let changed = 0;
    try {
      write(bytes, shared, bytes.length);
      write(bytes, 0, (changed = shared));
      fsyncSync(file);
    } catch (error) {
      ftruncateSync(file, old.length);
      write(old, 0, changed);
      throw error;
    }
    ftruncateSync(file, bytes.length);
  } finally {
    closeSync(file);
  }
}
