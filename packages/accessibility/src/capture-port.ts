import type { Progress } from '@terminator-kit/core';
import type { Point } from './geometry.ts';
import type { Direction, KeyStroke, Modifier, MouseButton } from './input-port.ts';

/** Stands for what a dead key, an input method or an unknown key types. Only the field can tell. */
export const UNKNOWN_CHARACTER = '\uFFFD';

/** What a hand did. `at` is where the pointer was. A modifier's own press, a key's release and a move are left out. */
export type HandInput = { at: Point } & (
  | { kind: 'button'; button: MouseButton; down: boolean; modifiers: readonly Modifier[] }
  | { kind: 'wheel'; direction: Direction }
  /** A character is the one that was typed, with Shift already in it, unless it is part of a shortcut. */
  | { kind: 'key'; stroke: KeyStroke }
);

export interface Capture {
  /** What has happened since the last call, in order, each with how long ago. Throws once the capture has broken. */
  take(progress: Progress): Promise<(HandInput & { ageMs: number })[]>;
  close(): Promise<void>;
}

/** Watching a person's keyboard and pointer, in every application. */
export interface CapturePort {
  /** No key is seen while a password field has the focus. */
  missesPasswords?: boolean;
  /** `reserved` is a function key that is reported like any other, and kept from the applications. */
  start(reserved: `F${number}`, progress: Progress): Promise<Capture>;
}
