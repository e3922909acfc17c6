import type { UiNode } from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import { AppView, type Element as LiveElement, type SearchScope } from '@terminator-kit/desktop';
import type { Element, HighlightHandle, Locator } from '../api.ts';
import type { Selector } from '../selector.ts';
import type { Reference } from '../wire.ts';

/**
 * A handle is the object's whole state as JSON. So nothing is kept here for a script, which could
 * never say when it has finished with one.
 */
abstract class RemoteObject<State> {
  abstract readonly $class: Reference['$class'];
  readonly state: State;

  constructor(state: State) {
    this.state = state;
  }

  toJSON(): Reference {
    return { $class: this.$class, $handle: JSON.stringify([this.$class, this.state]) };
  }
}

export interface ElementState {
  /** Absent for the desktop's root. */
  node?: UiNode;
  /** The table that a cell is found again in. */
  table?: UiNode;
  /** It stands for its whole application, so a search within it covers menus and dialogs too. */
  application?: boolean;
}

export class RemoteElement extends RemoteObject<ElementState> {
  readonly $class = 'Element';

  static of({ node, app }: LiveElement, application = false): RemoteElement {
    const table = node.cell && app.ancestorsOf(node).find((above) => above.table);
    return new RemoteElement({ node: alone(node), table: table && alone(table), application });
  }

  /** As it was when it was found. */
  get node(): UiNode {
    if (this.state.node) return this.state.node;
    throw new AutomationError(
      'UnsupportedOperation',
      "The desktop's root is no real element: use one of its children",
    );
  }

  /** Just enough of a reading to find the element again. */
  get remembered(): LiveElement {
    const { node, state } = this;
    const root = state.table ? { ...state.table, children: [node] } : node;
    return new AppView(node.owner, [{ node: root }]).element(node);
  }

  get scope(): SearchScope {
    const { node, application } = this.state;
    return !node ? {} : application ? { pid: node.owner.pid } : { within: this.remembered };
  }
}

export class RemoteLocator extends RemoteObject<{
  selector: string;
  timeoutMs?: number;
  within?: ElementState;
}> {
  readonly $class = 'Locator';
}

export class RemoteHighlight extends RemoteObject<string> {
  readonly $class = 'HighlightHandle';
}

export function fromHandle(handle: string): RemoteElement | RemoteLocator | RemoteHighlight {
  const [kind, state] = handle.startsWith('[') ? (JSON.parse(handle) as [string, never]) : [];
  if (kind === 'Element') return new RemoteElement(state as never);
  if (kind === 'Locator') return new RemoteLocator(state as never);
  if (kind === 'HighlightHandle') return new RemoteHighlight(state as never);
  throw new AutomationError('InvalidArgument', 'Expected an Element or a Locator');
}

function alone({ value: _value, ...node }: UiNode): UiNode {
  return { ...node, children: [] };
}

/** A type of the public interfaces, as this side sees it. */
export type Remote<T> = T extends Element
  ? RemoteElement
  : T extends Locator
    ? RemoteLocator
    : T extends HighlightHandle
      ? RemoteHighlight
      : T extends Selector
        ? string
        : T extends Uint8Array | string
          ? T
          : T extends object
            ? { [Key in keyof T]: Remote<T[Key]> }
            : T;
