import type { ClipboardPort } from '@terminator-kit/accessibility';
import { AutomationError, Progress } from '@terminator-kit/core';
import { Socket } from 'node:net';
import { options } from '../transport/services.ts';
import type { MutterSession } from './session.ts';

const TEXT_TYPES = ['text/plain;charset=utf-8', 'text/plain', 'UTF8_STRING'];
/** Asks clipboard histories to leave it out. */
const SECRET_MARK = 'x-kde-passwordManagerHint';
const MAX_BYTES = 64 << 20;
/** In which mutter takes its own copy of a new clipboard, and tells the focused application of it. */
const ANNOUNCE_MS = 300;
const QUIET_MS = 60;
const PASTE_MS = 3000;
const FETCH_MS = 5000;

type Content = Map<string, Buffer>;

const asText = (text: string): Content => new Map(TEXT_TYPES.map((type) => [type, Buffer.from(text)]));

export class MutterClipboard implements ClipboardPort {
  readonly #session: MutterSession;
  #enabled: Promise<void> | undefined;
  /** What another program offers, when the clipboard is not ours. */
  #offered: string[] = [];
  #own: Content | undefined;
  #served = 0;
  #servedAt = 0;

  constructor(session: MutterSession) {
    this.#session = session;
  }

  async read(progress: Progress): Promise<string> {
    await this.#catchUp(progress);
    const type = TEXT_TYPES.find((known) => this.#own?.has(known) ?? this.#offered.includes(known));
    return type ? (this.#own?.get(type) ?? (await this.#fetch(type, progress))).toString() : '';
  }

  async write(text: string, progress: Progress): Promise<void> {
    await this.#catchUp(progress);
    await this.#offer(asText(text), progress);
  }

  /** Offers `text` until the keys of `paste` have made an application take it, and then what was there before. */
  async lend(text: string, paste: () => Promise<void>, progress: Progress): Promise<void> {
    await this.#catchUp(progress);
    const before = this.#own ?? (await this.#fetchAll(progress));
    const lent = asText(text).set(SECRET_MARK, Buffer.from('secret'));
    try {
      await this.#offer(lent, progress);
      const served = this.#served;
      await paste();
      if (!(await this.#awaitServing(served, PASTE_MS, progress))) {
        throw new AutomationError(
          'NoEffect',
          'A character that the keyboard layout lacks was to be pasted, and Ctrl+V did not paste it',
          {
            hint: 'Use set_value, which needs no keys.',
          },
        );
      }
    } finally {
      if (this.#own === lent)
        await Progress.run({ timeoutMs: PASTE_MS }, (last) => this.#offer(before, last));
    }
  }

  async #offer(content: Content, progress: Progress): Promise<void> {
    const served = this.#served;
    this.#own = content;
    // To offer nothing would bring back mutter's copy of the last thing offered.
    if (content.size === 0) this.#own = asText('');
    await progress.race(
      this.#session.call('SetSelection', 'a{sv}', options({ 'mime-types': ['as', [...this.#own.keys()]] })),
    );
    await this.#awaitServing(served, ANNOUNCE_MS, progress);
  }

  /** Waits until more than `count` requests have been answered, and no other has followed. */
  async #awaitServing(count: number, patienceMs: number, progress: Progress): Promise<boolean> {
    const giveUpAt = performance.now() + patienceMs;
    await progress.poll(
      5,
      () =>
        (this.#served > count && performance.now() - this.#servedAt > QUIET_MS) ||
        performance.now() > giveUpAt,
    );
    return this.#served > count;
  }

  /** Signals come in order, so after any answer we know who has the clipboard. */
  async #catchUp(progress: Progress): Promise<void> {
    const { services, remote } = this.#session;
    await progress.race((this.#enabled ??= this.#enable()));
    await progress.race(services.get(remote, 'SessionId'));
  }

  async #enable(): Promise<void> {
    const { services, remote } = this.#session;
    await services.listen(remote, 'SelectionOwnerChanged', ([change]) => {
      const { 'mime-types': types = [], 'session-is-owner': isOurs } = change as Record<string, unknown>;
      if (isOurs) return;
      this.#own = undefined;
      this.#offered = (types as string[]).flat();
    });
    await services.listen(remote, 'SelectionTransfer', ([type, serial]) => {
      // Whoever asked may have gone.
      this.#serve(type as string, serial as number).catch(() => undefined);
    });
    await this.#session.call('EnableClipboard', 'a{sv}', options());
  }

  async #serve(type: string, serial: number): Promise<void> {
    const { services, remote } = this.#session;
    const content = this.#own?.get(type) ?? Buffer.alloc(0);
    const fd = await services.callForDescriptor(remote, 'SelectionWrite', 'u', serial);
    const pipe = new Socket({ fd, readable: false }).unref();
    const failure = await new Promise((done) => pipe.on('error', done).write(content, done));
    pipe.destroy();
    await this.#session.call('SelectionWriteDone', 'ub', serial, !failure);
    this.#served++;
    this.#servedAt = performance.now();
  }

  async #fetchAll(progress: Progress): Promise<Content> {
    const content: Content = new Map();
    // The rest are requests of X11's, and hold nothing.
    const types = this.#offered.filter(
      (type) => type.includes('/') || [...TEXT_TYPES, SECRET_MARK].includes(type),
    );
    for (const type of types) content.set(type, await this.#fetch(type, progress));
    return content;
  }

  async #fetch(type: string, progress: Progress): Promise<Buffer> {
    const { services, remote } = this.#session;
    const fd = await progress.race(services.callForDescriptor(remote, 'SelectionRead', 's', type));
    const pipe = new Socket({ fd, writable: false });
    const read = async (): Promise<Buffer> => {
      const parts: Buffer[] = [];
      for await (const part of pipe) {
        if (pipe.bytesRead > MAX_BYTES)
          throw new AutomationError(
            'UnsupportedOperation',
            `The clipboard holds more than ${MAX_BYTES >> 20} MiB`,
          );
        parts.push(part as Buffer);
      }
      return Buffer.concat(parts);
    };
    const limit = { timeoutMs: FETCH_MS, what: 'Waiting for the application that holds the clipboard' };
    return progress.within(limit, (limited) => limited.race(read())).finally(() => pipe.destroy());
  }
}
