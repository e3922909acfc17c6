import { containsPoint, flatten, type Point, type Rect, type UiNode } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import { describe, type Desktop, type Element, locate, type Snapshot } from '@terminator-kit/desktop';
import { joinSelectors, quoteIfNeeded } from '@terminator-kit/selector';
import { dialogSelector } from './dialogs.ts';
import { stableId } from './ids.ts';
import { hasTwins, stableSelectors } from './stable-selectors.ts';
import { liveSight, pastSight, textAt } from './text-places.ts';

/** A click anywhere on one of these does the same. */
const WHOLE_ROLES = [
  'Button',
  'CheckBox',
  'RadioButton',
  'MenuItem',
  'Hyperlink',
  'TabItem',
  'ListItem',
  'DataItem',
];
/** What these hold keeps its place when they are resized, so a share of their size is soon something else. */
const SURFACES = ['Window', 'Document', 'Pane', 'Custom', 'Group', 'List', 'Tree', 'Table', 'DataGrid'];

/** How a later run finds a place on screen again. */
export interface Place {
  /** What is there, in a word or two. */
  name: string;
  selector: string;
  fallback_selectors?: string[];
  /** Where in the element, unless anywhere will do. */
  position?: { x_percentage: number; y_percentage: number };
  /** Why it may be missed. */
  warning?: string;
  /** The element's own, when it was named. */
  bounds?: Rect;
  /** For a field that was seen in pixels, the text beside it. */
  caption?: string;
}

/** A selector by the element's id, which holds in any language. */
export async function idFallback(
  desktop: Desktop,
  element: Element,
  progress: Progress,
): Promise<string | undefined> {
  const { node, window, app } = element;
  const id = node === window.node || node.cell ? undefined : await stableId(desktop, element, progress);
  if (!id) return undefined;
  return joinSelectors(
    await scopeOf(desktop, element, progress),
    app.ancestorsOf(node).some(({ page }) => page) ? 'role:Document' : undefined,
    `role:${node.role} && nativeid:${quoteIfNeeded(id)}`,
  );
}

/** The element's application, and its dialog if it is in one. */
async function scopeOf(desktop: Desktop, { window, app }: Element, progress: Progress): Promise<string> {
  return joinSelectors(
    `process:${quoteIfNeeded(app.owner.processName)}`,
    window.node.dialog ? await dialogSelector(desktop, window.node, app, progress) : undefined,
  );
}

/** It must be asked before the input, which may take the element away. */
export async function placeOf(desktop: Desktop, element: Element, progress: Progress): Promise<Place> {
  const { node, window } = element;
  if (node === window.node) return { name: '', selector: await scopeOf(desktop, element, progress) };
  if (hasTwins(element)) {
    // A listing has the bounds of controls only.
    const labels = flatten(window.node).filter(({ visible, name, bounds }) => visible && name && !bounds);
    await describe(desktop, labels, ['bounds'], progress).catch(() => undefined);
  }
  const { selector, fallback_selectors: others = [] } = stableSelectors(element);
  // A sheet lists only the cells in use, so what lies beside one is soon another.
  if (node.cell && element.app.ancestorsOf(node)[0]?.sheet) return { name: node.name, selector };
  const byId = await idFallback(desktop, element, progress);
  // An id is a better handle than a count of siblings.
  if (byId && / >> nth:\d+$/.test(selector)) return { name: node.name, selector: byId };
  const fallbacks = byId && !selector.includes('nativeid:') ? [byId, ...others.slice(0, 1)] : others;
  return { name: node.name, selector, fallback_selectors: fallbacks.length > 0 ? fallbacks : undefined };
}

/**
 * Names a screen point by the control there, or else by the text that is drawn there, or else as a share of the
 * element or window around it. `word` is what OCR is known to have read there. Nothing where no window is.
 */
export async function placeAt(
  desktop: Desktop,
  point: Point,
  progress: Progress,
  word?: string,
): Promise<Place | undefined> {
  const hit = await elementAt(desktop, point, progress);
  const bounds = hit?.node.bounds;
  if (!hit || !bounds) return undefined;
  const isWhole = WHOLE_ROLES.includes(hit.node.role);
  const isSurface = !isWhole && holdsContent(hit.node);
  if (isSurface || (word !== undefined && !isWhole)) {
    const scope = await scopeOf(desktop, hit, progress);
    const text = await textAt(liveSight(desktop, hit, scope, progress), hit, scope, point, word);
    if (text) {
      // In a text that can be edited, it matters between which letters the caret goes.
      const exact = word === undefined && hit.node.editable && containsPoint(text.bounds, point);
      return { ...text, position: exact ? shareOf(text.bounds, point) : undefined };
    }
  }
  return placeWithin(desktop, hit, point, progress);
}

/** Names a point in a window with no tree by the text that earlier pictures show there. */
export async function placeInSnapshots(
  desktop: Desktop,
  hit: Element,
  snapshots: readonly Snapshot[],
  point: Point,
  progress: Progress,
): Promise<Place | undefined> {
  const scope = await scopeOf(desktop, hit, progress);
  const text = await textAt(pastSight(desktop, hit, snapshots, progress), hit, scope, point);
  // In a field it matters where the caret goes.
  return text?.caption ? { ...text, position: shareOf(text.bounds, point) } : text;
}

/** Names a point by an element that holds it. */
export async function placeWithin(
  desktop: Desktop,
  hit: Element,
  point: Point,
  progress: Progress,
): Promise<Place> {
  const { role, bounds } = hit.node;
  const isWhole = WHOLE_ROLES.includes(role);
  return {
    ...(await placeOf(desktop, hit, progress)),
    bounds,
    position: isWhole || !bounds ? undefined : shareOf(bounds, point),
    warning:
      !isWhole && holdsContent(hit.node)
        ? 'Nothing with a name was at that point, so it is kept as a share of what lies around it, and may miss at another size.'
        : undefined,
  };
}

function holdsContent({ role, name, editable, multiLine }: UiNode): boolean {
  return SURFACES.includes(role) || multiLine === true || (role === 'Text' && (editable === true || !name));
}

async function elementAt(desktop: Desktop, point: Point, progress: Progress): Promise<Element | undefined> {
  const pid = desktop.driver.windows.at(point)?.pid;
  if (pid === undefined) return undefined;
  const target = { selectors: [`pos:${point.x},${point.y}`], pid, timeoutMs: 0 };
  // The action itself reports whatever is wrong.
  const found = await locate(desktop, target, {}, progress).catch(() => undefined);
  if (!found) return undefined;
  const control = [found.node, ...found.app.ancestorsOf(found.node).slice(0, 3)].find(({ role }) =>
    WHOLE_ROLES.includes(role),
  );
  return found.app.element(control ?? found.node);
}

export function shareOf(box: Rect, { x, y }: Point): NonNullable<Place['position']> {
  const percent = (part: number, whole: number): number =>
    Math.min(100, Math.max(0, Math.round((1000 * part) / Math.max(1, whole - 1)) / 10));
  return { x_percentage: percent(x - box.x, box.width), y_percentage: percent(y - box.y, box.height) };
}
