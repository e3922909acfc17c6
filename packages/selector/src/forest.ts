import { flatten, type Rect, type UiNode } from '@terminator-kit/accessibility';

/** A node and where it stands. Its descendants are the places after `order`, up to and including `last`. */
export interface Place {
  node: UiNode;
  order: number;
  last: number;
  depth: number;
  parent: Place | undefined;
  window: UiNode;
}

/** Several trees, numbered in document order so that no walk recurses or repeats. */
export class Forest {
  readonly roots: readonly UiNode[];
  readonly places: Place[] = [];
  readonly #byNode = new Map<UiNode, Place>();

  constructor(roots: readonly UiNode[]) {
    this.roots = roots;
    for (const window of roots) {
      for (const node of flatten(window)) {
        const order = this.places.length;
        const place = { node, order, last: order, depth: 0, parent: undefined, window };
        this.places.push(place);
        this.#byNode.set(node, place);
      }
    }
    for (const place of this.places) {
      for (const child of this.placesOf(place.node.children)) {
        child.parent = place;
        child.depth = place.depth + 1;
      }
    }
    for (const { parent, last } of this.places.toReversed()) {
      if (parent) parent.last = Math.max(parent.last, last);
    }
  }

  placeOf(node: UiNode): Place | undefined {
    return this.#byNode.get(node);
  }

  placesOf(nodes: readonly UiNode[]): Place[] {
    return nodes.map((node) => this.#byNode.get(node)).filter((place) => place !== undefined);
  }

  /** Everything under `tops`, once each, in the order of `tops` and then of the document. */
  below(tops: readonly Place[], includeTops: boolean): Place[] {
    const found: Place[] = [];
    const listed = new Uint8Array(this.places.length);
    for (const top of tops) {
      if (listed[top.order]) continue;
      let place = this.places[includeTops ? top.order : top.order + 1];
      while (place && place.order <= top.last) {
        // Whatever is listed has its whole subtree listed too.
        const next = listed[place.order] ? place.last + 1 : place.order + 1;
        if (!listed[place.order]) found.push(place);
        listed[place.order] = 1;
        place = this.places[next];
      }
    }
    return found;
  }
}

/** Those that are visible and have a place on screen. */
export function showing(places: readonly Place[]): { place: Place; box: Rect }[] {
  return places.flatMap((place) => {
    const { visible, bounds } = place.node;
    return visible && bounds ? { place, box: bounds } : [];
  });
}
