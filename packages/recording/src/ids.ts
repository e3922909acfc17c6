import type { UiNode } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import { describe, type Desktop, type Element } from '@terminator-kit/desktop';

const ROWS = ['ListItem', 'DataItem', 'TreeItem'];
/** React's `:r1:` and `«r1»`, and hashes. */
const GENERATED = /^[:«_]r\w*[:»_]$|(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{8}/i;
/** As in `mat-input-3` or `ember417`, but not in `address2`. */
const COUNTED = /(?:^|[^a-z\d])\d|\d{3}/i;
/** This many on either side are asked whether they have the same id. */
const RIVALS = 150;

/** Leaves the nodes as they were: a selector that is suggested from a few known ids may not be unique. */
export async function readIds(
  desktop: Desktop,
  nodes: readonly UiNode[],
  progress: Progress,
): Promise<(string | undefined)[]> {
  const unread = nodes.filter(({ automationId }) => automationId === undefined);
  // The action itself reports a window that has gone or does not answer.
  await describe(desktop, unread, ['identity'], progress).catch(() => undefined);
  const ids = nodes.map(({ automationId }) => automationId || undefined);
  for (const node of unread) delete node.automationId;
  return ids;
}

export function isInRow({ node, app }: Pick<Element, 'node' | 'app'>): boolean {
  return [node, ...app.ancestorsOf(node)].some(({ role }) => ROWS.includes(role));
}

/** An id that counts rows or was made up at load will be another element's next time. */
export function isStable(id: string, { node, app }: Pick<Element, 'node' | 'app'>): boolean {
  if (GENERATED.test(id) || (/\d/.test(id) && isInRow({ node, app }))) return false;
  return !(COUNTED.test(id) && app.ancestorsOf(node).some(({ page }) => page));
}

/** The element's id, if it is stable and no other of its role in its window shows with it. */
export async function stableId(
  desktop: Desktop,
  element: Element,
  progress: Progress,
): Promise<string | undefined> {
  const { node, app, window } = element;
  const [id] = await readIds(desktop, [node], progress);
  if (!id || !isStable(id, element)) return undefined;
  const alike = app.nodes.filter((other) => other === node || (other.role === node.role && other.visible));
  const at = alike.indexOf(node);
  const rivals = alike
    .slice(Math.max(0, at - RIVALS), at + RIVALS)
    .filter((other) => other !== node && (!window.node.dialog || app.element(other).window === window));
  const ids = await readIds(desktop, rivals, progress);
  const stem = (text = ''): string => text.replace(/\d+/g, '0');
  const isTwin = (rival: UiNode, index: number): boolean =>
    ids[index] === id || (rival.name === node.name && stem(ids[index]) === stem(id));
  return rivals.some(isTwin) ? undefined : id;
}
