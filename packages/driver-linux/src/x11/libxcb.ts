import koffi from 'koffi';
import { loadLibrary, type Pointer } from '../host/libraries.ts';

type Connected = (error: unknown, connection: Pointer) => void;

/** The few libxcb calls that carry any request, and the C library's calls that go with them. */
export interface Xcb {
  connectByName: { async: (display: string, auth: object | null, screen: null, done: Connected) => void };
  connectOver: { async: (socket: number, auth: object | null, done: Connected) => void };
  disconnect(connection: Pointer): void;
  hasError(connection: Pointer): number;
  descriptor(connection: Pointer): number;
  setup(connection: Pointer): Pointer;
  generateId(connection: Pointer): number;
  sendRequest(connection: Pointer, flags: number, parts: Buffer, request: Buffer): number;
  flush(connection: Pointer): number;
  pollForReply(
    connection: Pointer,
    sequence: number,
    reply: (Pointer | null)[],
    error: (Pointer | null)[],
  ): number;
  pollForEvent(connection: Pointer): Pointer | null;
  fcntl(descriptor: number, command: number, argument: number): number;
  shutdown(socket: number, how: number): number;
  close(descriptor: number): number;
  poll(descriptors: Buffer, count: number, timeoutMs: number): number;
  copy(to: Buffer, from: Pointer, length: number): void;
  free(pointer: Pointer): void;
}

const WORD = koffi.sizeof('void *');

let loaded: Xcb | undefined;

export function libxcb(): Xcb {
  if (loaded) return loaded;
  const library = loadLibrary('libxcb.so.1', 'Working with windows');
  const auth = koffi.pointer(
    koffi.struct({ nameLength: 'int', name: 'str', dataLength: 'int', data: 'void *' }),
  );
  return (loaded = {
    connectOver: library.func('xcb_connect_to_fd', 'void *', ['int', auth]),
    connectByName: library.func('xcb_connect_to_display_with_auth_info', 'void *', ['str', auth, 'void *']),
    disconnect: library.func('void xcb_disconnect(void *)'),
    hasError: library.func('int xcb_connection_has_error(void *)'),
    descriptor: library.func('int xcb_get_file_descriptor(void *)'),
    setup: library.func('void *xcb_get_setup(void *)'),
    generateId: library.func('uint32_t xcb_generate_id(void *)'),
    sendRequest: library.func('uint xcb_send_request(void *, int, void *, void *)'),
    flush: library.func('int xcb_flush(void *)'),
    pollForReply: library.func('int xcb_poll_for_reply(void *, uint, _Out_ void **, _Out_ void **)'),
    pollForEvent: library.func('void *xcb_poll_for_event(void *)'),
    fcntl: library.func('int fcntl(int, int, int)'),
    shutdown: library.func('int shutdown(int, int)'),
    close: library.func('int close(int)'),
    poll: library.func('int poll(void *, ulong, int)'),
    copy: library.func('void *memcpy(void *, void *, size_t)'),
    free: library.func('void free(void *)'),
  });
}

export function bytesAt(pointer: Pointer, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  libxcb().copy(bytes, pointer, length);
  return bytes;
}

/** The arguments of xcb_send_request, in memory that does not move. It has done with them by the time it returns. */
export class RequestMemory {
  readonly bytes: Buffer;
  /** A `struct iovec`, behind the two spare ones that libxcb may write to. */
  readonly #vector: Buffer;
  /** An `xcb_protocol_request_t`. */
  readonly #description: Buffer;
  readonly #address: bigint;

  constructor(size: number) {
    const memory = Buffer.from(new ArrayBuffer(128 + size));
    this.#description = memory.subarray(0, 32);
    this.#description.writeUInt32LE(1);
    this.#vector = memory.subarray(32 + 4 * WORD, 128);
    this.bytes = memory.subarray(128);
    this.#address = koffi.address(this.bytes);
  }

  /** Queues the first `length` bytes, and gives the request's sequence number. */
  send(connection: Pointer, flags: number, length: number, hasReply: boolean): number {
    this.#vector.writeBigUInt64LE(this.#address);
    this.#vector.writeUInt32LE(length, WORD);
    this.#description[2 * WORD] = this.bytes.readUInt8(0);
    this.#description[2 * WORD + 1] = hasReply ? 0 : 1;
    return libxcb().sendRequest(connection, flags, this.#vector, this.#description);
  }
}
