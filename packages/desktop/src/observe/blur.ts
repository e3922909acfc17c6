import { flatten, type NodeRef, type UiNode } from '@terminator-kit/accessibility';
import { type AppView, type Element, focusedIn } from '../find/views.ts';
import type { Change } from './diff.ts';

/** What a field does when it loses the focus, whatever took that: it tidies its text, and may complain of it. */
export class Blur {
  readonly #field: UiNode | undefined;
  /** What stands with the field, before and after. */
  readonly #beside = new Set<NodeRef>();

  constructor(subject: Element, now: AppView) {
    const field = focusedIn(subject.window.node);
    const after = field?.editable && field.ref !== subject.node.ref ? now.byRef(field.ref) : undefined;
    if (!field || !after || after.focused) return;
    this.#field = field;
    const groups = [groupOf(field, subject.app, subject.node), groupOf(after, now, subject.node)];
    for (const { ref } of groups.flat()) this.#beside.add(ref);
  }

  explains({ was, now }: Change): boolean {
    const node = now ?? was;
    if (!node || !this.#field) return false;
    // Being emptied is no tidying.
    if (node.ref === this.#field.ref) return was?.value !== now?.value && Boolean(now?.value);
    return this.#beside.has(node.ref);
  }
}

/** The field's label and messages: all that is in the largest container that holds nothing else to work. */
function groupOf(field: UiNode, app: AppView, pressed: UiNode): UiNode[] {
  const own = new Set(flatten(field));
  const isPassive = (node: UiNode): boolean =>
    own.has(node) ||
    (!node.focusable && node.ref !== pressed.ref && ['Text', 'Image', 'Group', 'Pane'].includes(node.role));
  let group: UiNode[] = [];
  for (const container of app.ancestorsOf(field)) {
    const held = flatten(container);
    if (!held.every(isPassive)) break;
    group = held;
  }
  return group;
}
