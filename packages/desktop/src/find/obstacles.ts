import { flatten, type NativeWindow, type Point, type UiNode } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { seenIn } from './drawn-text.ts';
import { isInPopup } from './viewport.ts';
import { type Element, isInPage, label, nativeWindowOf } from './views.ts';

/** Names what would take a click that is meant for the element, if anything would. */
export async function obstacleAt(
  desktop: Desktop,
  element: Element,
  point: Point,
  progress: Progress,
): Promise<string | undefined> {
  const { node, window, app } = element;
  const { tree, windows } = desktop.driver;
  const own = nativeWindowOf(window);
  const top = windows.at(point);
  if (!top) return 'the desktop, since it lies outside its window';
  // What is drawn at a point is what a click there reaches.
  if (node.drawn && top.handle === (seenIn(node) ?? own).handle) return undefined;
  const hit = node.drawn
    ? undefined
    : await desktop.ask(app.owner, progress, (attended) => tree.elementAt(window.node, point, attended));
  if (top.handle !== own.handle || node.drawn) {
    // A toolkit with a hit test also draws ordinary controls in popovers, which that test does not enter.
    const ownPopup =
      !node.drawn && top.popup && belongsTo(top, own) && (isInPopup(element) || hit !== undefined);
    return ownPopup ? undefined : top.popup ? 'a menu or tooltip' : `the window "${top.title}"`;
  }
  if (node.role !== 'MenuItem' && !own.popup && hasOpenMenu(desktop, element, own))
    return 'an open menu, which would take the click';
  const cover = hit === undefined ? undefined : app.byRef(hit);
  return cover && describeCover(element, cover);
}

function describeCover(element: Element, cover: UiNode): string | undefined {
  const { node, app } = element;
  const ownLabel = cover.role === 'Text' && node.focusable && cover.name === node.name;
  if (ownLabel || flatten(node).includes(cover)) return undefined;
  if (app.ancestorsOf(node).includes(cover)) {
    // A page's decorations are in no tree, and a hit on one gives what lies around it. Check boxes are often drawn so.
    const around = cover.role === 'Document' || !cover.focusable;
    const veiled = around && node.focusable && node.toggled === undefined && isInPage(element);
    return veiled ? 'another part of the page' : undefined;
  }
  const path = [cover, ...app.ancestorsOf(cover)].filter(({ name }) => name);
  // A control and its label share a name, and the control says more.
  const named = path.findLast(({ name }) => name === path[0]?.name) ?? cover;
  return app.ancestorsOf(node).includes(named) ? `another element of ${label(named)}` : label(named);
}

function belongsTo(popup: NativeWindow, owner: NativeWindow): boolean {
  return popup.pid === owner.pid || popup.pid === 0;
}

function hasOpenMenu(desktop: Desktop, { app }: Element, own: NativeWindow): boolean {
  return (
    desktop.driver.windows.list().some((other) => other.popup && belongsTo(other, own)) &&
    app.nodes.some((node) => node.role === 'MenuItem' && node.visible && isOffered(app.element(node)))
  );
}

/** A page's closed drop-down shows its choice as an item, and the popup may be a mere tooltip. */
function isOffered(item: Element): boolean {
  const closed = item.app
    .ancestorsOf(item.node)
    .some(({ role, expanded }) => role === 'ComboBox' && !expanded);
  return isInPopup(item) && !(closed && isInPage(item));
}
