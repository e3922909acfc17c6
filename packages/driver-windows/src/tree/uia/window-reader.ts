import type { UiNode } from '@terminator-kit/accessibility';
import { UIA } from '@terminator-kit/win32';
import { Com, releasing } from '../../com/com.ts';
import { isFailure, persistently, throwIfFailed } from '../../com/failures.ts';
import type { Reading } from '../backend.ts';
import { cached, type Element, elementsOf, handleOf, idOf, toText } from './element.ts';
import { translate } from './translate.ts';

const MAX_DEPTH = 200;
/** A walk costs a round trip for each element, so it stops at these. */
const MAX_WALKED = 5000;
const MAX_WALKED_CHILDREN = 500;
const MAX_WALK_MS = 10_000;

/** Steps from element to element, and reads each with `request`. */
export interface Walker {
  steps: Com<'IUIAutomationTreeWalker'>;
  request: Com<'IUIAutomationCacheRequest'>;
}

/** Whether children are left out, come with the element, or are asked for one by one. */
type Source = 'none' | 'cache' | 'walk';

/** One reading of an element and all below it. */
export class WindowReader {
  readonly #reading: Reading<Element>;
  readonly #walker: Walker;
  readonly #seen = new Set<string>();
  readonly #walkUntil = performance.now() + MAX_WALK_MS;
  #walked = 0;

  constructor(reading: Reading<Element>, walker: Walker) {
    this.#reading = reading;
    this.#walker = walker;
  }

  /** `place` identifies an element whose runtime id is missing, or is one that its application gave out twice. */
  read(element: Element, place: string, source: Source, depth = MAX_DEPTH): UiNode {
    const runtimeId = idOf(element);
    const id =
      runtimeId && !this.#seen.has(runtimeId)
        ? runtimeId
        : `${place}:${toText(cached(element, 'Name')).slice(0, 40)}`;
    this.#seen.add(id);
    const { keep, owner } = this.#reading;
    const node = translate(keep(id, element), owner, (property) => cached(element, property));
    if (source === 'none' || depth === 0) return node;
    releasing(() => {
      const known =
        source === 'cache'
          ? elementsOf(element.object('IUIAutomationElementArray', 'GetCachedChildren'))
          : [];
      // A request for a whole tree may stop where a browser's part of a window begins.
      const walks = source === 'walk' || (known.length === 0 && node.className?.startsWith('Chrome_'));
      for (const [index, child] of (walks ? this.#walk(element, node) : known).entries()) {
        const handle = handleOf(child);
        if (this.#reading.standsApart(handle)) continue;
        const read = this.read(child, `${id}/${index}`, walks ? 'walk' : 'cache', depth - 1);
        // WPF keeps a popup within its owner's tree, and a drop-down's items right under the box.
        if (this.#reading.isPopup(handle) || (node.role === 'ComboBox' && read.role === 'ListItem'))
          read.floats = true;
        if (cached(child, 'IsControlElement') !== false || tellsSomething(read, node))
          node.children.push(read);
        else {
          for (const inner of read.children) node.children.push(inner);
          if (read.partial) node.partial = true;
        }
      }
    });
    node.childCount = node.children.length;
    return node;
  }

  #walk(parent: Element, node: UiNode): Element[] {
    const children: Element[] = [];
    for (let last: Element | undefined; ;) {
      const { steps, request } = this.#walker;
      const [step, from] = last
        ? (['GetNextSiblingElementBuildCache', last] as const)
        : (['GetFirstChildElementBuildCache', parent] as const);
      const spent = this.#walked >= MAX_WALKED || performance.now() > this.#walkUntil;
      let result = 0;
      last = spent
        ? undefined
        : Com.from('IUIAutomationElement', (out) => {
            result = persistently(() => steps.attempt(step, from.address, request.address, out));
          });
      if (result === UIA.UIA_E_TIMEOUT) throwIfFailed(result, 'the request for its tree');
      if (spent || isFailure(result) || (last && children.length >= MAX_WALKED_CHILDREN)) node.partial = true;
      if (!last || node.partial) return children;
      children.push(last);
      this.#walked++;
    }
  }
}

/** Qt and others leave real controls out of the control view. Most of what is outside it is only layout. */
function tellsSomething({ name, focusable, floats }: UiNode, parent: UiNode): boolean {
  return focusable || floats === true || (name !== '' && name !== parent.name);
}
