import type { Rect } from '@terminator-kit/accessibility';
import { hasCode, type Progress } from '@terminator-kit/core';
import { elementId } from '@terminator-kit/selector';
import type { Desktop } from '../desktop.ts';
import { describe } from '../find/reading.ts';
import type { Element } from '../find/views.ts';

/** An element as replies give it. */
export interface ElementSummary {
  name: string;
  role: string;
  id: string;
  suggested_selector: string;
  /** Finds this element and no other. */
  selector: string;
  application: string;
  window_title: string;
  process_id: number;
  text: string;
  bounds: Rect | null;
  enabled: boolean;
  is_visible: boolean;
  is_focused: boolean;
  is_selected: boolean;
  is_toggled: boolean;
  keyboard_focusable: boolean;
}

/** Reads what the summaries lack. An element that has just gone is summarized as it was last seen. */
export async function summarizeAll(
  desktop: Desktop,
  elements: readonly Element[],
  progress: Progress,
): Promise<ElementSummary[]> {
  // Before identities are read, which would make the suggestions depend on which elements were asked about.
  const selectors = elements.map(({ app, node }) => app.selectorFor(node));
  for (const app of new Set(elements.map((element) => element.app))) {
    const nodes = elements.filter((element) => element.app === app).map(({ node }) => node);
    await describe(desktop, nodes, ['bounds', 'value', 'identity'], progress).catch((error: unknown) => {
      if (!hasCode(error, 'WindowNotFound', 'ElementDetached')) throw error;
    });
  }
  return elements.map((element, at) => summaryOf(element, selectors[at] ?? ''));
}

export async function summarize(
  desktop: Desktop,
  element: Element,
  progress: Progress,
): Promise<ElementSummary> {
  const [summary] = await summarizeAll(desktop, [element], progress);
  return summary as ElementSummary;
}

function summaryOf({ node, window }: Element, selector: string): ElementSummary {
  const id = elementId(node);
  return {
    name: node.name,
    role: node.role,
    id,
    suggested_selector: node.name ? `${node.role}|${node.name}` : `#${id}`,
    selector,
    application: node.owner.applicationName,
    window_title: window.node.name,
    process_id: node.owner.pid,
    text: node.value ?? (node.role === 'Text' || node.role === 'DataItem' ? node.name : ''),
    bounds: (node.visible && node.bounds) || null,
    enabled: node.enabled,
    is_visible: node.visible,
    is_focused: node.focused,
    is_selected: node.selected === true,
    is_toggled: node.toggled === true,
    keyboard_focusable: node.focusable,
  };
}
