import { flatten, gapBeside, SIDES, type UiNode } from '@terminator-kit/accessibility';
import type { Element } from '@terminator-kit/desktop';
import {
  createSuggester,
  joinSelectors,
  matchAll,
  parseSelector,
  quoteIfNeeded,
  quoteName,
} from '@terminator-kit/selector';

const LONGEST_ANCHOR_NAME = 40;

export function withoutPid(selector: string): string {
  return selector.replace(/ && attr:ProcessId=\d+/gi, '');
}

/**
 * Selectors that find the element in a later run. No fallback counts siblings: were the element gone,
 * that would hit the next one along. `placeOf` adds the one by id.
 */
export function stableSelectors(element: Element): { selector: string; fallback_selectors?: string[] } {
  const { node, app, window } = element;
  const selector = withoutPid(suggestWithoutTitles(element));
  // The same place in another dialog may hold a very different button.
  const dialog = window.node.dialog && window.node.name ? linkTo(window.node) : undefined;
  const scope = joinSelectors(`process:${quoteIfNeeded(app.owner.processName)}`, dialog);
  const findsItAlone = (link: string): boolean => {
    const matches = matchAll(parseSelector(link), app.roots);
    return matches.length === 1 && matches[0] === node;
  };
  if (goesByPosition(selector)) {
    const anchored = besideLabel(element).find(findsItAlone);
    // Whatever else could be said of one of several twins could come true of another.
    return { selector: anchored ? `${scope} >> ${anchored}` : selector };
  }
  const byName = node.name
    ? [`name:${quoteName(node.name)} && visible:true && attr:IsKeyboardFocusable`]
    : [];
  const fallbacks = [betweenNeighbours(element), byName]
    .flatMap((links) => links.find(findsItAlone) ?? [])
    .map((link) => `${scope} >> ${link}`)
    .filter((fallback) => fallback !== selector);
  return { selector, fallback_selectors: fallbacks.length > 0 ? fallbacks.slice(0, 2) : undefined };
}

function goesByPosition(selector: string): boolean {
  return / >> nth:\d+$/.test(selector);
}

/** Whether `stableSelectors` will need to know where the labels around the element are. */
export function hasTwins(element: Element): boolean {
  return goesByPosition(suggestWithoutTitles(element));
}

/** A title names the open document, and a number in a name counts something: neither will be the same again. */
function suggestWithoutTitles({ node, app }: Element): string {
  let copy = node;
  let original = node;
  for (const above of app.ancestorsOf(node)) {
    const changes = (above.role === 'Window' && !above.dialog) || /\d/.test(above.name);
    const children = above.children.map((child) => (child === original ? copy : child));
    [copy, original] = [{ ...above, name: changes ? '' : above.name, children }, above];
  }
  return createSuggester(app.roots.map((root) => (root === original ? copy : root)))(node);
}

/** For each direction, a term that places the element that way from the nearest of `anchors` whose name is its own. */
function nearestAnchors(
  { node, window }: Element,
  isAnchor: (other: UiNode) => boolean,
): (string | undefined)[] {
  const box = node.bounds;
  const named = flatten(window.node).filter(
    ({ visible, name }) => visible && name && name.length <= LONGEST_ANCHOR_NAME,
  );
  const counts = new Map<string, number>();
  for (const other of named) counts.set(linkTo(other), (counts.get(linkTo(other)) ?? 0) + 1);
  const anchors = named.filter((other) => isAnchor(other) && counts.get(linkTo(other)) === 1);
  return SIDES.map((direction) => {
    const [nearest] = anchors
      .map((other) => ({
        other,
        apart: (box && other.bounds && gapBeside(box, direction, other.bounds)) ?? -1,
      }))
      .filter(({ apart }) => apart >= 0)
      .sort((a, b) => a.apart - b.apart);
    return nearest && `${direction}:(${linkTo(nearest.other)})`;
  });
}

/** Links that tell one of several twins, such as each row's Delete, by what its row says. */
function besideLabel(element: Element): string[] {
  const { node } = element;
  const [left, right] = nearestAnchors(element, ({ role }) =>
    ['Text', 'DataItem', 'Hyperlink', 'CheckBox'].includes(role),
  );
  return [left, right].flatMap((term) =>
    term ? `${node.name ? linkTo(node) : `role:${node.role}`} && ${term}` : [],
  );
}

/** Links that place the element among the named controls around it, the simplest first. */
function betweenNeighbours(element: Element): string[] {
  const { node, window } = element;
  const [left, right, top, bottom] = nearestAnchors(
    element,
    ({ focusable, role }) => focusable && role !== 'Text',
  );
  return [
    [left, right],
    [top, bottom],
    [left, right, top, bottom],
  ]
    .map((terms) => terms.filter(Boolean))
    .filter((terms) => terms.length >= (window.node.dialog && window.node.name ? 1 : 2))
    .map((terms) => [`role:${node.role}`, ...terms].join(' && '));
}

function linkTo({ role, name }: UiNode): string {
  return `role:${role} && name:${quoteName(name)}`;
}
