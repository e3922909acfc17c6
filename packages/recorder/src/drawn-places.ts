import type { Point } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import { type Desktop, type Element, isBlank, type Snapshot } from '@terminator-kit/desktop';
import { type Place, placeInSnapshots } from '@terminator-kit/recording';

/** A step is made again after each reading until its input has been judged, and OCR is slow. */
const known = new WeakMap<readonly Snapshot[], Map<string, Promise<Place | undefined>>>();

/** What the pictures from before a press show at a point of a window with no tree. */
export async function drawnPlace(
  desktop: Desktop,
  element: Element,
  at: Point,
  snapshots: readonly Snapshot[] | undefined,
  progress: Progress,
): Promise<Place | undefined> {
  if (!snapshots?.length || !isBlank(element.window.node)) return undefined;
  const places = known.get(snapshots) ?? new Map<string, Promise<Place | undefined>>();
  const key = `${at.x},${at.y}`;
  const place = places.get(key) ?? placeInSnapshots(desktop, element, snapshots, at, progress);
  known.set(snapshots, places.set(key, place));
  return place;
}

/** Names such a place in the middle of a sentence. */
export function nameOfPlace({ name, caption }: Place): string {
  return caption ? `the field ${JSON.stringify(caption)}` : name ? JSON.stringify(name) : 'a box';
}
