import type { ElementAction, UiNode } from '@terminator-kit/accessibility';
import { defaultActionIndex, readActionNames } from './action-names.ts';
import { type Caller, optional } from './application.ts';
import { coordinatesOf, fromScreen } from './placement.ts';
import { hasInterface, type Item, type ObjectReference, SCROLL_ANYWHERE } from './protocol.ts';
import { sourceOf } from './sources.ts';
import { replaceSpan, selectSpan } from './spans.ts';

export async function performAction(caller: Caller, node: UiNode, action: ElementAction): Promise<boolean> {
  const { item, placement } = sourceOf(node);
  const { path } = item;
  const accepted = async (call: Promise<unknown>): Promise<boolean> => (await optional(call)) === true;
  const own = await caller.application.toolkit.performOwn?.(caller, node, action);
  if (own !== undefined) return own;
  switch (action.kind) {
    case 'invoke':
      return invoke(caller, item, action.name);
    case 'focus':
      return hasInterface(item, 'Component') && accepted(caller.call(path, 'Component', 'GrabFocus'));
    case 'scrollIntoView': {
      if (!hasInterface(item, 'Component')) return false;
      if (!action.to) return accepted(caller.call(path, 'Component', 'ScrollTo', 'u', SCROLL_ANYWHERE));
      const { x, y } = fromScreen(placement, action.to);
      return accepted(caller.call(path, 'Component', 'ScrollToPoint', 'uii', coordinatesOf(caller), x, y));
    }
    case 'caretToEnd': {
      if (!hasInterface(item, 'Text')) return false;
      const length = await caller.get<number>(path, 'Text', 'CharacterCount');
      return accepted(caller.call(path, 'Text', 'SetCaretOffset', 'i', length));
    }
    case 'selectText': {
      if (!hasInterface(item, 'Text')) return false;
      const [length, selections] = await Promise.all([
        caller.get<number>(path, 'Text', 'CharacterCount'),
        optional(caller.call<number>(path, 'Text', 'GetNSelections')),
      ]);
      const set = (): Promise<boolean> =>
        accepted(caller.call(path, 'Text', 'SetSelection', 'iii', 0, 0, length));
      if (selections) return set();
      return (await accepted(caller.call(path, 'Text', 'AddSelection', 'ii', 0, length))) || set();
    }
    case 'selectSpan':
      return selectSpan(caller, node, action.span);
    case 'replaceSpan':
      return replaceSpan(caller, node, action.span, action.text);
    case 'selectCells':
    case 'setDraft':
    case 'dropFormulas':
      return false;
    case 'setText':
      if (caller.application.toolkit.fieldsTakeOnlyKeys) return false;
      // D-Bus cannot carry a NUL.
      if (!hasInterface(item, 'EditableText') || action.text.includes('\0')) return false;
      if (action.onlyFromEnd && !(await isCaretAtEnd(caller, path))) return false;
      return accepted(caller.call(path, 'EditableText', 'SetTextContents', 's', action.text));
    case 'setNumber':
      if (!hasInterface(item, 'Value') || (node.editable && caller.application.toolkit.fieldsTakeOnlyKeys))
        return false;
      return accepted(caller.setNumber(path, 'Value', 'CurrentValue', action.value).then(() => true));
    case 'select': {
      const container =
        action.container?.slice(caller.application.busName.length) ??
        (await caller.get<ObjectReference>(path, 'Accessible', 'Parent'))[1];
      const index = await caller.call<number>(path, 'Accessible', 'GetIndexInParent');
      const member = action.selected ? 'SelectChild' : 'DeselectChild';
      return index >= 0 && accepted(caller.call(container, 'Selection', member, 'i', index));
    }
  }
}

async function isCaretAtEnd(caller: Caller, path: string): Promise<boolean> {
  const [caret, length] = await Promise.all(
    ['CaretOffset', 'CharacterCount'].map((name) => caller.get<number>(path, 'Text', name)),
  );
  return caret === length;
}

async function invoke(caller: Caller, item: Item, name: string | undefined): Promise<boolean> {
  const names = await readActionNames(caller, item);
  // An element that has gone lists no actions either, but fails to answer this.
  if (names.length === 0) await caller.call(item.path, 'Accessible', 'GetRole');
  const index =
    name === undefined
      ? defaultActionIndex(names)
      : names.findIndex((known) => known.toLowerCase() === name.toLowerCase());
  if (index < 0) return false;
  // Whatever it answers, the action may have run, so no other way may be tried after it.
  await caller.doAction(item.path, index);
  return true;
}
