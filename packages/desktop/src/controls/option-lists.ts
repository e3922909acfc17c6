import { flatten, type NamedKey, plainKey, type UiNode } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { refresh } from '../find/reading.ts';
import type { Element } from '../find/views.ts';
import { sendKeys } from '../input/keys.ts';

const ITEM_ROLES = ['MenuItem', 'ListItem', 'TabItem', 'TreeItem', 'DataItem'];
const REST_MS = 40;
const SCROLL_MS = 3000;

interface Option {
  name: string;
  node: UiNode;
}

/** An item with no name of its own goes by its first label. */
export function optionsIn(container: UiNode): Option[] {
  return flatten(container)
    .filter((node) => node !== container && ITEM_ROLES.includes(node.role))
    .map((node) => ({ node, name: node.name || (flatten(node).find(({ name }) => name)?.name ?? '') }));
}

export function makesItemsInView({ node }: Element): boolean {
  return flatten(node).some((part) => part.makesItemsInView);
}

/**
 * Pages through an open drop-down that makes its items as they come into view, until `wanted` shows. Gives it as
 * it then is, and the names that were seen. Any other is left alone.
 */
export async function sweepOptions(
  desktop: Desktop,
  opened: Element,
  wanted: string | undefined,
  progress: Progress,
): Promise<{ open: Element; names: string[] }> {
  if (!makesItemsInView(opened))
    return { open: opened, names: optionsIn(opened.node).map(({ name }) => name) };
  let open = opened;
  const names = new Set<string>();
  // Down leaves a search field for the list. The keys move only the highlight.
  for (
    let keys: NamedKey[] = ['Down', 'Home'], last = '';
    !inView(open).some(({ name }) => name === wanted);
    keys = ['PageDown']
  ) {
    const strokes = keys.map(plainKey);
    const { after } = await sendKeys(desktop, open, { strokes, hold: 'window' }, {}, progress);
    open = await atRest(desktop, after ?? open, progress);
    for (const { name } of inView(open)) names.add(name);
    const view = viewOf(open);
    if (view === last) break;
    last = view;
  }
  return { open, names: [...names] };
}

/** The scroll is animated, and a reading in the middle of it has rows of two pages, or rows not yet filled. */
async function atRest(desktop: Desktop, open: Element, progress: Progress): Promise<Element> {
  const until = performance.now() + SCROLL_MS;
  for (let before = open; ;) {
    await progress.sleep(REST_MS);
    const now = await refresh(desktop, open, {}, progress);
    const arrived = viewOf(now) === viewOf(before) && inView(now).some(({ node }) => node.focused);
    if (arrived || performance.now() > until) return now;
    before = now;
  }
}

function viewOf(open: Element): string {
  return JSON.stringify(inView(open).map(({ name, node }) => [name, node.focused, node.bounds?.y]));
}

function inView({ node }: Element): Option[] {
  return optionsIn(node).filter((option) => option.node.visible);
}
