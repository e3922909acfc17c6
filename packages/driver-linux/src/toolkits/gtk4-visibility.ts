import { centerOf, flatten, type NativeWindow, type Rect, type UiNode } from '@terminator-kit/accessibility';
import { type Caller, optional } from '../atspi/application.ts';
import { readDetails } from '../atspi/details.ts';
import { askAt } from '../atspi/hit-test.ts';
import { hasInterface, hasState } from '../atspi/protocol.ts';
import { sourceOf } from '../atspi/sources.ts';

const POPUP_LAYER = 5;

/** GTK 4 calls a widget visible even on a page that is not shown, so sizes and hit tests decide. */
export async function settleGtk4Visibility(
  caller: Caller,
  node: UiNode,
  popups: readonly NativeWindow[],
): Promise<void> {
  if (!node.visible) return hide(node);
  if (!isPage(node)) {
    const [popover] = await Promise.all([
      popups.length > 0 && isPopover(caller, node),
      readDetails(caller, [node], ['bounds']),
    ]);
    if (popover) placeInPopup(node, popups);
    if (!node.bounds && node.role === 'ListItem') return hide(node);
    // A box with no size may still hold a popover.
    if (!node.bounds) node.visible = false;
  }
  const pages = node.children.filter(isPage);
  const shown = pages.length > 1 ? await shownPage(caller, node, pages) : undefined;
  await Promise.all(
    node.children.map((child) =>
      shown && child !== shown && isPage(child) ? hide(child) : settleGtk4Visibility(caller, child, popups),
    ),
  );
  if (isPage(node) || !node.visible) node.visible = node.children.some(({ visible }) => visible);
}

/** Before it had the state `showing`, a row that had been scrolled away kept its last place. */
export async function hideRowsScrolledAway(caller: Caller, list: UiNode): Promise<void> {
  if (hasState(sourceOf(list).item, 'showing')) return;
  await Promise.all(
    list.children.map(async (row) => {
      const hit = row.visible && row.bounds && (await askAt(caller, list, centerOf(row.bounds)));
      if (!flatten(row).some(({ ref }) => ref === hit)) hide(row);
    }),
  );
}

/** The pages of a stack are the only nodes that are not widgets. */
function isPage(node: UiNode): boolean {
  return !hasInterface(sourceOf(node).item, 'Component');
}

async function isPopover(caller: Caller, node: UiNode): Promise<boolean> {
  if (node.children.length === 0) return false;
  return (
    (await optional(caller.call<number>(sourceOf(node).item.path, 'Component', 'GetLayer'))) === POPUP_LAYER
  );
}

/** A popover is reported where its parent is. The popup window of its size says where it really is. */
function placeInPopup(popover: UiNode, popups: readonly NativeWindow[]): void {
  const { bounds } = popover;
  if (!bounds) return;
  const misfit = (popup: Rect): number =>
    Math.abs(popup.width - bounds.width) + Math.abs(popup.height - bounds.height);
  const [popup] = popups.map((window) => window.bounds).sort((a, b) => misfit(a) - misfit(b));
  if (!popup) return;
  const [from, to] = [centerOf(bounds), centerOf(popup)];
  const { origin, scale } = sourceOf(popover).placement;
  const placement = { origin: { x: origin.x + to.x - from.x, y: origin.y + to.y - from.y }, scale };
  for (const node of flatten(popover)) sourceOf(node).placement = placement;
  popover.bounds = popup;
  popover.floats = true;
}

async function shownPage(caller: Caller, stack: UiNode, pages: UiNode[]): Promise<UiNode | undefined> {
  if (!stack.bounds) return undefined;
  const ref = await askAt(caller, stack, centerOf(stack.bounds));
  return pages.find((page) => flatten(page).some((node) => node.ref === ref));
}

function hide(root: UiNode): void {
  for (const node of flatten(root)) node.visible = false;
}
