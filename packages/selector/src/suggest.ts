import { cellAddress, fold, type Owner, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError, headOf } from '@terminator-kit/core';
import { Forest, type Place } from './forest.ts';
import { joinSelectors } from './parse.ts';
import { filterByProcess } from './processes.ts';
import { quoteIfNeeded, quoteName } from './quoting.ts';
import { asRead } from './terms/ocr.ts';

/** A longer name is a passage of text, which makes a poor handle. */
const LONGEST_NAME = 100;

/** One link that matches `node`, among others perhaps, such as `role:Edit && name:Quantity`. */
export function selectorLink({ role, name }: UiNode): string {
  const part = name.length > LONGEST_NAME ? headOf(name, LONGEST_NAME).replace(/\s*\S*$/, '') : name;
  const usable = part !== '' && (part === name || quoteIfNeeded(part) === part);
  return usable ? `role:${role} && name:${quoteIfNeeded(part)}` : `role:${role}`;
}

/**
 * Gives each node of `roots` a selector that matches it alone there. It counts siblings only where
 * no name, automation id or named ancestor tells them apart. Pass all of an application's windows.
 */
export function createSuggester(roots: readonly UiNode[]): (node: UiNode) => string {
  const catalogs = new Map<string, Catalog>();
  const catalog = (head: string, windows: () => UiNode[]): Catalog => {
    const known = catalogs.get(head) ?? new Catalog(head, windows());
    catalogs.set(head, known);
    return known;
  };
  const suggest = (node: UiNode): string => {
    const name = processNameOf(node.owner);
    const head = `process:${quoteIfNeeded(name)}`;
    const all = catalog(head, () => filterByProcess(name, roots));
    // These have no handle of their own. The nearest that has one is the phrase or window around them.
    if (node.drawn === 'words' || node.drawn === 'box') return suggest(all.handledAround(node));
    const anchored = all.anchored(node);
    if (anchored) return anchored;
    if (all.pids.size === 1) return all.counted(node);
    // A count across two copies of a program would change whenever they swap places.
    const { pid } = node.owner;
    const own = catalog(`${head} && attr:ProcessId=${pid}`, () =>
      filterByProcess(name, roots).filter(({ owner }) => owner.pid === pid),
    );
    return own.anchored(node) ?? own.counted(node);
  };
  return suggest;
}

function processNameOf({ processName, applicationName }: Owner): string {
  return processName || applicationName;
}

/** A link, and a key that is equal for exactly the nodes that the link matches. */
interface Handle {
  link: string;
  key: string;
}

/** The windows that `head` matches, with the nodes of each handle listed in document order. */
class Catalog {
  readonly pids: Set<number>;
  readonly #head: string;
  readonly #forest: Forest;
  readonly #orders = new Map<string, number[]>();
  /** For each place, the nearest ancestor that one link singles out. */
  readonly #anchors = new Map<Place, { place: Place; link: string } | undefined>();

  constructor(head: string, windows: readonly UiNode[]) {
    this.#head = head;
    this.#forest = new Forest(windows);
    this.pids = new Set(windows.map(({ owner }) => owner.pid));
    for (const { node, order } of this.#forest.places) {
      for (const { key } of allHandles(node)) {
        const orders = this.#orders.get(key) ?? [];
        orders.push(order);
        this.#orders.set(key, orders);
      }
    }
    for (const place of this.#forest.places) {
      if (place.last === place.order) continue;
      const link = this.#uniqueLink(place.node);
      const anchor = link ? { place, link } : this.#anchors.get(place);
      for (const child of this.#forest.placesOf(place.node.children)) this.#anchors.set(child, anchor);
    }
  }

  /** A selector by the node's own handle, or by that of an ancestor. */
  anchored(node: UiNode): string | undefined {
    const place = this.#placeOf(node);
    const own = this.#uniqueLink(node);
    if (own) return joinSelectors(this.#head, own);
    const anchor = this.#anchors.get(place);
    if (!anchor) return undefined;
    const inner = this.#uniqueLink(node, anchor.place) ?? this.#countedLink(place, anchor.place.order + 1);
    return joinSelectors(this.#head, anchor.link, inner);
  }

  handledAround(node: UiNode): UiNode {
    const { parent, window } = this.#placeOf(node);
    return parent?.node ?? window;
  }

  counted(node: UiNode): string {
    return joinSelectors(this.#head, this.#countedLink(this.#placeOf(node), 0));
  }

  #uniqueLink(node: UiNode, within?: Place): string | undefined {
    const [from, to] = within ? [within.order + 1, within.last + 1] : [0, Infinity];
    return preferredHandles(node).find(({ key }) => this.#count(key, from, to) === 1)?.link;
  }

  #countedLink({ node, order }: Place, from: number): string {
    const { link, key } = plainHandle(node);
    return `${link} >> nth:${this.#count(key, from, order)}`;
  }

  #count(key: string, from: number, to: number): number {
    const orders = this.#orders.get(key) ?? [];
    return countBelow(orders, to) - countBelow(orders, from);
  }

  #placeOf(node: UiNode): Place {
    const place = this.#forest.placeOf(node);
    if (place) return place;
    throw new AutomationError('Internal', `${selectorLink(node)} is not in the suggester's windows`);
  }
}

function roleHandle({ role }: UiNode): Handle {
  return { link: `role:${role}`, key: role };
}

/** The name is quoted so that the link cannot drift to "Save As" once "Save" is gone. */
function nameHandle({ role, name, drawn }: UiNode): Handle {
  if (drawn === 'phrase') return { link: `ocr:${quoteName(name)}`, key: `ocr|${asRead(name)}` };
  return { link: `role:${role} && name:${quoteName(name)}`, key: `${role}|${fold(name)}` };
}

function idHandles({ automationId: id }: UiNode): Handle[] {
  return id && id.length <= LONGEST_NAME ? [{ link: `nativeid:${quoteIfNeeded(id)}`, key: `#${id}` }] : [];
}

function cellHandles({ cell }: UiNode): Handle[] {
  return cell ? [{ link: `cell:${cellAddress(cell)}`, key: `@${cellAddress(cell)}` }] : [];
}

function visibleHandles(node: UiNode, { link, key }: Handle): Handle[] {
  return node.visible ? [{ link: `${link} && visible:true`, key: `+${key}` }] : [];
}

/** The node's suggested selector rests on its name, and so on no element that is named otherwise. */
export function goesByName({ name }: UiNode): boolean {
  return name !== '' && name.length <= LONGEST_NAME;
}

function plainHandle(node: UiNode): Handle {
  return goesByName(node) ? nameHandle(node) : roleHandle(node);
}

function preferredHandles(node: UiNode): Handle[] {
  const plain = plainHandle(node);
  // A Text is named by what it shows now, and a bare role says little: an id outlasts both.
  const idFirst = node.role === 'Text' || plain.key === node.role;
  const handles = idFirst ? [...idHandles(node), plain] : [plain, ...idHandles(node)];
  // A name can be unique only because the rest of a huge table was not read; an address always is.
  return [...cellHandles(node), ...handles, ...visibleHandles(node, plain)];
}

function allHandles(node: UiNode): Handle[] {
  const plain = [roleHandle(node), ...(node.name ? [nameHandle(node)] : [])];
  return [
    ...plain,
    ...plain.flatMap((handle) => visibleHandles(node, handle)),
    ...idHandles(node),
    ...cellHandles(node),
  ];
}

function countBelow(sorted: readonly number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? Infinity) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
