import koffi from 'koffi';
import { closeSync } from 'node:fs';

const AF_UNIX = 1;
const STREAM_NONBLOCKING_CLOEXEC = 0o2004001;

let libc: Record<'socket' | 'connect', (...args: unknown[]) => number> | undefined;

/** A connected descriptor, or undefined if nothing listens there. An abstract socket's `path` starts with a zero byte. */
export function connectTo(path: string): number | undefined {
  libc ??= {
    socket: koffi.load(null).func('int socket(int, int, int)'),
    connect: koffi.load(null).func('int connect(int, void *, int)'),
  };
  const descriptor = libc.socket(AF_UNIX, STREAM_NONBLOCKING_CLOEXEC, 0);
  const address = Buffer.concat([new Uint8Array(Uint16Array.of(AF_UNIX).buffer), Buffer.from(path)]);
  if (libc.connect(descriptor, address, address.length) === 0) return descriptor;
  if (descriptor >= 0) closeSync(descriptor);
  return undefined;
}
