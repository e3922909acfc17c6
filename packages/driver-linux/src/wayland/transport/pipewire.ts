import koffi from 'koffi';
import { loadLibrary, type Pointer } from '../../host/libraries.ts';

export const PIPEWIRE = 'libpipewire-0.3.so.0';

const Pod = { Id: 3, Int: 4, Object: 15, Choice: 19 };
const Choice = { Range: 1, Enum: 3 };
const FORMAT = [0x40003, 3];
const META = [0x40005, 6];
const [MEDIA_TYPE, MEDIA_SUBTYPE, VIDEO_FORMAT, META_TYPE, META_SIZE] = [1, 2, 0x20001, 1, 2];
const [VIDEO, RAW, BGRX, BGRA] = [2, 1, 8, 12];
export const Meta = { Crop: 2, Cursor: 5 };
const [INPUT, AUTOCONNECT, MAP_BUFFERS] = [0, 1, 4];
/** Room for a cursor's picture, which we do not read, but which the compositor insists on sending. */
const MAX_CURSOR_BYTES = 8 << 20;

const pod = (type: number, body: number[]): number[] => [
  4 * body.length,
  type,
  ...body,
  ...(body.length % 2 ? [0] : []),
];
const choice = (kind: number, type: number, values: number[]): number[] =>
  pod(Pod.Choice, [kind, 0, 4, type, ...values]);

function parameter(kind: number[], properties: [key: number, value: number[]][]): Uint32Array {
  return new Uint32Array(
    pod(Pod.Object, [...kind, ...properties.flatMap(([key, value]) => [key, 0, ...value])]),
  );
}

const PARAMETERS = [
  parameter(FORMAT, [
    [MEDIA_TYPE, pod(Pod.Id, [VIDEO])],
    [MEDIA_SUBTYPE, pod(Pod.Id, [RAW])],
    [VIDEO_FORMAT, choice(Choice.Enum, Pod.Id, [BGRA, BGRA, BGRX])],
  ]),
  parameter(META, [
    [META_TYPE, pod(Pod.Id, [Meta.Crop])],
    [META_SIZE, pod(Pod.Int, [16])],
  ]),
  parameter(META, [
    [META_TYPE, pod(Pod.Id, [Meta.Cursor])],
    [META_SIZE, choice(Choice.Range, Pod.Int, [28, 28, MAX_CURSOR_BYTES])],
  ]),
];

type Call = (...args: unknown[]) => Pointer | null;

const SIGNATURES = {
  init: 'void pw_init(void *, void *)',
  newLoop: 'void *pw_thread_loop_new(const char *, void *)',
  innerLoop: 'void *pw_thread_loop_get_loop(void *)',
  start: 'int pw_thread_loop_start(void *)',
  stop: 'void pw_thread_loop_stop(void *)',
  lock: 'void pw_thread_loop_lock(void *)',
  unlock: 'void pw_thread_loop_unlock(void *)',
  destroyLoop: 'void pw_thread_loop_destroy(void *)',
  newContext: 'void *pw_context_new(void *, void *, size_t)',
  destroyContext: 'void pw_context_destroy(void *)',
  connectOver: 'void *pw_context_connect_fd(void *, int, void *, size_t)',
  properties: 'void *pw_properties_new_string(const char *)',
  newStream: 'void *pw_stream_new(void *, const char *, void *)',
  connect: 'int pw_stream_connect(void *, int, uint32_t, int, void **, uint32_t)',
  state: 'int pw_stream_get_state(void *, void *)',
  dequeue: 'void *pw_stream_dequeue_buffer(void *)',
  queue: 'int pw_stream_queue_buffer(void *, void *)',
  destroyStream: 'void pw_stream_destroy(void *)',
};

let loaded: Record<keyof typeof SIGNATURES, Call> | undefined;

function pipewire(): Record<keyof typeof SIGNATURES, Call> {
  if (loaded) return loaded;
  const library = loadLibrary(PIPEWIRE, 'Seeing a Wayland screen');
  const calls = Object.entries(SIGNATURES).map(([name, signature]) => [name, library.func(signature)]);
  loaded = Object.fromEntries(calls) as Record<keyof typeof SIGNATURES, Call>;
  loaded.init(null, null);
  return loaded;
}

const STREAMING = 3;
const pointerAt = (base: Pointer, offset: number): Pointer | null =>
  koffi.decode(base, offset, 'void *') as Pointer | null;
const wordAt = (base: Pointer, offset: number): number => koffi.decode(base, offset, 'int32_t') as number;

/** One buffer of a stream, which is valid only while it is being looked at. */
export interface Delivery {
  /** Blue, green, red and alpha. A buffer that only moves the cursor has none. */
  picture?: { bytes: Uint8Array; stride: number };
  /** The first four numbers of a piece of metadata. */
  meta(type: number): number[] | undefined;
}

/** Reads one video node of PipeWire, on a thread of the library's own. It takes over the connection's descriptor. */
export class VideoStream {
  readonly #pw = pipewire();
  readonly #loop = this.#pw.newLoop('terminator', null);
  readonly #context = this.#pw.newContext(this.#pw.innerLoop(this.#loop), null, 0);
  readonly #stream: Pointer | null = null;

  constructor(node: number, connection: number) {
    const pw = this.#pw;
    const core = this.#context && pw.connectOver(this.#context, connection, null, 0);
    if (!core) return;
    const properties = pw.properties(
      'media.type=Video media.category=Capture media.role=Screen node.dont-reconnect=true',
    );
    this.#stream = pw.newStream(core, 'terminator', properties);
    pw.connect(this.#stream, INPUT, node, AUTOCONNECT | MAP_BUFFERS, PARAMETERS, PARAMETERS.length);
    pw.start(this.#loop);
  }

  /** Hands over each buffer that has come since the last call, oldest first. */
  take(use: (deliveries: Delivery[]) => void): void {
    const pw = this.#pw;
    if (!this.#stream) return;
    pw.lock(this.#loop);
    const buffers: Pointer[] = [];
    try {
      if (Number(pw.state(this.#stream, null)) !== STREAMING) return;
      for (let next; (next = pw.dequeue(this.#stream));) buffers.push(next);
      use(buffers.map((buffer) => deliveryOf(pointerAt(buffer, 0) as Pointer)));
    } finally {
      for (const buffer of buffers) pw.queue(this.#stream, buffer);
      pw.unlock(this.#loop);
    }
  }

  close(): void {
    const pw = this.#pw;
    pw.stop(this.#loop);
    if (this.#stream) pw.destroyStream(this.#stream);
    if (this.#context) pw.destroyContext(this.#context);
    pw.destroyLoop(this.#loop);
  }
}

/** The offsets are those of `spa_buffer`, `spa_meta`, `spa_data` and `spa_chunk` with 64-bit pointers. */
function deliveryOf(buffer: Pointer): Delivery {
  const [metas, plane] = [pointerAt(buffer, 8), pointerAt(buffer, 16)] as [Pointer, Pointer];
  const [data, chunk] = [pointerAt(plane, 24), pointerAt(plane, 32) as Pointer];
  const [offset, size, stride, flags] = [0, 4, 8, 12].map((at) => wordAt(chunk, at)) as [
    number,
    number,
    number,
    number,
  ];
  const isWhole = data && size > 0 && stride > 0 && flags === 0;
  return {
    picture: isWhole ? { bytes: new Uint8Array(koffi.view(data, offset + size), offset), stride } : undefined,
    meta(type) {
      for (let index = 0; index < wordAt(buffer, 0); index++) {
        const content = wordAt(metas, 16 * index) === type && pointerAt(metas, 16 * index + 8);
        if (content) return [0, 4, 8, 12].map((at) => wordAt(content, at));
      }
      return undefined;
    },
  };
}
