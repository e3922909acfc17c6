import { AutomationError, type ToolCall } from '@terminator-kit/core';
import { type Element, type Found, FRONT_WINDOW, type Target, targetOf } from '@terminator-kit/desktop';
import {
  goesByName,
  joinSelectors,
  matchAll,
  parseSelector,
  quoteIfNeeded,
  quoteName,
  splitAtLastLink,
} from '@terminator-kit/selector';
import { openedPids } from './context.ts';
import type { SharedArguments } from './fields.ts';
import { indexedTarget } from './indexes.ts';

/** Every selector of a call gets the same process and window scope. The SDK may have chosen the element already. */
export function toTarget(
  args: SharedArguments & { vision_type?: string },
  call: Pick<ToolCall, 'run' | 'connection'> & { within?: Element },
): Target {
  if (call.within) return targetOf(call.within, args.timeout_ms ?? 3000);
  if (args.index !== undefined && ['ui_tree', 'uitree'].includes(args.vision_type ?? 'ui_tree')) {
    if (args.selector?.trim())
      throw new AutomationError('InvalidArgument', 'Give exactly one of selector and index');
    return indexedTarget(call.connection, args.index, args.timeout_ms ?? 3000);
  }
  const process = args.process?.trim() && `process:${quoteIfNeeded(args.process.trim())}`;
  const scoped = (selector: string | undefined): string =>
    joinSelectors(process, args.window_selector, selector) || FRONT_WINDOW;
  return {
    selectors: [args.selector, ...(args.alternative_selectors ?? [])].map(scoped),
    fallbacks: args.fallback_selectors?.map(scoped),
    pid: args.pid,
    preferredPids: openedPids(call.run),
    timeoutMs: args.timeout_ms ?? 3000,
    retries: args.retries,
  };
}

/** The selectors that a call got through before `used` matched. */
export function selectorsTried({ selectors, fallbacks = [] }: Target, used: string): string[] {
  if (selectors.length === 0) return [used];
  return [...selectors, ...fallbacks.slice(0, selectors.includes(used) ? 0 : fallbacks.indexOf(used) + 1)];
}

/** Which fallback found the element, if it took one, and a plainer `last_link` for it that finds the same. */
export function fallbackUsed(
  { selectors, fallbacks = [] }: Target,
  { selector, node, app }: Found,
): { index: number; last_link?: string } | undefined {
  const index = selectors.includes(selector) ? -1 : fallbacks.indexOf(selector);
  if (index < 0) return undefined;
  // A text is named by what it shows now, and a number in a name counts something.
  if (!goesByName(node) || node.role === 'Text' || node.cell || /\d/.test(node.name)) return { index };
  const link = `role:${node.role} && name:${quoteName(node.name)}`;
  const matches = matchAll(parseSelector(splitAtLastLink(selector)[0] + link), app.roots);
  return matches.length === 1 && matches[0] === node ? { index, last_link: link } : { index };
}
