import type { Pixels, Point, Rect } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { type Delivery, Meta, VideoStream } from './transport/pipewire.ts';

const TAKE_EVERY_MS = 15;
/** The compositor copies every frame for as long as anyone watches. */
const IDLE_MS = 3000;
const FIRST_FRAME_MS = 10_000;

/** Blue, green, red and alpha. */
export interface Frame {
  width: number;
  height: number;
  stride: number;
  bytes: Uint8Array;
}

/** A screen cast's newest picture and cursor. It is watched only while it is asked for them. */
export class Cast {
  /** The last places of the cursor that differ, newest first. */
  cursors: Point[] = [];
  readonly #node: number;
  readonly #connect: () => Promise<number> | number;
  #opening: Promise<void> | undefined;
  #stream: VideoStream | undefined;
  #timer: NodeJS.Timeout | undefined;
  #frame: Frame | undefined;
  #usedAt = 0;

  /** `connect` gives a new connection to PipeWire. */
  constructor(node: number, connect: () => Promise<number> | number) {
    this.#node = node;
    this.#connect = connect;
  }

  /** Its bytes are overwritten by the next frame. */
  async frame(progress: Progress): Promise<Frame> {
    await progress.race((this.#opening ??= this.#open()));
    const giveUpAt = performance.now() + FIRST_FRAME_MS;
    return progress.poll(5, () => {
      this.update();
      if (this.#frame || performance.now() < giveUpAt) return this.#frame;
      this.close();
      throw new AutomationError('PlatformError', 'PipeWire gave no picture of the screen', {
        hint: 'Check that pipewire and wireplumber are running, and that the screen is on and unlocked.',
      });
    });
  }

  update(): void {
    this.#usedAt = performance.now();
    this.#take();
  }

  close(): void {
    clearInterval(this.#timer);
    this.#stream?.close();
    this.#opening = this.#stream = this.#frame = undefined;
    this.cursors = [];
  }

  async #open(): Promise<void> {
    try {
      this.#stream = new VideoStream(this.#node, await this.#connect());
    } catch (error) {
      queueMicrotask(() => (this.#opening = undefined));
      throw error;
    }
    this.#usedAt = performance.now();
    const tick = (): void => (performance.now() - this.#usedAt > IDLE_MS ? this.close() : this.#take());
    this.#timer = setInterval(tick, TAKE_EVERY_MS).unref();
  }

  #take(): void {
    this.#stream?.take((deliveries) => {
      for (const delivery of deliveries) this.#noteCursor(delivery);
      const newest = deliveries.findLast(({ picture }) => picture);
      if (!newest?.picture) return;
      const { bytes, stride } = newest.picture;
      const [, , width, height] = newest.meta(Meta.Crop) ?? [];
      const kept =
        this.#frame?.bytes.length === bytes.length ? this.#frame.bytes : new Uint8Array(bytes.length);
      kept.set(bytes);
      const rows = Math.floor(bytes.length / stride);
      this.#frame = {
        width: Math.min(width || Infinity, stride >> 2),
        height: Math.min(height || rows, rows),
        stride,
        bytes: kept,
      };
    });
  }

  #noteCursor(delivery: Delivery): void {
    const [id, , x = 0, y = 0] = delivery.meta(Meta.Cursor) ?? [];
    const [last] = this.cursors;
    if (id && (last?.x !== x || last.y !== y)) this.cursors = last ? [{ x, y }, last] : [{ x, y }];
  }
}

export function pixelsOf({ bytes, stride }: Frame, { x, y, width, height }: Rect): Pixels {
  const data = new Uint8Array(4 * width * height);
  for (let row = 0, to = 0; row < height; row++) {
    for (let from = (y + row) * stride + 4 * x, end = from + 4 * width; from < end; from += 4, to += 4) {
      data[to] = bytes[from + 2] ?? 0;
      data[to + 1] = bytes[from + 1] ?? 0;
      data[to + 2] = bytes[from] ?? 0;
      data[to + 3] = 0xff;
    }
  }
  return { width, height, data };
}
