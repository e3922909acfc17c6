import {
  bannerPatch,
  boxPatches,
  enclosingRect,
  type Overlay,
  type OverlayBox,
  type OverlayPort,
  type Patch,
  type Rect,
} from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { Struct, WIN, win } from '@terminator-kit/win32';
import { withCanvas } from './canvas.ts';
import { listMonitors } from './monitors.ts';
import { type Image, pixelOf, renderText } from './text-image.ts';

const STYLE =
  WIN.WS_EX_LAYERED | WIN.WS_EX_TRANSPARENT | WIN.WS_EX_TOPMOST | WIN.WS_EX_NOACTIVATE | WIN.WS_EX_TOOLWINDOW;
const BANNER_OPACITY = 0.85;
const PUMP_MS = 50;
/** The compositor repaints in its own time. */
const REPAINT_MS = 100;

/** Each overlay is one layered window that lets all input through. */
export class Overlays implements OverlayPort {
  readonly #showing = new Set<number>();
  #pump: NodeJS.Timeout | undefined;
  #hiders = 0;
  #lastRemovedAt = -Infinity;

  showBoxes(boxes: readonly OverlayBox[]): Overlay {
    return this.#show(boxPatches(boxes, enclosingRect(listMonitors()), renderText), 1);
  }

  showBanner(text: string): Overlay {
    const monitor = listMonitors().find(({ primary }) => primary);
    return this.#show(monitor ? [bannerPatch(text, monitor, renderText)] : [], BANNER_OPACITY);
  }

  /** Runs `look` while the screen shows none of our overlays. */
  async whileHidden<T>(progress: Progress, look: () => T | Promise<T>): Promise<T> {
    progress.throwIfEnded();
    try {
      if (this.#hiders++ === 0 && this.#showing.size > 0) {
        for (const window of this.#showing) win.ShowWindow(window, WIN.SW_HIDE);
        this.#lastRemovedAt = performance.now();
      }
      const waitMs = this.#lastRemovedAt + REPAINT_MS - performance.now();
      if (waitMs > 0) await progress.sleep(waitMs);
      return await look();
    } finally {
      if (--this.#hiders === 0)
        for (const window of this.#showing) win.ShowWindow(window, WIN.SW_SHOWNOACTIVATE);
    }
  }

  closeAll(): void {
    for (const window of this.#showing) this.#close(window);
  }

  #show(patches: Patch<Image>[], opacity: number): Overlay {
    if (patches.length === 0) return { close: () => undefined };
    const area = enclosingRect(patches);
    const window = win.CreateWindowExW(
      STYLE,
      'Static',
      '',
      WIN.WS_POPUP,
      area.x,
      area.y,
      area.width,
      area.height,
      0,
      0,
      0,
      null,
    );
    if (!window)
      throw new AutomationError('PlatformError', `Windows made no overlay (error ${win.GetLastError()})`);
    this.#showing.add(window);
    this.#pump ??= setInterval(takeMessages, PUMP_MS).unref();
    paint(window, area, patches, opacity);
    if (this.#hiders === 0) win.ShowWindow(window, WIN.SW_SHOWNOACTIVATE);
    return { close: () => this.#close(window) };
  }

  #close(window: number): void {
    if (!this.#showing.delete(window)) return;
    win.DestroyWindow(window);
    this.#lastRemovedAt = performance.now();
    if (this.#showing.size > 0) return;
    clearInterval(this.#pump);
    this.#pump = undefined;
  }
}

/** A window that takes no messages holds up every program that broadcasts one. */
function takeMessages(): void {
  const { bytes } = new Struct('MSG');
  while (win.PeekMessageW(bytes, 0, 0, 0, WIN.PM_REMOVE)) win.DispatchMessageW(bytes);
}

function paint(window: number, area: Rect, patches: readonly Patch<Image>[], opacity: number): void {
  withCanvas(area.width, area.height, ({ context, put }) => {
    const canvas = Buffer.alloc(4 * area.width * area.height);
    for (const { x, y, width, height, fill } of patches) {
      for (let row = 0; row < height; row++) {
        const start = 4 * ((y - area.y + row) * area.width + x - area.x);
        if (typeof fill === 'number') canvas.fill(pixelOf(fill), start, start + 4 * width);
        else fill.data.copy(canvas, start, 4 * width * row, 4 * width * (row + 1));
      }
    }
    put(canvas);
    const place = new Struct('POINT', { x: area.x, y: area.y });
    const size = new Struct('SIZE', { cx: area.width, cy: area.height });
    const blend = new Struct('BLENDFUNCTION', {
      SourceConstantAlpha: Math.round(0xff * opacity),
      AlphaFormat: WIN.AC_SRC_ALPHA,
    });
    win.UpdateLayeredWindow(
      window,
      0,
      place.bytes,
      size.bytes,
      context,
      new Struct('POINT').bytes,
      0,
      blend.bytes,
      WIN.ULW_ALPHA,
    );
  });
}
