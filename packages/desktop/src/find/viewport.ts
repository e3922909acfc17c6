import { intersection, type Rect, type UiNode } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { describe } from './reading.ts';
import type { Element } from './views.ts';

export function scrolls(node: UiNode): boolean {
  return (
    node.scrollable === true ||
    node.role === 'Document' ||
    node.table !== undefined ||
    scrollBarsOf(node).length > 0
  );
}

/** Qt wraps each bar in a pane of its own. */
function scrollBarsOf({ children }: UiNode): UiNode[] {
  return children
    .flatMap((child) => (child.role === 'Pane' && child.children.length === 1 ? child.children : child))
    .filter(({ role }) => role === 'ScrollBar');
}

/** A menu or drop-down is drawn outside its window, and is clipped by nothing around it. */
export function isInPopup({ node, app }: Element): boolean {
  return [node, ...app.ancestorsOf(node)].some((one, at, path) => floats(one, path[at + 1]));
}

function floats(node: UiNode, parent: UiNode | undefined): boolean {
  return (
    node.floats === true ||
    node.role === 'Menu' ||
    parent?.role === 'MenuItem' ||
    (parent?.role === 'ComboBox' && node.role === 'List')
  );
}

/** The scrolling containers around an element, nearest first, with their bounds. */
export async function viewportsOf(
  desktop: Desktop,
  { node, app }: Element,
  progress: Progress,
): Promise<UiNode[]> {
  const path = [node, ...app.ancestorsOf(node)];
  const popup = path.findIndex((one, at) => floats(one, path[at + 1]));
  const viewports = path.slice(1, popup < 0 ? undefined : popup + 1).filter(scrolls);
  await describe(desktop, [node, ...viewports], ['bounds'], progress);
  return viewports.filter(({ bounds }) => bounds);
}

/** The part of an element that is inside its viewports and on a monitor. */
export async function visibleArea(
  desktop: Desktop,
  element: Element,
  progress: Progress,
): Promise<Rect | undefined> {
  const viewports = await viewportsOf(desktop, element, progress);
  let area = element.node.visible ? element.node.bounds : undefined;
  for (const { bounds } of viewports) area = area && bounds && intersection(area, bounds);
  const clipped = area;
  return (
    clipped &&
    desktop.driver.screen
      .monitors()
      .flatMap((monitor) => intersection(clipped, monitor) ?? [])
      .sort((a, b) => b.width * b.height - a.width * a.height)[0]
  );
}

/** The part of a viewport's scroll bar that holds its position, if it has room to move. */
export async function scrollBarOf(
  desktop: Desktop,
  viewport: UiNode,
  vertical: boolean,
  progress: Progress,
): Promise<UiNode | undefined> {
  const parts = scrollBarsOf(viewport)
    .filter((bar) => bar.vertical === vertical)
    .flatMap((bar) => [bar, ...bar.children]);
  await describe(desktop, parts, ['value'], progress);
  return parts.find(({ range }) => range && range.maximum > range.minimum);
}
