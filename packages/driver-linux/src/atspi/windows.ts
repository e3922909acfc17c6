import { type AppWindow, enclosingRect, type UiNode } from '@terminator-kit/accessibility';
import { type Caller, optional } from './application.ts';
import { ItemReader } from './items.ts';
import { type Natives, pairWindows, type PlacedWindow, type ReportedWindow } from './pairing.ts';
import { placementOf, readExtents, toScreen } from './placement.ts';
import { hasState, type ObjectReference, ROOT_PATH } from './protocol.ts';
import { createWindowNode, sourceOf } from './sources.ts';

/** A title bar and what is under it. */
const MAX_WINDOW_PARTS = 2;

/** An application's open windows, placed on the screen. */
export async function readWindows(
  caller: Caller,
  natives: Natives,
  reader = new ItemReader(caller),
): Promise<AppWindow[]> {
  const { application } = caller;
  const count = application.toolkit.childrenByIndex
    ? await caller.get<number>(ROOT_PATH, 'Accessible', 'ChildCount')
    : 0;
  const reported = await Promise.all(
    (await reader.children(ROOT_PATH, count)).map(async (item) => ({
      node: createWindowNode({
        application,
        item,
        placement: placementOf(application.toolkit, undefined, undefined),
      }),
      extents:
        (await readExtents(caller, item.path)) ?? (await application.toolkit.extentsOfWindow?.(caller, item)),
      active: hasState(item, 'active'),
    })),
  );
  const open = reported.filter(({ node }) => isOpen(node));
  const pairs: Map<UiNode, PlacedWindow> = natives.adopt
    ? natives.adopt(application, await Promise.all(open.map((window) => withContent(caller, window))))
    : new Map(
        [...pairWindows(application.toolkit, open, natives())].map(([node, native]) => [node, { native }]),
      );
  return reported
    .filter(({ node }) => node.visible || pairs.has(node))
    .map(({ node, extents, active }) => {
      const {
        native,
        unreachable,
        placement = placementOf(application.toolkit, extents, native),
      } = pairs.get(node) ?? {};
      sourceOf(node).placement = placement;
      if (extents) node.bounds = toScreen(placement, extents);
      node.focused = native?.active ?? active;
      if (native) {
        if (!node.name) Object.assign(node, { rawName: '', name: native.title });
        node.className = native.className;
        if (native.modal) node.modal = true;
        if (native.modal || (native.parentHandle && !native.popup)) node.dialog = true;
      }
      return { node, native, ...(unreachable && { unreachable }) };
    });
}

async function withContent(caller: Caller, window: ReportedWindow): Promise<ReportedWindow> {
  const { item } = sourceOf(window.node);
  const [children, menuOpen] = await Promise.all([
    optional(caller.call<ObjectReference[]>(item.path, 'Accessible', 'GetChildren')),
    caller.application.toolkit.hasOpenMenu?.(caller, item),
  ]);
  const parts = await Promise.all(
    (children ?? []).slice(0, MAX_WINDOW_PARTS).map(([, path]) => readExtents(caller, path)),
  );
  const drawn = parts.filter((part) => part !== undefined);
  return { ...window, menuOpen, content: drawn.length > 0 ? enclosingRect(drawn) : undefined };
}

/** A minimized window is not showing, but still counts itself visible. */
function isOpen(window: UiNode): boolean {
  return window.visible || hasState(sourceOf(window).item, 'visible');
}
