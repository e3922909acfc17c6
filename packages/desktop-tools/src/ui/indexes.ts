import type { Rect } from '@terminator-kit/accessibility';
import { AutomationError, type Progress, type Scope } from '@terminator-kit/core';
import { type Element, label, type Target, targetOf } from '@terminator-kit/desktop';

export type IndexSource = 'ui_tree' | 'ocr' | 'dom';

/** Something found in pixels or in a page, which has no accessible element behind it. */
export interface Region {
  label: string;
  /** Where it was on screen when it was listed, for show_overlay to draw. */
  listedAt?: Rect;
  /** Where it is now, with its window in front; undefined if it is no longer what was listed. */
  locate(progress: Progress): Promise<Rect | undefined>;
}

export type Indexed = { element: Element } | { region: Region };

function noIndexes(): Map<IndexSource, readonly Indexed[]> {
  return new Map();
}

/** Replaces a source's indexes with those of the tree now being returned. The first entry is #1. */
export function rememberIndexes(connection: Scope, source: IndexSource, entries: readonly Indexed[]): void {
  connection.use(noIndexes).set(source, entries);
}

export function listedIndexes(connection: Scope, source: IndexSource): readonly Indexed[] {
  return connection.use(noIndexes).get(source) ?? [];
}

export function lookUpIndex(connection: Scope, source: IndexSource, index: number): Indexed {
  const entries = connection.use(noIndexes).get(source);
  const entry = entries?.[index - 1];
  if (entry) return entry;
  throw staleIndex(
    entries
      ? `The latest ${source} listing ends at #${entries.length}, so it has no #${index}`
      : `No ${source} listing has been returned yet, so #${index} means nothing`,
  );
}

/** An element of the latest tree, for as long as it shows and keeps its role and name. */
export function indexedTarget(connection: Scope, index: number, timeoutMs: number): Target {
  const { element } = lookUpIndex(connection, 'ui_tree', index) as { element: Element };
  const was = element.node;
  const vouch = (found: Element | undefined): void => {
    const now = found?.node.visible ? found.node : undefined;
    if (now?.role === was.role && now.name === was.name) return;
    throw staleIndex(
      `#${index} was ${label(was)}, which ${now ? `is now ${label(now)}` : 'is no longer on screen'}`,
    );
  };
  return { ...targetOf(element, timeoutMs), vouch };
}

export function staleIndex(message: string): AutomationError {
  return new AutomationError('StaleIndex', message, { hint: 'Call get_window_tree for fresh indexes.' });
}
