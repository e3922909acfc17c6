import type { Progress } from '@terminator-kit/core';
import type { Point } from './geometry.ts';

export type Modifier = 'Ctrl' | 'Alt' | 'Shift' | 'Win' | 'RCtrl' | 'RAlt' | 'RShift' | 'RWin';

export type NamedKey =
  | Modifier
  | 'Enter'
  | 'Tab'
  | 'Escape'
  | 'Backspace'
  | 'Delete'
  | 'Insert'
  | 'Home'
  | 'End'
  | 'PageUp'
  | 'PageDown'
  | 'Left'
  | 'Right'
  | 'Up'
  | 'Down'
  | 'CapsLock'
  | 'Pause'
  | 'PrintScreen'
  | `F${number}`;

/** A named key, or one code point to type whatever the keyboard layout, pressed while the modifiers are held. */
export type KeyStroke = ({ key: NamedKey } | { character: string }) & { modifiers: readonly Modifier[] };

export type MouseButton = 'left' | 'middle' | 'right';

export type Direction = 'up' | 'down' | 'left' | 'right';

/** Synthetic input. Once `progress` has ended nothing more is sent, and no key or button is left down. */
export interface InputPort {
  /**
   * Lets go of what a person holds or has latched, which would change or divert our input, and gives the function
   * that puts it back. Only modifiers are pressed again: any other key or button would act a second time. A button
   * held by `setButton` stays down. Calls may nest, and are cheap when nothing is held. Caps Lock, Num Lock and
   * swapped buttons need no call, since the other methods allow for them.
   */
  neutralize?(): () => void;
  /** Gets the devices where they must be asked for, which can wait on a person. The other methods do so too. */
  prepare?(progress: Progress): Promise<void>;
  sendKeys(strokes: readonly KeyStroke[], progress: Progress): Promise<void>;
  pointerPosition(): Point;
  movePointer(to: Point, progress: Progress): Promise<void>;
  /** The keys of `held` are down meanwhile. */
  click(
    at: Point,
    button: MouseButton,
    count: 1 | 2,
    progress: Progress,
    held?: readonly Modifier[],
  ): Promise<void>;
  /** Holds or releases a button where the pointer is. Closing the driver releases it too. */
  setButton(button: MouseButton, down: boolean, progress: Progress): Promise<void>;
  /** The keys of `held` go down after the button, whose press they would turn into a change of selection. */
  drag(from: Point, to: Point, progress: Progress, held?: readonly Modifier[]): Promise<void>;
  wheel(at: Point, direction: Direction, notches: number, progress: Progress): Promise<void>;
}
