import type { KeyStroke, Point } from '@terminator-kit/accessibility';
import { Progress } from '@terminator-kit/core';
import type { Cast } from '../cast.ts';
import type { Outputs, Screen } from '../outputs.ts';
import { RemoteDevices } from '../remote-devices.ts';
import type { Seat } from '../seat.ts';
import { MutterClipboard } from './clipboard.ts';
import type { MutterSession, Stream } from './session.ts';

const CAPS_LOCK: KeyStroke = { key: 'CapsLock', modifiers: [] };
/** In which an application puts in what it has fetched from the clipboard. */
const INSERT_MS = 30;
const RESTORE_MS = 1000;

export class MutterDevices extends RemoteDevices {
  readonly clipboard: MutterClipboard;
  /** In the order of the session's streams. */
  readonly screens: Screen[];
  readonly #session: MutterSession;
  readonly #outputs: Outputs;

  constructor(session: MutterSession, screens: Screen[], outputs: Outputs, seat: Seat) {
    super(seat);
    this.#session = session;
    this.#outputs = outputs;
    this.screens = screens;
    this.clipboard = new MutterClipboard(session);
  }

  get isOpen(): boolean {
    return this.#session.isOpen && JSON.stringify(this.#outputs.list()) === JSON.stringify(this.screens);
  }

  override async type(strokes: readonly KeyStroke[], progress: Progress): Promise<void> {
    const { services, remote } = this.#session;
    const writes = strokes.some((stroke) => 'character' in stroke);
    if (!writes || !(await progress.race(services.get<boolean>(remote, 'CapsLockState'))))
      return super.type(strokes, progress);
    await super.type([CAPS_LOCK], progress);
    try {
      await super.type(strokes, progress);
    } finally {
      await Progress.run({ timeoutMs: RESTORE_MS }, (last) => super.type([CAPS_LOCK], last));
    }
  }

  move(screen: Screen, { x, y }: Point): Promise<void> {
    return this.#session.move(this.#streamOf(screen), x, y);
  }

  castOf(screen: Screen): Cast {
    return this.#streamOf(screen).cast;
  }

  close(): void {
    this.#session.close();
  }

  protected notify(event: string, signature: string, ...values: (number | boolean)[]): Promise<void> {
    return this.#session.call(`Notify${event}`, signature.replace('k', 'u').replace('?', 'b'), ...values);
  }

  protected override async paste(text: string, progress: Progress): Promise<void> {
    await this.clipboard.lend(
      text,
      () => super.type([{ character: 'v', modifiers: ['Ctrl'] }], progress),
      progress,
    );
    await progress.sleep(INSERT_MS);
  }

  #streamOf({ name }: Screen): Stream {
    return this.#session.streams[this.screens.findIndex((screen) => screen.name === name)] as Stream;
  }
}
