import {
  enclosingRect,
  intersection,
  isShowing,
  type Monitor,
  type NativeWindow,
  type Pixels,
  type Rect,
  sameRect,
} from '@terminator-kit/accessibility';
import { AutomationError, hasCode, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';

/** Two frames, in which a window that is still painting would change. */
const STEADY_MS = 35;
/** An animation never comes to rest, and a frozen application never answers. */
const PAINT_PATIENCE_MS = 400;

export interface Picture {
  pixels: Pixels;
  /** Where on screen the pixels are from. */
  area: Rect;
}

/** The window as it is now. */
export function currentWindow(desktop: Desktop, handle: number): NativeWindow | undefined {
  return desktop.driver.windows.list().find((window) => window.handle === handle);
}

/** The windows that hide part of `window`. */
export function windowsAbove(desktop: Desktop, window: NativeWindow): NativeWindow[] {
  const stack = desktop.driver.windows.list();
  const depth = stack.findIndex(({ handle }) => handle === window.handle);
  return stack
    .slice(0, Math.max(0, depth))
    .filter((other) => isShowing(other) && intersection(other.frame, window.bounds));
}

/** The same, other than its own menus and dialogs. */
export function windowsCovering(desktop: Desktop, window: NativeWindow): NativeWindow[] {
  const isOwn = (other: NativeWindow): boolean =>
    other.pid === window.pid && (other.popup || other.modal || other.parentHandle !== undefined);
  return windowsAbove(desktop, window).filter((other) => !isOwn(other));
}

/** Raises a window if it is minimized, covered or on another workspace. The caller holds the input lock. */
export async function uncover(desktop: Desktop, handle: number, progress: Progress): Promise<NativeWindow> {
  const look = (): NativeWindow => {
    const window = currentWindow(desktop, handle);
    if (window) return window;
    throw new AutomationError('WindowNotFound', 'The window has closed');
  };
  const window = look();
  const { windows } = desktop.driver;
  // Where places must be measured, only the focused window's can be, and nothing is known of what covers another.
  const inView = windows.locate
    ? window.active
    : isShowing(window) && windowsCovering(desktop, window).length === 0;
  if (inView && !windows.locate) return window;
  await (inView ? windows.locate?.(handle, progress) : windows.command(handle, 'activate', progress));
  return look();
}

/** The monitor that shows most of `area`. */
export function monitorOf(desktop: Desktop, area?: Rect): Monitor {
  const share = (monitor: Monitor): number => {
    const part = area && intersection(area, monitor);
    return (part ? part.width * part.height : 0) + (monitor.primary ? 0.5 : 0);
  };
  return desktop.driver.screen
    .monitors()
    .reduce((best, monitor) => (share(monitor) > share(best) ? monitor : best));
}

/** Captures `wanted` once the window in it, if one is given, has finished painting. */
export async function takePicture(
  desktop: Desktop,
  wanted: Rect,
  window: NativeWindow | undefined,
  progress: Progress,
): Promise<Picture> {
  const { screen, windows } = desktop.driver;
  if (window?.unplaced && !screen.monitors().some((monitor) => sameRect(monitor, wanted))) {
    throw new AutomationError('UnsupportedOperation', `Wayland does not tell where "${window.title}" is`, {
      hint: 'Capture the whole monitor.',
    });
  }
  const area = intersection(wanted, enclosingRect(screen.monitors()));
  if (!area) throw new AutomationError('ElementNotVisible', 'The area to capture is not on any monitor');
  if (window) {
    await progress
      .within({ timeoutMs: PAINT_PATIENCE_MS }, (limited) => windows.drain(window.handle, limited))
      .catch((error: unknown) => {
        if (!hasCode(error, 'Timeout')) throw error;
      });
  }
  const giveUpAt = performance.now() + PAINT_PATIENCE_MS;
  for (let pixels = await screen.capture(area, progress); ;) {
    await progress.sleep(STEADY_MS);
    const earlier = pixels;
    pixels = await screen.capture(area, progress);
    if (Buffer.compare(earlier.data, pixels.data) === 0 || performance.now() > giveUpAt)
      return { pixels, area };
  }
}

/** Nothing for a window that is not on screen. */
export async function pictureOfWindow(
  desktop: Desktop,
  window: NativeWindow,
  progress: Progress,
): Promise<Picture | undefined> {
  const onScreen = desktop.driver.screen.monitors().some((monitor) => intersection(monitor, window.bounds));
  return onScreen && isShowing(window) ? takePicture(desktop, window.bounds, undefined, progress) : undefined;
}

/** The bytes of a part of a picture, for comparing. */
export function cropped({ pixels, area }: Picture, part: Rect): Buffer {
  const { x, y, width, height } = intersection(part, area) ?? { ...area, height: 0 };
  const start = (row: number): number => 4 * ((y - area.y + row) * pixels.width + x - area.x);
  return Buffer.concat(
    Array.from({ length: height }, (_, row) => pixels.data.subarray(start(row), start(row) + 4 * width)),
  );
}
