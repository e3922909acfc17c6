import type { ClipboardPort } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Connection } from './connection.ts';
import { createMailbox, sendEvent, setProperty } from './properties.ts';
import { MAX_CLIPBOARD_BYTES, ownerOf, readSelection, tooLarge } from './selections.ts';
import { EventType, Op } from './wire.ts';

const TEXT_TARGETS = ['UTF8_STRING', 'text/plain;charset=utf-8', 'TEXT', 'STRING'];
const SERVE_INTERVAL_MS = 10;
const CHUNK_BYTES = 200_000;
const APPEND = 2;

/** X keeps no clipboard: its owner hands the text to each application that pastes, for as long as it runs. */
export class Clipboard implements ClipboardPort {
  readonly #x: Connection;
  #window: number | undefined;
  #text = '';
  #server: NodeJS.Timeout | undefined;

  constructor(x: Connection) {
    this.#x = x;
    x.listen((event) => {
      if (event[0] === EventType.SelectionRequest) this.#answer(event);
      if (event[0] === EventType.SelectionClear && ownerOf(x, 'CLIPBOARD') !== this.#window) this.close();
    });
  }

  async write(text: string, progress: Progress): Promise<void> {
    progress.throwIfEnded();
    if (Buffer.byteLength(text) > MAX_CLIPBOARD_BYTES) throw tooLarge('InvalidArgument');
    const x = this.#x;
    this.#window ??= createMailbox(x);
    this.#text = text;
    x.send(Op.SetSelectionOwner, 0, this.#window, x.atom('CLIPBOARD'), 0);
    x.sync();
    this.#server ??= setInterval(() => this.#serve(), SERVE_INTERVAL_MS).unref();
  }

  async read(progress: Progress): Promise<string> {
    if (ownerOf(this.#x, 'CLIPBOARD') === this.#window) return this.#text;
    return (await readSelection(this.#x, 'CLIPBOARD', progress)) ?? '';
  }

  close(): void {
    clearInterval(this.#server);
    this.#server = undefined;
  }

  #serve(): void {
    try {
      this.#x.dispatchEvents();
    } catch {
      // The next call that needs the display reports what is wrong with it.
      if (!this.#x.isOpen) this.close();
    }
  }

  #answer(request: Buffer): void {
    const x = this.#x;
    const field = (index: number): number => request.readUInt32LE(4 * index);
    const [time, requestor, selection, target] = [field(1), field(3), field(4), field(5)];
    const property = field(6) || target;
    const name = ['TARGETS', ...TEXT_TARGETS].find((known) => x.atom(known) === target);
    if (name === 'TARGETS') {
      setProperty(
        x,
        requestor,
        property,
        'ATOM',
        ['TARGETS', ...TEXT_TARGETS].map((known) => x.atom(known)),
      );
    } else if (name) {
      const type = name === 'TEXT' ? 'UTF8_STRING' : name;
      const data =
        name === 'STRING'
          ? Buffer.from(this.#text.replace(/[\u0100-\u{10ffff}]/gu, '?'), 'latin1')
          : Buffer.from(this.#text);
      setProperty(x, requestor, property, type, data.subarray(0, CHUNK_BYTES));
      for (let start = CHUNK_BYTES; start < data.length; start += CHUNK_BYTES) {
        const chunk = data.subarray(start, start + CHUNK_BYTES);
        x.send(Op.ChangeProperty, APPEND, requestor, property, x.atom(type), 8, chunk.length, chunk);
      }
    }
    sendEvent(x, requestor, 0, [
      EventType.SelectionNotify,
      time,
      requestor,
      selection,
      target,
      name ? property : 0,
    ]);
    x.flush();
  }
}
