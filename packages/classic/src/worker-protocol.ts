import type { DesktopReply, DesktopRequest } from '@terminator-kit/scripting';
import type { MessagePort } from 'node:worker_threads';

export interface WorkerSetup {
  /** Carries the replies that the main thread blocks for. */
  blockingPort: MessagePort;
  /** Indexed by `Slot`. */
  shared: Int32Array;
}

export const Slot = { replied: 0, heartbeat: 1, ended: 2 } as const;

export const HEARTBEAT_MS = 1000;

/** With no `id` the sender is blocked; with no `request` the worker is to close the desktop. */
export interface ToWorker {
  id?: number;
  request?: DesktopRequest;
}

export interface FromWorker {
  id: number;
  reply: DesktopReply;
}
