import type { NativeWindow, UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import type { Objection } from '../find/objections.ts';
import { isInPopup } from '../find/viewport.ts';
import { type Element, isInPage, label, nativeWindowOf } from '../find/views.ts';

/** The pointer cannot be aimed at the element, and nothing was sent. */
export class Unplaced extends AutomationError {
  constructor({ node }: Element) {
    super(
      'UnsupportedOperation',
      `${label(node)} cannot be reached by the pointer: Wayland does not tell where it is`,
      {
        hint: 'Use invoke_element, select_option, set_selected or keys.',
      },
    );
  }
}

/** Under Wayland, checks that an element is where its reading says. Throws where that cannot be known. */
export async function requirePlace(
  desktop: Desktop,
  element: Element,
  progress: Progress,
): Promise<Objection | undefined> {
  const { wayland, windows } = desktop.driver;
  if (!wayland) return undefined;
  const { handle, popup, unplaced } = nativeWindowOf(element.window);
  if (element.node.visible && (popup || isOnOwnSurface(element))) throw new Unplaced(element);
  if (mayLieUnderPopup(element))
    return {
      code: 'ElementObscured',
      reason: 'may be covered by an open menu or list',
      hint: 'Close it with {Esc}.',
    };
  if (await windows.locate?.(handle, progress))
    return { code: 'ElementNotStable', reason: 'is in a window that keeps moving', prepared: true };
  if (!unplaced) return undefined;
  if (!windows.locate) throw new Unplaced(element);
  return {
    code: 'ElementNotStable',
    reason: 'is in a window whose place on the Wayland screen could not be made out',
    hint: 'Use invoke_element, set_value or keys.',
  };
}

/** A compositor moves popups to fit the screen, and toolkits go on reporting where they had asked for them. */
export function isOnOwnSurface(element: Element): boolean {
  const path = [element.node, ...element.app.ancestorsOf(element.node)];
  // A page draws its own menus, but not the list of a drop-down.
  if (isInPage(element)) return isInPopup(element) && path.some(({ role }) => role === 'ComboBox');
  return isInPopup(element) || path.some(isPopover);
}

/** No popup lies over what opened it, or over the menu bar. A closed drop-down may show its one choice. */
function mayLieUnderPopup({ node, app }: Element): boolean {
  if (node.role === 'MenuItem') return false;
  const floating = app.nodes.filter(
    (other) =>
      other.visible &&
      (isPopover(other) ||
        (['MenuItem', 'ListItem'].includes(other.role) && isOnOwnSurface(app.element(other)))) &&
      !app.ancestorsOf(other).some((above) => above === node && above.role !== 'Window'),
  );
  const holders = floating.map((item) => app.ancestorsOf(item)[0]);
  return floating.some(isPopover) || new Set(holders).size < holders.length;
}

function isPopover({ className = '' }: UiNode): boolean {
  return /(Popover|PopoverMenu|EmojiChooser)$/.test(className);
}

/** A point was read off the window where it was last seen, which only a new measurement can vouch for. */
export async function requireUnmoved(
  desktop: Desktop,
  window: NativeWindow | undefined,
  progress: Progress,
): Promise<void> {
  if (!window || !(await desktop.driver.windows.locate?.(window.handle, progress))) return;
  throw new AutomationError(
    'ElementNotStable',
    `The window "${window.title}" has moved, so nothing was sent`,
    {
      hint: 'Read its positions again.',
      data: { delivered: false },
    },
  );
}
