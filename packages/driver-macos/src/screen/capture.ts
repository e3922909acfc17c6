import { enclosingRect, intersection, type Pixels, type Rect } from '@terminator-kit/accessibility';
import { AutomationError, messageOf, type Progress } from '@terminator-kit/core';
import { outputOf, runProgram } from '@terminator-kit/process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import type { System } from '../native/system.ts';
import { requirePermission, SCREEN_RECORDING } from '../permissions.ts';
import { currentScale, listDisplays } from './displays.ts';
import { toPixels, toPoints } from './scale.ts';

/** Each display is taken apart, since each has its own pixels per point. Gaps between displays are black. */
export async function capture(system: System, area: Rect, progress: Progress): Promise<Pixels> {
  requirePermission(system, SCREEN_RECORDING);
  const scale = currentScale(system);
  const parts = listDisplays(system).flatMap(({ frame }) => intersection(area, toPixels(frame, scale)) ?? []);
  if (parts.length === 0)
    throw new AutomationError('InvalidArgument', 'The area to capture lies off the screen');
  const whole = enclosingRect(parts);
  const canvas = Buffer.alloc(4 * whole.width * whole.height, Uint8Array.of(0, 0, 0, 255));
  for (const part of parts) {
    const frame = wholePoints(toPoints(part, scale));
    paste(await shoot(system, frame, progress), toPixels(frame, scale), part, canvas, whole);
  }
  return { width: whole.width, height: whole.height, data: canvas };
}

function wholePoints({ x, y, width, height }: Rect): Rect {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  return { x: left, y: top, width: Math.ceil(x + width) - left, height: Math.ceil(y + height) - top };
}

/** Quartz's own capture functions are obsolete from macOS 15 on, while this program is in every version. */
async function shoot(system: System, { x, y, width, height }: Rect, progress: Progress): Promise<Pixels> {
  const folder = await mkdtemp(join(tmpdir(), 'terminator-capture-'));
  const file = join(folder, 'screen.png');
  try {
    const args = ['-x', '-t', 'png', `-R${x},${y},${width},${height}`, file];
    const program = join(system.root, 'usr/sbin/screencapture');
    outputOf('screencapture', await runProgram(program, args, { signal: progress.signal }));
    return PNG.sync.read(await readFile(file));
  } catch (cause) {
    progress.throwIfEnded();
    throw new AutomationError('PlatformError', `The screen could not be captured: ${messageOf(cause)}`, {
      hint: 'Wake the display and unlock the screen.',
      cause,
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Copies `part` of an image that shows the area `shown`, enlarging it where its display is less sharp. */
function paste(image: Pixels, shown: Rect, part: Rect, canvas: Buffer, whole: Rect): void {
  const source = Buffer.from(image.data.buffer, image.data.byteOffset, image.data.length);
  for (let y = part.y; y < part.y + part.height; y++) {
    const from = Math.floor(((y - shown.y) * image.height) / shown.height) * image.width;
    const to = (y - whole.y) * whole.width - whole.x;
    for (let x = part.x; x < part.x + part.width; x++) {
      const column = Math.floor(((x - shown.x) * image.width) / shown.width);
      canvas.writeUInt32LE(source.readUInt32LE(4 * (from + column)), 4 * (to + x));
    }
  }
}
