import type { UiNode } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import { elementId, quoteIfNeeded, selectorLink } from '@terminator-kit/selector';
import type { Desktop } from '../desktop.ts';
import { describe } from '../find/reading.ts';
import type { Element } from '../find/views.ts';
import { nodeLine } from './node-line.ts';

export interface TreeOptions {
  maxDepth?: number;
  /** Gives every showing node bounds and an index, not only those that take the focus. */
  allBounds?: boolean;
  /** Leaves out what is not showing. */
  foldHidden?: boolean;
  /** For JSON: adds the details that cost a call per node. */
  detailed?: boolean;
}

interface CompactTree {
  text: string;
  /** The node numbered 1 comes first. */
  indexed: UiNode[];
}

export interface JsonNode {
  id: string;
  attributes: Record<string, unknown>;
  children?: JsonNode[];
  selector: string;
}

function shownChildren(
  node: UiNode,
  depth: number,
  { maxDepth = Infinity, foldHidden }: TreeOptions,
): UiNode[] {
  if (depth >= maxDepth) return [];
  return foldHidden ? node.children.filter(holdsSomethingVisible) : node.children;
}

function holdsSomethingVisible(node: UiNode): boolean {
  return node.visible || node.children.some(holdsSomethingVisible);
}

function isIndexed(node: UiNode, { allBounds }: TreeOptions): boolean {
  return node.visible && (node.focusable || allBounds === true);
}

/** The nodes that a tree with these options shows, in document order. */
export function shownNodes(root: UiNode, options: TreeOptions): UiNode[] {
  const nodes: UiNode[] = [];
  const visit = (node: UiNode, depth: number): void => {
    nodes.push(node);
    for (const child of shownChildren(node, depth, options)) visit(child, depth + 1);
  };
  visit(root, 0);
  return nodes;
}

/** Reads what either format needs, and no more. */
export async function readTreeDetails(
  desktop: Desktop,
  { node }: Element,
  format: 'compact' | 'json',
  options: TreeOptions,
  progress: Progress,
): Promise<void> {
  const nodes = shownNodes(node, options);
  // A nameless node's id may rest on its bounds.
  const needsBounds = (one: UiNode): boolean =>
    isIndexed(one, options) || (format === 'json' && one.role === 'Custom');
  await Promise.all([
    describe(desktop, nodes, format === 'json' ? ['value', 'identity'] : ['value'], progress),
    describe(desktop, nodes.filter(needsBounds), ['bounds'], progress),
  ]);
}

export function compactTree(root: UiNode, options: TreeOptions = {}): CompactTree {
  const lines: string[] = [];
  const indexed: UiNode[] = [];
  const visit = (node: UiNode, depth: number): void => {
    const children = shownChildren(node, depth, options);
    const bounds = isIndexed(node, options) && node.bounds !== undefined;
    const marker = bounds ? `#${indexed.push(node)}` : '-';
    lines.push(
      `${'  '.repeat(depth)}${marker} ${nodeLine(node, { bounds, cutOff: node.childCount > children.length })}`,
    );
    for (const child of children) visit(child, depth + 1);
  };
  visit(root, 0);
  return { text: lines.join('\n'), indexed };
}

export function jsonTree({ node: root, app }: Element, options: TreeOptions = {}): JsonNode {
  const visit = (node: UiNode, depth: number, position: number, above: string): JsonNode => {
    const selector = `${above} >> ${selectorLink(node)}`;
    const children = shownChildren(node, depth, options).map((child, at) =>
      visit(child, depth + 1, at, selector),
    );
    const { bounds } = node;
    const attributes = withoutEmpty({
      role: node.role,
      name: node.name,
      value: node.value,
      description: node.description,
      application_name: depth === 0 ? node.owner.applicationName : undefined,
      properties: options.detailed === false ? undefined : propertiesOf(node),
      bounds:
        bounds && isIndexed(node, options) ? [bounds.x, bounds.y, bounds.width, bounds.height] : undefined,
      enabled: node.enabled,
      is_keyboard_focusable: node.focusable || undefined,
      is_focused: node.focused || undefined,
      is_toggled: node.toggled || undefined,
      is_selected: node.selected || undefined,
      child_count: node.childCount || undefined,
      index_in_parent: depth === 0 ? undefined : position,
    });
    return { id: elementId(node), attributes, ...(children.length > 0 && { children }), selector };
  };
  const chain = [
    `process:${quoteIfNeeded(app.owner.processName)}`,
    ...app.ancestorsOf(root).reverse().map(selectorLink),
  ];
  return visit(root, 0, 0, chain.join(' >> '));
}

export function propertiesOf(node: UiNode): Record<string, unknown> {
  return withoutEmpty({
    LocalizedControlType: node.nativeRole,
    AutomationId: node.automationId,
    ClassName: node.className,
    LegacyIAccessibleName: node.rawName,
    IsOffscreen: !node.visible || undefined,
    IsPassword: node.password,
    IsDialog: node.dialog,
  });
}

function withoutEmpty(fields: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined && value !== ''),
  );
}
