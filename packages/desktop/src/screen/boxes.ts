import type { Rect } from '@terminator-kit/accessibility';
import type { Picture } from './window-picture.ts';

const EDGE = 3;
const LEAST = { width: 24, height: 12 };
/** How much of its outline a patch must fill to be a rectangle, with corners that may be rounded. */
const OUTLINE_SHARE = 0.8;

/** The rectangles of one flat colour, which is how fields and buttons are drawn. An empty field shows no other way. */
export function findBoxes({ pixels: { width, height, data }, area }: Picture): Rect[] {
  const colours = new Uint32Array(Uint8Array.from(data).buffer);
  const patchOf = new Int32Array(colours.length);
  const pending = new Int32Array(colours.length);
  const boxes: Rect[] = [];
  for (let seed = 0; seed < colours.length; seed++) {
    if (patchOf[seed]) continue;
    const patch = seed + 1;
    let count = 0;
    const reach = (pixel: number): void => {
      if (patchOf[pixel] || colours[pixel] !== colours[seed]) return;
      patchOf[pixel] = patch;
      pending[count++] = pixel;
    };
    const top = Math.floor(seed / width);
    let [left, right, bottom] = [width, 0, top];
    for (reach(seed); count > 0;) {
      const pixel = pending[--count] as number;
      const [x, y] = [pixel % width, Math.floor(pixel / width)];
      left = Math.min(left, x);
      right = Math.max(right, x);
      bottom = Math.max(bottom, y);
      if (x > 0) reach(pixel - 1);
      if (x < width - 1) reach(pixel + 1);
      if (y > 0) reach(pixel - width);
      if (y < height - 1) reach(pixel + width);
    }
    const box = { x: area.x + left, y: area.y + top, width: right - left + 1, height: bottom - top + 1 };
    if (box.width < LEAST.width || box.height < LEAST.height) continue;
    // A frame has an outline too, and nothing just inside it.
    let filled = 0;
    for (let x = left; x <= right; x++)
      for (const y of [top, top + 1, bottom - 1, bottom]) filled += Number(patchOf[y * width + x] === patch);
    // The window's own ground, or its menu bar.
    const isGround = top < EDGE && box.width > width - 2 * EDGE;
    if (!isGround && filled >= OUTLINE_SHARE * 4 * box.width) boxes.push(box);
  }
  return boxes;
}
