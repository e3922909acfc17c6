import type { UiNode } from '@terminator-kit/accessibility';
import { search } from './evaluate.ts';
import { Forest, type Place } from './forest.ts';
import { pickBest } from './pick-best.ts';
import { hasRole } from './role-words.ts';
import type { Link, PathStep, Selector } from './syntax.ts';
import { processOfLink } from './terms/process.ts';

/** What the links so far have matched, and whether the next may match those same nodes. */
export interface Stage {
  matches: readonly Place[];
  includesSelf: boolean;
}

/**
 * Every match, in document order unless `||` or a spatial term gives another. `roots` are top-level windows. With
 * `from`, the search starts below that node; `..` and anchors can still reach the rest.
 */
export function matchAll(selector: Selector, roots: readonly UiNode[], from?: UiNode): UiNode[] {
  const forest = new Forest(roots);
  const start: Stage = {
    matches: forest.placesOf(from ? [from] : roots),
    includesSelf: !from,
  };
  const { matches } = selector.links.reduce((stage, link) => follow(link, stage, forest), start);
  return matches.map(({ node }) => node);
}

/** The one to use where one is wanted: showing beats hidden, a whole name beats a part, then the first wins. */
export function bestMatch({ links }: Selector, matches: readonly UiNode[]): UiNode | undefined {
  const last = links.at(-1);
  return pickBest(last?.kind === 'search' ? last.expression : undefined, matches);
}

export function follow(link: Link, { matches, includesSelf }: Stage, forest: Forest): Stage {
  switch (link.kind) {
    case 'nth': {
      const picked = matches.at(link.index);
      return { matches: picked ? [picked] : [], includesSelf };
    }
    case 'parent': {
      const parents = [...new Set(matches.flatMap(({ parent }) => parent ?? []))];
      return { matches: keepOrder(matches, parents), includesSelf: false };
    }
    case 'path': {
      const below = matches.flatMap(({ node }) => walkPath(link.steps, node.children) ?? []);
      const tops = matches.map(({ node }) => node);
      const found = below.length === 0 && includesSelf ? [walkPath(link.steps, tops) ?? []].flat() : below;
      return { matches: keepOrder(matches, forest.placesOf(found)), includesSelf: false };
    }
    case 'search': {
      const namesProcess = processOfLink(link) !== undefined;
      const scope = forest.below(matches, includesSelf || namesProcess);
      return { matches: search(link.expression, scope, forest), includesSelf: namesProcess };
    }
  }
}

function walkPath(steps: readonly PathStep[], siblings: readonly UiNode[]): UiNode | undefined {
  let node: UiNode | undefined;
  for (const { role, position } of steps) {
    node = (node?.children ?? siblings).filter((child) => hasRole(child, role))[position - 1];
    if (!node) break;
  }
  return node;
}

/** `next` in document order if `previous` was; an order that `||` or a distance gave is kept. */
function keepOrder(previous: readonly Place[], next: Place[]): Place[] {
  const ordered = previous.every(({ order }, index) => order > (previous[index - 1]?.order ?? -1));
  return ordered ? next.sort((a, b) => a.order - b.order) : next;
}
