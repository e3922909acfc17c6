import { AutomationError } from '@terminator-kit/core';
import { connect, type OnReadOpts, Socket } from 'node:net';
import { parse, unescape } from 'node:querystring';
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

function dial(address: string, onread: OnReadOpts): Socket {
  if (address.startsWith('tcp:')) {
    const { host, port } = parse(address.slice('tcp:'.length).split(';')[0] ?? '', ',');
    return connect({ host: String(host ?? 'localhost'), port: Number(port), noDelay: true, onread });
  }
  const path = socketPathOf(address);
  // Node 20 pads an abstract socket's name with zeros, and so finds none that D-Bus has made.
  const fd = path.startsWith('\0') ? connectTo(path) : undefined;
  return fd === undefined ? connect({ path, onread }) : new Socket({ fd, onread });
}

export class SocketTransport implements Transport {
  onData: Transport['onData'] = () => undefined;
  onClose: Transport['onClose'] = () => undefined;
  readonly carriesDescriptors = false;
  readonly socket: Socket;

  constructor(address: string) {
    const callback = (length: number): boolean => (this.onData(incoming.subarray(0, length), []), true);
    this.socket = dial(address, { buffer: incoming, callback }).unref();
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
