import type { Rect } from '@terminator-kit/accessibility';
import type { Placement } from '../atspi/placement.ts';
import type { Surface } from './backend.ts';

/** In a toolkit's units: the widest border, and the tallest title bar, that are drawn around what it reports. */
const [MAX_BORDER, MAX_TITLE] = [10, 64];

/**
 * How a window's own coordinates become pixels, if its `extents` can be that surface. GTK 3 counts its shadow in,
 * GTK 4 counts it out, and Qt and X11 applications also count out a border and a title bar.
 */
export function fit(
  extents: Rect,
  { box, buffer, centred }: Surface,
  scales: readonly number[],
): Placement | undefined {
  for (const scale of scales) {
    const [width, height] = [extents.width * scale, extents.height * scale];
    const at = (x: number, y: number): Placement => ({
      origin: { x: x - extents.x * scale, y: y - extents.y * scale },
      scale,
    });
    if (buffer && Math.abs(buffer.width - width) <= scale && Math.abs(buffer.height - height) <= scale)
      return at(buffer.x, buffer.y);
    const border = (box.width - width) / 2;
    const title = centred ? (box.height - height) / 2 : box.height - height - border;
    if (
      border > -1 &&
      border <= MAX_BORDER * scale &&
      title > -1 &&
      title <= (centred ? MAX_BORDER : MAX_TITLE) * scale
    )
      return at(box.x + border, box.y + title);
  }
  return undefined;
}
