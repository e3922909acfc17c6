import { enclosingRect, intersection, isShowing, type Rect } from '@terminator-kit/accessibility';
import { digestOf, PRIVATE_FILE, type Progress } from '@terminator-kit/core';
import { type Desktop, encodePng, type Picture, takePicture } from '@terminator-kit/desktop';
import type { Shot } from '@terminator-kit/report/comparison';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const GREY = Buffer.from([0x70, 0x70, 0x70, 0xff]);

/** Saves a picture of all the windows, with `hidden` covered. There is none if the place of one of those is unknown. */
export async function takeShot(
  desktop: Desktop,
  hidden: (Rect | undefined)[],
  folder: string,
  progress: Progress,
): Promise<{ shot: Shot; area: Rect } | undefined> {
  const { windows, screen } = desktop.driver;
  const whole = enclosingRect(screen.monitors());
  const showing = windows.list().filter((window) => isShowing(window) && intersection(window.frame, whole));
  if (showing.length === 0 || hidden.includes(undefined)) return undefined;
  const picture = await takePicture(
    desktop,
    enclosingRect(showing.map(({ frame }) => frame)),
    showing[0],
    progress,
  );
  for (const place of hidden) cover(picture, place as Rect);
  const png = encodePng(picture.pixels);
  // Steps that change nothing share a file.
  const file = `${digestOf(png, 16)}.png`;
  writeFileSync(join(folder, file), png, PRIVATE_FILE);
  return { shot: { file, width: picture.area.width, height: picture.area.height }, area: picture.area };
}

function cover({ pixels, area }: Picture, place: Rect): void {
  const part = intersection(place, area);
  if (!part) return;
  const row = Buffer.alloc(4 * part.width, GREY);
  for (let y = part.y - area.y; y < part.y - area.y + part.height; y++)
    pixels.data.set(row, 4 * (y * pixels.width + part.x - area.x));
}
