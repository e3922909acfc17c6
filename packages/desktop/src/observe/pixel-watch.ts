import { enclosingRect, type NativeWindow, type Rect } from '@terminator-kit/accessibility';
import { hasCode, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { isBlank } from '../find/treeless.ts';
import type { Element } from '../find/views.ts';
import { changedPatches, touchesAny } from '../screen/pixel-changes.ts';
import { currentWindow, type Picture, pictureOfWindow, windowsAbove } from '../screen/window-picture.ts';
import { STILL_MS } from './restlessness.ts';

/** A clock's other digits change more slowly than its last, and lie within this of it. */
const CLOCK_PIXELS = 80;

/** Judges an action by a window's pixels. A patch counts once it has changed and then held still, which no clock does. */
export class PixelWatch {
  readonly #desktop: Desktop;
  readonly #handle: number;
  readonly #before: Picture;
  #latest: Picture;
  #stirred: { patch: Rect; at: number }[] = [];
  /** What other windows have hidden at any time. */
  readonly #covers: Rect[] = [];
  /** Where the action is known to have changed the window. */
  changed: Rect | undefined;

  private constructor(desktop: Desktop, window: NativeWindow, before: Picture) {
    this.#desktop = desktop;
    this.#handle = window.handle;
    this.#before = this.#latest = before;
    this.#noteCovers(window);
  }

  /** Only for what has no tree to speak for it, and only in front: coming forward repaints a window too. */
  static async start(
    desktop: Desktop,
    { node, window: { node: root, native } }: Element,
    progress: Progress,
  ): Promise<PixelWatch | undefined> {
    if (!native || !(native.active || native.popup) || !(node.drawn || isBlank(root))) return undefined;
    const before = await pictureOfWindow(desktop, native, progress).catch((error: unknown) => {
      // A desktop may take input and still not let its screen be read.
      if (!hasCode(error, 'UnsupportedOperation', 'PermissionDenied', 'MissingDependency')) throw error;
    });
    return before ? new PixelWatch(desktop, native, before) : undefined;
  }

  /** Takes another picture. `pending` is a change that has yet to hold still. */
  async weigh(progress: Progress): Promise<'caused' | 'pending' | 'none'> {
    const window = currentWindow(this.#desktop, this.#handle);
    const askedAt = performance.now();
    const now = window && (await pictureOfWindow(this.#desktop, window, progress));
    if (!window || !now) return 'none';
    this.#noteCovers(window);
    const at = performance.now();
    this.#stirred = [
      ...this.#stirred.filter((stir) => askedAt - stir.at < STILL_MS),
      ...changedPatches(this.#latest, now).map((patch) => ({ patch: widened(patch), at })),
    ];
    this.#latest = now;
    const patches = changedPatches(this.#before, now).filter((patch) => !touchesAny(patch, this.#covers));
    const restless = this.#stirred.map(({ patch }) => patch);
    const still = patches.filter((patch) => !touchesAny(patch, restless));
    if (still.length > 0) this.changed = enclosingRect(still);
    return still.length > 0 ? 'caused' : patches.length > 0 ? 'pending' : 'none';
  }

  #noteCovers(window: NativeWindow): void {
    for (const { frame, pid } of windowsAbove(this.#desktop, window))
      if (pid !== window.pid) this.#covers.push(frame);
  }
}

function widened(patch: Rect): Rect {
  return { ...patch, x: patch.x - CLOCK_PIXELS, width: patch.width + 2 * CLOCK_PIXELS };
}
