import { headOf } from '@terminator-kit/core';
import type { UiNode } from '@terminator-kit/accessibility';

/** A tree shows this much of a value. An element's `text` has all of it. */
const MAX_SHOWN_VALUE = 2000;

interface LineOptions {
  bounds?: boolean;
  focus?: boolean;
  /** Children that the tree leaves out. */
  cutOff?: boolean;
}

/** A node as the compact tree and diffs show it, less its indent and index. */
export function nodeLine(
  node: UiNode,
  { bounds = false, focus = true, cutOff = false }: LineOptions = {},
): string {
  const details: string[] = [];
  if (bounds && node.bounds) {
    const { x, y, width, height } = node.bounds;
    details.push(`bounds: [${x},${y},${width},${height}]`);
  }
  if (!node.enabled) details.push('disabled');
  if (node.focused && focus) details.push('focused');
  if (node.focusable) details.push('focusable');
  if (node.selected) details.push('selected');
  if (node.toggled) details.push('toggled');
  if (node.expanded) details.push('expanded');
  if (node.password) details.push('password');
  if (node.value && node.value.trim() !== node.name) details.push(`value: ${oneLine(shorten(node.value))}`);
  if (cutOff) details.push(`${node.childCount} children`);
  if (cutOff && node.table) details.push(`${node.table.rows} rows`);
  if (node.partial) details.push('read in part');
  const name = node.name ? ` ${oneLine(node.name)}` : '';
  return `[${node.role}]${name}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
}

export function shorten(value: string): string {
  const shown = headOf(value, MAX_SHOWN_VALUE);
  const more = value.length - shown.length;
  return more > 0 ? `${shown}… ${more} more characters` : value;
}

/** An application's text must not be able to pass for further lines of the tree. */
function oneLine(text: string): string {
  return text.replace(/\r\n|[\n\r\u2028\u2029]/g, '\\n');
}
