import type { ElementAction, Rect, UiNode } from '@terminator-kit/accessibility';
import { MSAA, WIN, win } from '@terminator-kit/win32';
import { releasing } from '../../com/com.ts';
import { accepted, detached, pressed } from '../../com/failures.ts';
import { withString } from '../../com/values.ts';
import { classNameOf } from '../../windows/facts.ts';
import { askWindow } from '../../windows/messages.ts';
import type { Backend, Reading, States } from '../backend.ts';
import { isMultiLine } from '../native-controls.ts';
import { boundsOf, childId, childrenOf, type Element, numberOf, partOfWindow, textOf } from './element.ts';
import { lookUpRole } from './roles.ts';

const MAX_DEPTH = 60;
/** Some applications list an ancestor among an element's children. */
const MAX_NODES = 50_000;

/** Microsoft Active Accessibility, for where UI Automation cannot be created. It knows no tables or ranges. */
export class MsaaBackend implements Backend<Element> {
  #nodesLeft = 0;

  readWindow(handle: number, deep: boolean, reading: Reading<Element>): UiNode | undefined {
    const client = partOfWindow(handle, MSAA.OBJID_CLIENT);
    if (!client) return undefined;
    this.#nodesLeft = MAX_NODES;
    const window = this.#read(client, '', deep ? MAX_DEPTH : 0, true, reading);
    const menu = deep ? partOfWindow(handle, MSAA.OBJID_MENU) : undefined;
    const bar = menu && this.#read(menu, 'menu', MAX_DEPTH, true, reading);
    if (bar?.childCount) window.childCount = window.children.unshift(bar);
    return window;
  }

  bounds(element: Element): Rect | undefined {
    return boundsOf(element);
  }

  value(element: Element): string | undefined {
    return textOf(element, 'get_accValue');
  }

  text(element: Element): string | undefined {
    const hidden = numberOf(element, 'get_accState') & MSAA.STATE_SYSTEM_PROTECTED;
    return hidden ? undefined : this.value(element);
  }

  states(element: Element): States {
    if (element.handle !== undefined && !win.IsWindow(element.handle)) throw detached();
    const state = numberOf(element, 'get_accState');
    return {
      focused: (state & MSAA.STATE_SYSTEM_FOCUSED) !== 0,
      enabled: !(state & MSAA.STATE_SYSTEM_UNAVAILABLE),
    };
  }

  handleOf({ handle = 0 }: Element): number {
    return handle;
  }

  cell(): undefined {
    return undefined;
  }

  columnHeaders(): string[] {
    return [];
  }

  perform(element: Element, action: ElementAction): boolean {
    const { object, handle } = element;
    if (handle !== undefined && !win.IsWindow(handle)) throw detached();
    const taken = (result: number): boolean => result !== WIN.S_FALSE && accepted(result, action.kind);
    const select = (flags: number): boolean => taken(object.attempt('accSelect', flags, childId(element)));
    switch (action.kind) {
      case 'invoke': {
        const name = textOf(element, 'get_accDefaultAction')?.toLowerCase();
        if (!name || (action.name ?? name).toLowerCase() !== name) return false;
        return pressed(object.attempt('accDoDefaultAction', childId(element)), name);
      }
      case 'focus':
        return select(MSAA.SELFLAG_TAKEFOCUS);
      case 'select':
        return select(action.selected ? MSAA.SELFLAG_TAKESELECTION : MSAA.SELFLAG_REMOVESELECTION);
      case 'setText':
        return withString(action.text, (text) =>
          taken(object.attempt('put_accValue', childId(element), text)),
        );
      default:
        return false;
    }
  }

  retain({ object }: Element): void {
    object.retain();
  }

  release({ object }: Element): void {
    object.release();
  }

  /** An element that is no window is known by its place and name, so that a ref never passes to its successor. */
  #read(
    element: Element,
    place: string,
    depth: number,
    parentVisible: boolean,
    reading: Reading<Element>,
  ): UiNode {
    const { handle } = element;
    const name = textOf(element, 'get_accName')?.trim() ?? '';
    const id = handle === undefined ? `${place}:${name.slice(0, 40)}` : String(handle);
    const state = numberOf(element, 'get_accState');
    const [nativeRole, role] = lookUpRole(numberOf(element, 'get_accRole'), handle);
    const bounds = boundsOf(element);
    const hidden = state & (MSAA.STATE_SYSTEM_INVISIBLE | MSAA.STATE_SYSTEM_OFFSCREEN);
    const node: UiNode = {
      ref: reading.keep(id, element),
      owner: reading.owner,
      role,
      nativeRole,
      name,
      description: textOf(element, 'get_accDescription') ?? '',
      enabled: !(state & MSAA.STATE_SYSTEM_UNAVAILABLE),
      visible: parentVisible && !hidden && bounds !== undefined,
      focusable: (state & MSAA.STATE_SYSTEM_FOCUSABLE) !== 0,
      focused: (state & MSAA.STATE_SYSTEM_FOCUSED) !== 0,
      ...(bounds && { bounds }),
      ...(handle !== undefined && { className: classNameOf(handle) }),
      childCount: 0,
      children: [],
    };
    addStates(node, element, state);
    addDetails(node, element);
    if (--this.#nodesLeft <= 0) return { ...node, partial: true };
    if (depth === 0) return node;
    node.children = releasing(() =>
      childrenOf(element).map((child, index) =>
        this.#read(child, `${id}/${index}`, depth - 1, node.visible, reading),
      ),
    );
    node.childCount = node.children.length;
    return node;
  }
}

function addStates(node: UiNode, { handle }: Element, state: number): void {
  const has = (flags: number): boolean => (state & flags) !== 0;
  if (has(MSAA.STATE_SYSTEM_SELECTABLE | MSAA.STATE_SYSTEM_SELECTED))
    node.selected = has(MSAA.STATE_SYSTEM_SELECTED);
  if (has(MSAA.STATE_SYSTEM_EXPANDED | MSAA.STATE_SYSTEM_COLLAPSED))
    node.expanded = has(MSAA.STATE_SYSTEM_EXPANDED);
  if (has(MSAA.STATE_SYSTEM_PROTECTED)) node.password = true;
  if (node.role === 'Edit' && !has(MSAA.STATE_SYSTEM_READONLY)) node.editable = true;
  if (node.editable && handle) node.multiLine = isMultiLine(handle);
  if (node.role !== 'CheckBox' && node.role !== 'RadioButton' && !has(MSAA.STATE_SYSTEM_CHECKED)) return;
  const check =
    handle && node.className?.toLowerCase() === 'button' ? askWindow(handle, WIN.BM_GETCHECK) : undefined;
  node.toggled = has(MSAA.STATE_SYSTEM_CHECKED) || check === WIN.BST_CHECKED;
  if (has(MSAA.STATE_SYSTEM_MIXED) || check === WIN.BST_INDETERMINATE) node.mixed = true;
}

function addDetails(node: UiNode, element: Element): void {
  const value = node.password
    ? undefined
    : (textOf(element, 'get_accValue') ?? (node.editable ? '' : undefined));
  if (value !== undefined) node.value = value;
  const action = textOf(element, 'get_accDefaultAction');
  if (action) node.actions = [action];
  const shortcut = textOf(element, 'get_accKeyboardShortcut');
  if (shortcut) node.shortcut = shortcut;
}
