import { AutomationError } from '@terminator-kit/core';
import { memoryAt, pointerFrom, sizeOf, Struct, WIN, win, writeMemory } from '@terminator-kit/win32';

export interface Canvas {
  /** The device context that draws on it. */
  context: number;
  /** A copy: blue, green, red and alpha, row by row. */
  pixels(): Buffer;
  /** Replaces them all. */
  put(pixels: Buffer): void;
}

export function withCanvas<T>(width: number, height: number, use: (canvas: Canvas) => T): T {
  // A negative height puts the top row first.
  const header = new Struct('BITMAPINFOHEADER', {
    biSize: sizeOf('BITMAPINFOHEADER'),
    biWidth: width,
    biHeight: -height,
    biPlanes: 1,
    biBitCount: 32,
    biCompression: WIN.BI_RGB,
  });
  let bitmap = 0;
  const address = pointerFrom(
    (out) => (bitmap = win.CreateDIBSection(0, header.bytes, WIN.DIB_RGB_COLORS, out, 0, 0)),
  );
  if (!bitmap)
    throw new AutomationError('PlatformError', `Windows could not make a ${width}x${height} bitmap`);
  const context = win.CreateCompatibleDC(0);
  win.SelectObject(context, bitmap);
  const pixels = (): Buffer => {
    win.GdiFlush();
    return memoryAt(address, 4 * width * height);
  };
  try {
    return use({ context, pixels, put: (all) => writeMemory(address, all.subarray(0, 4 * width * height)) });
  } finally {
    win.DeleteDC(context);
    win.DeleteObject(bitmap);
  }
}
