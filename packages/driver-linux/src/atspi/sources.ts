import type { UiNode } from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import type { Application } from './application.ts';
import type { Placement } from './placement.ts';
import { type Item, NativeRole, qualified } from './protocol.ts';
import { translate } from './translate.ts';

/** What a node was read from. It stays in the driver, and goes when the node does. */
export interface Source {
  application: Application;
  item: Item;
  placement: Placement;
  /** The node is only this stretch of the object's text, in characters. */
  span?: readonly [start: number, end: number];
}

const sources = new WeakMap<UiNode, Source>();

export function createWindowNode(source: Source): UiNode {
  const node = translate(source.application, source.item, undefined);
  sources.set(node, source);
  return node;
}

export function createChildNode(parent: UiNode, item: Item): UiNode {
  const { application, placement } = sourceOf(parent);
  const node = translate(application, item, parent);
  sources.set(node, { application, item, placement });
  return node;
}

/** A node for the `index`th stretch of its parent's text, where the toolkit has no object for that. */
export function createTextRun(parent: UiNode, index: number, name: string, span: Source['span']): UiNode {
  const source = sourceOf(parent);
  const interfaces = [qualified.Component];
  const item = {
    path: source.item.path,
    role: NativeRole.static,
    name,
    description: '',
    states: [],
    interfaces,
    childCount: 0,
  };
  const { ref, visible, enabled } = parent;
  const node = { ...translate(source.application, item, parent), ref: `${ref}#${index}`, visible, enabled };
  sources.set(node, { ...source, item, span });
  return node;
}

export function sourceOf(node: UiNode): Source {
  const source = sources.get(node);
  if (!source) throw new AutomationError('Internal', 'This node did not come from the Linux driver');
  return source;
}
