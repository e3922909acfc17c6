import {
  type Direction,
  enclosingRect,
  type KeyStroke,
  type Modifier,
  type Pixels,
  type Point,
  type Rect,
} from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import { closeSync } from 'node:fs';
import { type Devices, WHEEL } from '../backend.ts';
import type { Outputs, Screen } from '../outputs.ts';
import type { WaylandClient } from '../transport/client.ts';
import { memoryFile } from '../transport/fd-socket.ts';
import { codeOf, fingeringOf, isAscii, keymapWith, MASKS, SPARE_KEYS } from './keymap.ts';
import { grab } from './programs.ts';

export const KEYBOARDS = 'zwp_virtual_keyboard_manager_v1';
export const POINTERS = 'zwlr_virtual_pointer_manager_v1';

const CREATE = 0;
const Keyboard = { Keymap: 0, Key: 1, Modifiers: 2 };
const Pointer = { MotionAbsolute: 1, Button: 2, Frame: 4, AxisSource: 5, AxisDiscrete: 7 };
const [XKB_V1, FROM_WHEEL] = [1, 0];
/** 15 units, in the protocol's fixed point. */
const NOTCH = 15 * 256;
/** Positions are whole numbers, and a pixel may be a part of the compositor's unit. */
const FINENESS = 8;
/** Xwayland's applications look a key up only when they come to its event. */
const REMAP_MS = 50;

const now = (): number => Number((process.hrtime.bigint() / 1_000_000n) & 0xffffffffn);

/** A virtual keyboard with a keymap of its own, so the user's layout and Caps Lock do not matter, and a pointer. */
export class WlrootsDevices implements Devices {
  readonly isOpen = true;
  readonly #client: WaylandClient;
  readonly #outputs: Outputs;
  readonly #env: NodeJS.ProcessEnv;
  readonly #keyboard: number;
  readonly #pointer: number;
  readonly #heldButtons = new Set<number>();
  #extras: string[] = [];
  #heldMask = 0;

  constructor(client: WaylandClient, outputs: Outputs, seat: number, env: NodeJS.ProcessEnv) {
    this.#env = env;
    this.#client = client;
    this.#outputs = outputs;
    const create = (kind: string): number => {
      const [manager, device] = [client.bind(kind, 1), client.create()];
      client.send(manager, CREATE, [seat, device]);
      return device;
    };
    this.#keyboard = create(KEYBOARDS);
    this.#pointer = create(POINTERS);
    this.#sendKeymap();
  }

  async type(strokes: readonly KeyStroke[], progress: Progress): Promise<void> {
    for (const [index, stroke] of strokes.entries()) {
      if ('character' in stroke && !isAscii(stroke.character) && !this.#extras.includes(stroke.character))
        await this.#makeRoom(strokes.slice(index), progress);
      progress.throwIfEnded();
      const { code, mask } = fingeringOf(stroke, this.#extras);
      for (const modifier of stroke.modifiers) this.#setModifier(modifier, true);
      if (mask) this.#sendMask(this.#heldMask | mask);
      for (const state of [1, 0]) this.#client.send(this.#keyboard, Keyboard.Key, [now(), code, state]);
      if (mask) this.#sendMask(this.#heldMask);
      for (const modifier of stroke.modifiers.toReversed()) this.#setModifier(modifier, false);
      this.#client.sync();
    }
  }

  async setModifier(modifier: Modifier, down: boolean): Promise<void> {
    this.#setModifier(modifier, down);
  }

  async move({ layout, width }: Screen, { x, y }: Point): Promise<void> {
    const whole = enclosingRect(this.#outputs.list().map((screen) => screen.layout));
    const unit = layout.width / width;
    const place = [layout.x - whole.x + x * unit, layout.y - whole.y + y * unit, whole.width, whole.height];
    this.#point(Pointer.MotionAbsolute, [now(), ...place.map((value) => Math.round(value * FINENESS))]);
  }

  async setButton(code: number, down: boolean): Promise<void> {
    if (down) this.#heldButtons.add(code);
    else this.#heldButtons.delete(code);
    this.#point(Pointer.Button, [now(), code, Number(down)]);
  }

  async turnWheel(direction: Direction): Promise<void> {
    const [axis, steps] = WHEEL[direction];
    this.#client.send(this.#pointer, Pointer.AxisDiscrete, [now(), axis, steps * NOTCH, steps]);
    this.#point(Pointer.AxisSource, [FROM_WHEEL]);
  }

  capture(screen: Screen, area: Rect, progress: Progress): Promise<Pixels> {
    return grab(screen, area, this.#env, progress);
  }

  close(): void {
    // A compositor that has gone holds nothing.
    for (const code of this.#heldButtons) this.setButton(code, false).catch(() => undefined);
  }

  #point(request: number, args: number[]): void {
    this.#client.send(this.#pointer, request, args);
    this.#client.send(this.#pointer, Pointer.Frame);
    this.#client.sync();
  }

  #setModifier(modifier: Modifier, down: boolean): void {
    this.#client.send(this.#keyboard, Keyboard.Key, [now(), codeOf(modifier), Number(down)]);
    this.#heldMask = down ? this.#heldMask | MASKS[modifier] : this.#heldMask & ~MASKS[modifier];
    this.#sendMask(this.#heldMask);
  }

  #sendMask(mask: number): void {
    this.#client.send(this.#keyboard, Keyboard.Modifiers, [mask, 0, 0, 0]);
  }

  /** Gives keys to as many of the coming characters as it can. Those already there stay while there is room. */
  async #makeRoom(coming: readonly KeyStroke[], progress: Progress): Promise<void> {
    const wanted = coming.flatMap((stroke) =>
      'character' in stroke && !isAscii(stroke.character) ? [stroke.character] : [],
    );
    const isFull = this.#extras.length === SPARE_KEYS;
    if (isFull) await progress.sleep(REMAP_MS);
    this.#extras = [...new Set([...(isFull ? [] : this.#extras), ...wanted])].slice(0, SPARE_KEYS);
    this.#sendKeymap();
  }

  #sendKeymap(): void {
    const text = Buffer.from(keymapWith(this.#extras));
    const file = memoryFile(text);
    try {
      this.#client.send(this.#keyboard, Keyboard.Keymap, [XKB_V1, text.length], [file]);
    } finally {
      closeSync(file);
    }
    this.#client.sync();
  }
}
