import { writeAtomically } from '@terminator-kit/core';
import { ownIdentity, removeOnDeath } from '@terminator-kit/process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { SessionRecord } from './protocol.ts';

/** macOS allows a socket's whole path 103 bytes. */
const LONGEST_TEMPORARY_FOLDER = 60;

export interface Listener {
  /** False once something has removed the socket or the record, as cleaners of /tmp do. */
  isReachable(): boolean;
  /** Stops listening. Connections that are open go on. */
  close(): void;
}

/** Listens at an address that was never used before, so no dead daemon's socket is ever in the way. */
export async function listen(
  recordFile: string,
  facts: Pick<SessionRecord, 'token' | 'startedAt'>,
  onConnection: (socket: Socket) => void,
): Promise<Listener> {
  const base = Buffer.byteLength(tmpdir()) <= LONGEST_TEMPORARY_FOLDER ? tmpdir() : '/tmp';
  const folder = process.platform === 'win32' ? undefined : mkdtempSync(join(base, 'terminator-session-'));
  const keepFolder = folder === undefined ? undefined : removeOnDeath(folder);
  const socket = folder
    ? join(folder, 'socket')
    : `\\\\.\\pipe\\terminator-session-${randomBytes(16).toString('hex')}`;
  const server = createServer(onConnection);
  await once(server.listen(socket), 'listening');
  if (folder) chmodSync(socket, 0o600);
  const record: SessionRecord = { version: 1, ...ownIdentity(), socket, ...facts };
  writeAtomically(recordFile, JSON.stringify(record));
  return {
    isReachable: () => existsSync(recordFile) && (!folder || existsSync(socket)),
    close() {
      server.close();
      if (folder) rmSync(folder, { recursive: true, force: true });
      keepFolder?.();
    },
  };
}
