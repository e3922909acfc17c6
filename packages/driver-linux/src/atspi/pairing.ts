import type { AppWindow, NativeWindow, Rect, UiNode } from '@terminator-kit/accessibility';
import type { Application, Toolkit } from './application.ts';
import { type Placement, placementOf, toScreen } from './placement.ts';

export interface ReportedWindow {
  node: UiNode;
  extents: Rect | undefined;
  /** What its children fill. It is read only where windows are adopted. */
  content?: Rect;
  /** It has a menu open that is not reported as a window. Read likewise. */
  menuOpen?: boolean;
  active: boolean;
}

export interface PlacedWindow extends Pick<AppWindow, 'native' | 'unreachable'> {
  placement?: Placement;
}

/** Lists the display's windows. Under Wayland an application knows nothing of the screen, so its own are adopted. */
export interface Natives {
  (): NativeWindow[];
  adopt?(application: Application, open: readonly ReportedWindow[]): Map<UiNode, PlacedWindow>;
}

/** AT-SPI has no window handle, so each accessible window takes the native one that it most resembles. */
export function pairWindows(
  toolkit: Toolkit,
  reported: readonly ReportedWindow[],
  natives: readonly NativeWindow[],
): Map<UiNode, NativeWindow> {
  const candidates = reported.flatMap((window) =>
    natives.map((native) => ({ node: window.node, native, cost: mismatch(toolkit, window, native) })),
  );
  const pairs = new Map<UiNode, NativeWindow>();
  const taken = new Set<NativeWindow>();
  for (const { node, native, cost } of candidates.sort((a, b) => a.cost - b.cost)) {
    if (cost === Infinity || pairs.has(node) || taken.has(native)) continue;
    pairs.set(node, native);
    taken.add(native);
  }
  return pairs;
}

function mismatch(toolkit: Toolkit, { node, extents, active }: ReportedWindow, native: NativeWindow): number {
  if (!extents) return Infinity;
  const sameTitle = node.name !== '' && native.title.trim() === node.name;
  // A sandboxed application goes by its proxy's pid until one of its windows has been found.
  const sameProcess = native.pid === node.owner.pid;
  if (!sameProcess && !sameTitle) return Infinity;
  const placed = toScreen(placementOf(toolkit, extents, native), extents);
  const distance = Math.min(...[native.bounds, native.frame].map((rect) => edgeDistance(placed, rect)));
  if (distance > 200 && (!sameProcess || native.popup)) return Infinity;
  return distance + (sameTitle ? 0 : 300) + (sameProcess ? 0 : 1000) + (active === native.active ? 0 : 5);
}

function edgeDistance(a: Rect, b: Rect): number {
  return (
    Math.abs(a.x - b.x) + Math.abs(a.y - b.y) + Math.abs(a.width - b.width) + Math.abs(a.height - b.height)
  );
}
