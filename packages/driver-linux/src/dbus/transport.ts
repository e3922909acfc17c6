import { AutomationError } from '@terminator-kit/core';
import { connect, Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { connectTo } from '../host/unix-socket.ts';

/** What carries a connection's bytes. It never keeps the process alive. */
export interface Transport {
  /** `data` may be written over once this returns. */
  onData: (data: Buffer, descriptors: number[]) => void;
  onClose: (cause?: Error) => void;
  readonly carriesDescriptors: boolean;
  /** Leaves what arrives unread for a moment. */
  rest?(): void;
  write(data: Buffer): void;
  close(): void;
}

const REST_MS = 1;

/** All sockets read into this, since each has dealt with what it got before the next reads. */
const incoming = Buffer.allocUnsafeSlow(262_144);

/** The first Unix socket that a D-Bus address names. An abstract one starts with a zero byte. */
export function socketPathOf(address: string): string {
  const [, kind, path] = /(?:^|;)unix:(?:[^;]*,)?(path|abstract)=([^,;]+)/.exec(address) ?? [];
  if (!path) throw new AutomationError('PlatformError', `The bus address "${address}" names no Unix socket`);
  return `${kind === 'abstract' ? '\0' : ''}${unescape(path)}`;
}

export class SocketTransport implements Transport {
  onData: Transport['onData'] = () => undefined;
  onClose: Transport['onClose'] = () => undefined;
  readonly carriesDescriptors = false;
  readonly socket: Socket;

  constructor(address: string) {
    const callback = (length: number): boolean => (this.onData(incoming.subarray(0, length), []), true);
    const options = { path: socketPathOf(address), onread: { buffer: incoming, callback } };
    // Node 20 pads an abstract socket's name with zeros, and so finds none that D-Bus has made.
    const fd = options.path.startsWith('\0') ? connectTo(options.path) : undefined;
    this.socket = (fd === undefined ? connect(options) : new Socket({ ...options, fd })).unref();
    this.socket.on('error', (cause) => this.onClose(cause));
    for (const ending of ['end', 'close']) this.socket.on(ending, () => this.onClose());
  }

  rest(): void {
    this.socket.pause();
    setTimeout(() => this.socket.resume(), REST_MS).unref();
  }

  write(data: Buffer): void {
    this.socket.write(data);
  }

  close(): void {
    this.socket.destroy();
  }
}
