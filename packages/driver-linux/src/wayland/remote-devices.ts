import type { Direction, KeyStroke, Modifier, Pixels, Point, Rect } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { keysymOfKey } from '../x11/keysyms.ts';
import { type Devices, WHEEL } from './backend.ts';
import { type Cast, pixelsOf } from './cast.ts';
import type { Screen } from './outputs.ts';
import type { Seat } from './seat.ts';

/** In which applications notice that there is a keyboard and a pointer at all. */
const NEW_DEVICE_MS = 300;

type Key = { keysym: number } | { code: number };

/** What mutter's remote desktop and the portal's have in common: the same events, under the same names. */
export abstract class RemoteDevices implements Devices {
  readonly #seat: Seat;

  constructor(seat: Seat) {
    this.#seat = seat;
  }

  abstract readonly isOpen: boolean;
  abstract move(screen: Screen, point: Point): Promise<void>;
  abstract close(): void;
  abstract castOf(screen: Screen): Cast;
  /** In `signature`, `k` stands for the type of a key and `?` for that of being down, in which the two differ. */
  protected abstract notify(event: string, signature: string, ...values: (number | boolean)[]): Promise<void>;
  /** Enters text that no key is sure to give. */
  protected paste?(text: string, progress: Progress): Promise<void>;

  async type(strokes: readonly KeyStroke[], progress: Progress): Promise<void> {
    const layout = this.#seat.keys();
    const plans = strokes.map((stroke): Key[] | string => {
      const held = stroke.modifiers.map((modifier) => ({ keysym: keysymOfKey(modifier) }));
      if ('key' in stroke) return [...held, { keysym: keysymOfKey(stroke.key) }];
      const key = layout.get(stroke.character);
      if (key?.inEveryLayout) return [...held, { keysym: key.keysym }];
      // A shortcut goes by the key's place, in whichever layout is active.
      if (key && held.length > 0)
        return [...held, ...(key.shifted ? [{ keysym: keysymOfKey('Shift') }] : []), { code: key.code }];
      if (held.length === 0 && this.paste) return stroke.character;
      throw new AutomationError(
        'UnsupportedOperation',
        'A character to type has no key in the keyboard layout',
        {
          hint: 'Use set_value, which needs no keys.',
        },
      );
    });
    let text = '';
    for (const [index, plan] of plans.entries()) {
      progress.throwIfEnded();
      if (typeof plan !== 'string') await progress.race(this.#press(plan));
      else if (typeof plans[index + 1] === 'string') text += plan;
      else {
        await this.paste?.(text + plan, progress);
        text = '';
      }
    }
  }

  setModifier(modifier: Modifier, down: boolean): Promise<void> {
    return this.#setKey({ keysym: keysymOfKey(modifier) }, down);
  }

  setButton(code: number, down: boolean): Promise<void> {
    return this.notify('PointerButton', 'i?', code, down);
  }

  turnWheel(direction: Direction): Promise<void> {
    return this.notify('PointerAxisDiscrete', 'ui', ...WHEEL[direction]);
  }

  async capture(screen: Screen, area: Rect, progress: Progress): Promise<Pixels> {
    return pixelsOf(await this.castOf(screen).frame(progress), area);
  }

  /** A seat with no devices gets them with our first events, which then reach nobody. */
  async equipSeat(progress: Progress): Promise<void> {
    if (this.#seat.isEquipped) return;
    await progress.race(
      Promise.all([
        this.#press([{ keysym: keysymOfKey('Shift') }]),
        this.notify('PointerMotionRelative', 'dd', 0, 0),
      ]),
    );
    await progress.poll(10, () => this.#seat.isEquipped);
    await progress.sleep(NEW_DEVICE_MS);
  }

  /** Every release is sent without waiting for its press, so no cancellation comes between them. */
  async #press(keys: readonly Key[]): Promise<void> {
    await Promise.all([
      ...keys.map((key) => this.#setKey(key, true)),
      ...keys.toReversed().map((key) => this.#setKey(key, false)),
    ]);
  }

  #setKey(key: Key, down: boolean): Promise<void> {
    return 'code' in key
      ? this.notify('KeyboardKeycode', 'k?', key.code, down)
      : this.notify('KeyboardKeysym', 'k?', key.keysym, down);
  }
}
