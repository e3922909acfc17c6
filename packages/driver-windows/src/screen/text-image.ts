import type { OverlayLabel } from '@terminator-kit/accessibility';
import { Struct, WIN, win } from '@terminator-kit/win32';
import { withCanvas } from './canvas.ts';

const MAX_CHARACTERS = 500;
const MAX_FONT_PIXELS = 200;
const ONE_LINE = WIN.DT_SINGLELINE | WIN.DT_NOPREFIX;

/** Opaque pixels, in a canvas's order. */
export interface Image {
  width: number;
  height: number;
  data: Buffer;
}

/** One opaque pixel of the colour 0xRRGGBB. */
export function pixelOf(color: number): Buffer {
  return Buffer.from([color, color >> 8, color >> 16, 0xff]);
}

export function renderText(label: Omit<OverlayLabel, 'position'>, ground: number, maxWidth: number): Image {
  const text = label.text.slice(0, MAX_CHARACTERS).replace(/[\s\p{Cc}]+/gu, ' ');
  const size = Math.min(Math.max(Math.round(label.size) || 1, 1), MAX_FONT_PIXELS);
  const weight = label.bold ? WIN.FW_BOLD : WIN.FW_NORMAL;
  const font = win.CreateFontW(
    -size,
    0,
    0,
    0,
    weight,
    0,
    0,
    0,
    WIN.DEFAULT_CHARSET,
    0,
    0,
    WIN.ANTIALIASED_QUALITY,
    0,
    'Segoe UI',
  );
  try {
    const extent = new Struct('RECT');
    withCanvas(1, 1, ({ context }) => {
      win.SelectObject(context, font);
      win.DrawTextW(context, text, text.length, extent.bytes, ONE_LINE | WIN.DT_CALCRECT);
    });
    const margin = Math.ceil(size / 4);
    const [width, height] = [
      Math.min(extent.get('right') + 2 * margin, maxWidth),
      extent.get('bottom') + margin,
    ];
    return withCanvas(width, height, ({ context, pixels, put }) => {
      put(Buffer.alloc(4 * width * height, pixelOf(ground)));
      win.SelectObject(context, font);
      win.SetBkMode(context, WIN.TRANSPARENT);
      // GDI's colours are 0xBBGGRR.
      win.SetTextColor(context, pixelOf(label.color).readUIntBE(0, 3));
      const area = new Struct('RECT', { right: width, bottom: height });
      win.DrawTextW(
        context,
        text,
        text.length,
        area.bytes,
        ONE_LINE | WIN.DT_CENTER | WIN.DT_VCENTER | WIN.DT_END_ELLIPSIS,
      );
      // GDI clears the alpha of what it draws.
      const data = pixels();
      for (let alpha = 3; alpha < data.length; alpha += 4) data[alpha] = 0xff;
      return { width, height, data };
    });
  } finally {
    win.DeleteObject(font);
  }
}
