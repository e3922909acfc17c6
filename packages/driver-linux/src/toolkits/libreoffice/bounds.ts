import type { Point, UiNode } from '@terminator-kit/accessibility';
import type { Caller } from '../../atspi/application.ts';
import { readExtents } from '../../atspi/placement.ts';
import { type Item, NativeRole } from '../../atspi/protocol.ts';
import { sourceOf } from '../../atspi/sources.ts';

/** LibreOffice's own widgets lie in a root pane, which fills a GTK widget. */
interface Canvas {
  root: string;
  host: string;
  /** Measured once for each operation. */
  shifts: WeakMap<Caller, Promise<Point | undefined>>;
}

const canvases = new WeakMap<UiNode, Canvas>();

export function notePlace(node: UiNode, item: Item, parent: UiNode | undefined): void {
  if (!parent) return;
  const above = sourceOf(parent).item;
  // A filler that holds anything is a GTK box, set into a bar, and GTK knows where its widgets are.
  const inherited = above.role === NativeRole.filler ? undefined : canvases.get(parent);
  if (inherited) canvases.set(node, inherited);
  else if (node.nativeRole === 'root pane')
    canvases.set(node, { root: item.path, host: above.path, shifts: new WeakMap() });
}

/** Until the pointer has moved over them, its own widgets leave the menu bar out of their place on screen. */
export function shiftOf(caller: Caller, node: UiNode): Promise<Point | undefined> | undefined {
  const canvas = canvases.get(node);
  if (!canvas || (node.nativeRole === 'filler' && node.children.length > 0)) return undefined;
  const shift = canvas.shifts.get(caller) ?? measure(caller, canvas);
  canvas.shifts.set(caller, shift);
  return shift;
}

async function measure(caller: Caller, canvas: Canvas): Promise<Point | undefined> {
  const [root, host] = await Promise.all([canvas.root, canvas.host].map((path) => readExtents(caller, path)));
  if (!root || root.width !== host?.width || root.height !== host.height) return undefined;
  return { x: host.x - root.x, y: host.y - root.y };
}
