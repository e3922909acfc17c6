import {
  AutomationError,
  MAX_TEXT_FILE_BYTES,
  PRIVATE_FILE,
  Progress,
  readTextFile,
  replaceFile,
  systemCode,
  unlessMissing,
} from '@terminator-kit/core';
import { FairLock, type Lock } from '@terminator-kit/process';
import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readlinkSync, realpathSync, unlinkSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Backend, Command } from '../command.ts';
import { Store } from '../store.ts';
import { formatStore, parseStore } from './file-format.ts';

const READS: Command['action'][] = ['get', 'hget', 'hgetall'];
const LOCK_WAIT_MS = 60_000;
/** Terminator's lock is a plain file with the name of ours, which counts as abandoned after this long. */
const THEIR_LOCK_MS = 5000;

export function fileBackend(given: string): Backend {
  const path = resolve(given);
  return {
    async run(command) {
      if (READS.includes(command.action) && !existsSync(path)) return new Store().apply(command);
      mkdirSync(dirname(path), { recursive: true });
      const lock = await takeLock(`${realPath(path)}.lock`);
      try {
        return applyTo(path, command);
      } finally {
        lock.release();
      }
    },
  };
}

function applyTo(path: string, command: Command): unknown {
  const file = parseStore(existsSync(path) ? readTextFile(path) : '{}', path);
  if (READS.includes(command.action)) return file.store.apply(command);
  file.store.dropExpired();
  const before = formatStore(file);
  const result = file.store.apply(command);
  const after = formatStore(file);
  if (Buffer.byteLength(after) > MAX_TEXT_FILE_BYTES)
    throw new AutomationError(
      'InvalidArgument',
      `The store ${path} would pass its limit of ${MAX_TEXT_FILE_BYTES} bytes, so "${command.key}" was not written`,
    );
  if (after !== before) replaceFile(path, after, PRIVATE_FILE.mode);
  return result;
}

/** A link and its target must share one lock, even before the target exists. */
function realPath(path: string): string {
  const real = unlessMissing(() => realpathSync.native(path));
  if (real || !lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return real ?? path;
  return realPath(resolve(realpathSync.native(dirname(path)), readlinkSync(path)));
}

function takeLock(path: string): Promise<Lock> {
  const lock = new FairLock(path, { token: randomUUID(), ancestors: [] });
  return Progress.run({ timeoutMs: LOCK_WAIT_MS, what: `Waiting for the lock ${path}` }, (progress) =>
    progress.poll(10, async () => {
      if (isHeldByTerminator(path)) return undefined;
      try {
        return await lock.take(progress);
      } catch (error) {
        if (systemCode(error) === 'ENOTDIR') return undefined;
        throw error;
      }
    }),
  );
}

function isHeldByTerminator(path: string): boolean {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found?.isFile()) return false;
  if (Math.abs(Date.now() - found.mtimeMs) < THEIR_LOCK_MS) return true;
  try {
    unlinkSync(path);
  } catch {
    // Another process removed it first, and may have put its own folder there.
  }
  return false;
}
