import { AutomationError } from '@terminator-kit/core';
import koffi from 'koffi';
import { closeSync, writeSync } from 'node:fs';
import { connectTo } from '../../host/unix-socket.ts';

const [SOL_SOCKET, SCM_RIGHTS] = [1, 1];
const [MSG_DONTWAIT, MSG_NOSIGNAL, MSG_CMSG_CLOEXEC] = [0x40, 0x4000, 0x40000000];
const [POLLIN, POLLOUT, MFD_CLOEXEC] = [1, 4, 1];
const CONTROL_HEADER = 16;
const PATIENCE_MS = 5000;

const libc = koffi.load(null);
const header = koffi.struct({
  name: 'void *',
  nameLength: 'uint32_t',
  parts: koffi.pointer(koffi.struct({ base: 'void *', length: 'size_t' })),
  partCount: 'size_t',
  control: 'void *',
  controlLength: 'size_t',
  flags: 'int',
});
const poll = libc.func('int poll(void *, unsigned long, int)');
const sendmsg = libc.func('sendmsg', 'long', ['int', koffi.pointer(header), 'int']);
const recvmsg = libc.func('recvmsg', 'long', ['int', koffi.pointer(header), 'int']);

function messageOver(base: Buffer, control: Buffer | null): object {
  const parts = { base, length: base.length };
  const controlLength = control?.length ?? 0;
  return { name: null, nameLength: 0, parts, partCount: 1, control, controlLength, flags: 0 };
}

const wouldBlock = (): boolean => [koffi.os.errno.EAGAIN, koffi.os.errno.EINTR].includes(koffi.errno());

/** Gives a connected descriptor. */
export function dial(path: string, peer: string): number {
  const descriptor = connectTo(path);
  if (descriptor !== undefined) return descriptor;
  throw new AutomationError('PlatformError', `Cannot connect to ${peer} at ${path}`);
}

/** A watch that fires while Node is being torn down aborts the process. */
const openSockets = new Set<FdSocket>();
process.on('exit', () => openSockets.forEach((open) => open.close()));

/** A Unix socket that carries file descriptors and can be read without yielding. Node's own can do neither. */
export class FdSocket {
  onData: (data: Buffer, descriptors: number[]) => void = () => undefined;
  onClose: () => void = () => undefined;
  readonly carriesDescriptors = true;
  readonly #peer: string;
  readonly #descriptor: number;
  readonly #watch: ReturnType<typeof koffi.node.poll>;
  readonly #incoming = Buffer.alloc(65_536);
  #open = true;

  constructor(path: string, peer: string) {
    this.#peer = peer;
    this.#descriptor = dial(path, peer);
    this.#watch = koffi.node.poll(this.#descriptor, { readable: true }, () => this.#read());
    this.#watch.unref();
    openSockets.add(this);
  }

  write(data: Buffer, descriptors: readonly number[] = []): void {
    let control = descriptors.length > 0 ? rights(descriptors) : null;
    for (let rest = data; rest.length > 0;) {
      this.#await(POLLOUT, performance.now() + PATIENCE_MS);
      const sent = Number(sendmsg(this.#descriptor, messageOver(rest, control), MSG_DONTWAIT | MSG_NOSIGNAL));
      if (sent >= 0) [rest, control] = [rest.subarray(sent), null];
      else if (!wouldBlock()) this.close();
    }
  }

  /** Blocks, and hands on what arrives, until `done`. */
  readUntil(done: () => boolean): void {
    const deadline = performance.now() + PATIENCE_MS;
    while (!done()) {
      this.#await(POLLIN, deadline);
      this.#read();
    }
  }

  close(): void {
    if (!this.#open) return;
    this.#open = false;
    openSockets.delete(this);
    this.#watch.close();
    closeSync(this.#descriptor);
    this.onClose();
  }

  #await(event: number, deadline: number): void {
    const watched = Buffer.from(new Int32Array([this.#descriptor, event]).buffer);
    while (this.#open && performance.now() < deadline) {
      if (poll(watched, 1, Math.ceil(deadline - performance.now())) > 0) return;
    }
    const how = this.#open ? 'does not answer' : 'has closed the connection';
    throw new AutomationError('PlatformError', `The socket of ${this.#peer} ${how}`);
  }

  #read(): void {
    if (!this.#open) return;
    const control = Buffer.alloc(256);
    const message = messageOver(this.#incoming, control);
    const length = Number(recvmsg(this.#descriptor, message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC));
    if (length < 0 && wouldBlock()) return;
    if (length <= 0) return this.close();
    const count = Math.max(0, control.readUInt32LE(0) - CONTROL_HEADER) / 4;
    const descriptors = Array.from({ length: count }, (_, at) =>
      control.readInt32LE(CONTROL_HEADER + 4 * at),
    );
    this.onData(Buffer.from(this.#incoming.subarray(0, length)), descriptors);
  }
}

function rights(descriptors: readonly number[]): Buffer {
  const length = CONTROL_HEADER + 4 * descriptors.length;
  return Buffer.from(new Int32Array([length, 0, SOL_SOCKET, SCM_RIGHTS, ...descriptors]).buffer);
}

/** A descriptor of a file that is in no folder. */
export function memoryFile(content: Buffer): number {
  const descriptor = libc.func('int memfd_create(const char *, int)')('terminator', MFD_CLOEXEC) as number;
  writeSync(descriptor, content);
  return descriptor;
}
