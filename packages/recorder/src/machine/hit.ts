import {
  centerOf,
  containsPoint,
  flatten,
  intersection,
  type Point,
  type Rect,
  type Role,
  sameRect,
  type UiNode,
} from '@terminator-kit/accessibility';
import { type Element, isInPage, isInPopup, scrolls } from '@terminator-kit/desktop';
import type { Place, Reading } from './gestures.ts';

const ITEMS: readonly Role[] = ['MenuItem', 'ListItem'];
/** A click on a label or an icon inside one of these is a click on it. */
const CONTROLS: readonly Role[] = [
  ...ITEMS,
  'Button',
  'SplitButton',
  'CheckBox',
  'RadioButton',
  'Hyperlink',
  'TabItem',
  'TreeItem',
  'DataItem',
  'HeaderItem',
  'Edit',
  'ComboBox',
  'Slider',
  'Spinner',
  'ScrollBar',
];
const OPENERS: readonly Role[] = ['ComboBox', 'MenuItem'];
const PADDING = { across: 18, down: 12 };

export interface Hit extends Element {
  /** The point, moved as far as the window has since it was read. */
  at: Point;
  /** The point lies just outside it, in what may be its padding. */
  grazes?: boolean;
}

export function isControl({ role, textBox }: UiNode): boolean {
  return CONTROLS.includes(role) || textBox === true;
}

/**
 * What lay at a place in a reading: a control, or else the smallest thing there. Undefined if the reading does not
 * show that window. `focused` is what had the focus afterwards, which tells controls that overlap apart.
 */
export function hitIn(reading: Reading | undefined, place: Place, focused?: UiNode): Hit | undefined {
  if (!reading) return undefined;
  const { app } = reading;
  const { handle, popup, bounds } = place.window;
  const own = app.windows.find(({ native }) => native?.handle === handle);
  if (!own && !popup) return undefined;
  const then = own?.native?.bounds ?? bounds;
  const at = { x: place.at.x + then.x - bounds.x, y: place.at.y + then.y - bounds.y };
  const floats = (node: UiNode): boolean => isInPopup(app.element(node));
  // A popup's contents are mostly listed under what opened it, and a page draws its menus itself.
  const belongs = (node: UiNode): boolean =>
    popup
      ? floats(node) ||
        [node, ...app.ancestorsOf(node)].some((one) => one === own?.node || fills(one, bounds))
      : !floats(node) || isInPage({ node, app });
  const roots = own && !popup ? [own.node] : app.roots;
  const near = roots.flatMap((root) => nodesNear(root, at)).filter(belongs);
  const there = near.filter((node) => gapTo(node, at) === 0);
  const controls = there.filter(isControl);
  const outer = new Set(controls.flatMap((node) => app.ancestorsOf(node)));
  const innermost = controls.filter((node) => !outer.has(node));
  const exact =
    innermost.find(
      (node) => floats(node) && app.ancestorsOf(node).some(({ role }) => OPENERS.includes(role)),
    ) ??
    innermost.findLast(floats) ??
    innermost.find(({ ref }) => ref === focused?.ref) ??
    innermost.at(-1);
  const beside = exact ?? near.filter(isControl).sort((a, b) => gapTo(a, at) - gapTo(b, at))[0];
  const area = (node: UiNode): number => (node.bounds ? node.bounds.width * node.bounds.height : Infinity);
  const node = beside ?? there.toReversed().sort((a, b) => area(a) - area(b))[0] ?? own?.node;
  return node && { ...app.element(node), at, grazes: beside !== exact };
}

/** How far outside a node's bounds a point lies, as a share of the padding that it may have. */
function gapTo({ bounds, padded }: UiNode, { x, y }: Point): number {
  if (!bounds) return Infinity;
  const across = Math.max(0, bounds.x - x, x - bounds.x - bounds.width + 1);
  const down = Math.max(0, bounds.y - y, y - bounds.y - bounds.height + 1);
  return across + down > 0 && !padded ? Infinity : Math.max(across / PADDING.across, down / PADDING.down);
}

/** In document order, less what a scrolling container hides. */
function nodesNear(root: UiNode, at: Point): UiNode[] {
  const found: UiNode[] = [];
  const pending = [{ node: root, clipped: false }];
  for (let next; (next = pending.pop());) {
    const { node } = next;
    if (node.role === 'ToolTip') continue;
    const holds = node.bounds !== undefined && containsPoint(node.bounds, at);
    const hidden = next.clipped && !node.floats && node.role !== 'Menu';
    if (node.visible && !hidden && gapTo(node, at) <= 1) found.push(node);
    const opens = OPENERS.includes(node.role);
    const clipped = !opens && (hidden || (node.bounds !== undefined && !holds && scrolls(node)));
    for (const child of node.children.toReversed()) pending.push({ node: child, clipped });
  }
  return found;
}

/** Whether a node is the whole of what a popup shows, less its shadow. */
function fills({ bounds, visible }: UiNode, popup: Rect): boolean {
  if (!visible || !bounds || !sameRect(intersection(bounds, popup), bounds)) return false;
  return (
    2 * bounds.width * bounds.height > popup.width * popup.height && containsPoint(bounds, centerOf(popup))
  );
}

/** The words that a person points at, which may be a label inside a nameless row. */
export function worded(hit: Hit): Element {
  const says = ({ name, value, visible }: UiNode): boolean => visible && Boolean(name || value);
  const inside = flatten(hit.node).filter(says);
  const pointed = inside.find(({ bounds }) => bounds && containsPoint(bounds, hit.at));
  return hit.app.element(hit.node.editable ? hit.node : (pointed ?? inside[0] ?? hit.node));
}
