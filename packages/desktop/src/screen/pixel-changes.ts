import { enclosingRect, intersection, type Rect, sameRect } from '@terminator-kit/accessibility';
import type { Picture } from './window-picture.ts';

/** Changes nearer to each other than this are one patch. */
const CELL = 8;
const CARET_PIXELS = 3;

/** Where on screen two pictures of one area differ. A blinking caret is left out. */
export function changedPatches(before: Picture, after: Picture): Rect[] {
  const { area } = after;
  if (!sameRect(before.area, area)) return [area];
  const across = Math.ceil(after.pixels.width / CELL) + 1;
  const cells = changedCells(before, after, across);
  const patches: Rect[] = [];
  for (const first of cells.keys()) {
    const parts: Rect[] = [];
    for (const pending = [first]; pending.length > 0;) {
      const cell = pending.pop() as number;
      const part = cells.get(cell);
      if (!part) continue;
      cells.delete(cell);
      parts.push(part);
      for (const row of [cell - across, cell, cell + across]) pending.push(row - 1, row, row + 1);
    }
    const patch = enclosingRect(parts);
    if (patch.width > CARET_PIXELS) patches.push({ ...patch, x: patch.x + area.x, y: patch.y + area.y });
  }
  return patches;
}

/** For each cell with a change, the least rectangle that holds it. */
function changedCells({ pixels: was }: Picture, { pixels: now }: Picture, across: number): Map<number, Rect> {
  const cells = new Map<number, Rect>();
  const rowBytes = 4 * now.width;
  for (let y = 0; y < now.height; y++) {
    const [old, fresh] = [was, now].map(({ data }) =>
      Buffer.from(data.buffer, data.byteOffset + y * rowBytes, rowBytes),
    ) as [Buffer, Buffer];
    if (old.equals(fresh)) continue;
    for (let x = 0; x < now.width; x++) {
      if (old.readInt32LE(4 * x) === fresh.readInt32LE(4 * x)) continue;
      const key = Math.floor(y / CELL) * across + Math.floor(x / CELL);
      const cell = cells.get(key) ?? { x, y, width: 1, height: 1 };
      cell.width = Math.max(cell.x + cell.width, x + 1) - Math.min(cell.x, x);
      cell.x = Math.min(cell.x, x);
      cell.height = y + 1 - cell.y;
      cells.set(key, cell);
    }
  }
  return cells;
}

export function touchesAny(rect: Rect, others: readonly Rect[]): boolean {
  return others.some((other) => intersection(rect, other));
}
