import {
  type CellPosition,
  type ElementAction,
  MAX_TEXT_LENGTH,
  type Rect,
  type UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import { UIA, WIN, win } from '@terminator-kit/win32';
import { Com, createInstance, releasing } from '../../com/com.ts';
import { isGone, throwIfFailed } from '../../com/failures.ts';
import { stringFrom } from '../../com/values.ts';
import { askWindow } from '../../windows/messages.ts';
import type { Backend, Reading } from '../backend.ts';
import { performAction } from './actions.ts';
import { cached, current, type Element, elementsOf, patternOf, toRect, toText } from './element.ts';
import { translate } from './translate.ts';

const MAX_DEPTH = 200;
/** The default of two seconds would fail a busy application long before the caller's deadline. */
const CONNECTION_TIMEOUT_MS = 20_000;

/** UI Automation. A window's whole tree comes in one cache request, since each other read is a round trip. */
export class UiaBackend implements Backend<Element> {
  readonly #automation: Com<'IUIAutomation'>;
  readonly #single: Com<'IUIAutomationCacheRequest'>;
  readonly #subtree: Com<'IUIAutomationCacheRequest'>;

  /** Throws where UI Automation cannot be created. */
  constructor() {
    const automation = createInstance('CUIAutomation8', 'IUIAutomation');
    const settings = Com.query(automation.address, 'IUIAutomation2');
    // By default, using a pattern first moves the focus to its element.
    settings?.attempt('put_AutoSetFocus', 0);
    settings?.attempt('put_ConnectionTimeout', CONNECTION_TIMEOUT_MS);
    const [single, subtree] = [
      cacheRequest(automation, UIA.TreeScope_Element),
      cacheRequest(automation, UIA.TreeScope_Subtree),
    ];
    this.#automation = automation.retain();
    this.#single = single.retain();
    this.#subtree = subtree.retain();
  }

  readWindow(handle: number, deep: boolean, reading: Reading<Element>): UiNode | undefined {
    const request = deep ? this.#subtree : this.#single;
    const root = Com.from('IUIAutomationElement', (out) => {
      const result = this.#automation.attempt('ElementFromHandleBuildCache', handle, request.address, out);
      if (!isGone(result) && win.IsWindow(handle)) throwIfFailed(result, 'the request for its tree');
    });
    return root && readCached(root, deep ? MAX_DEPTH : 0, 'window', reading, new Set());
  }

  bounds(element: Element): Rect | undefined {
    return toRect(current(element, 'BoundingRectangle'));
  }

  value(element: Element): string | undefined {
    const selection = patternOf(element, 'Selection');
    if (!selection) return textOf(element);
    const [chosen] = elementsOf(
      Com.from('IUIAutomationElementArray', (out) => selection.attempt('GetCurrentSelection', out)),
    );
    return chosen ? toText(current(chosen, 'Name')).trim() : '';
  }

  /** Only a Win32 field tells the length of a password; others give its text as empty, whatever it holds. */
  textLength(element: Element): number | undefined {
    const handle = current(element, 'NativeWindowHandle');
    if (typeof handle === 'number' && handle !== 0) return askWindow(handle, WIN.WM_GETTEXTLENGTH);
    return undefined;
  }

  cell(table: Element, { row, column }: CellPosition, reading: Reading<Element>): UiNode | undefined {
    const item = Com.from('IUIAutomationElement', (out) => {
      const result = patternOf(table, 'Grid')?.attempt('GetItem', row, column, out) ?? 0;
      if (result !== WIN.E_INVALIDARG) throwIfFailed(result, 'the request for a cell');
    });
    const cell = item?.object('IUIAutomationElement', 'BuildUpdatedCache', this.#subtree.address);
    return cell && readCached(cell, MAX_DEPTH, `${idOf(table)}/${row},${column}`, reading, new Set());
  }

  columnHeaders(table: Element): string[] {
    const headers = patternOf(table, 'Table')?.object('IUIAutomationElementArray', 'GetCurrentColumnHeaders');
    return elementsOf(headers).map((header) => toText(current(header, 'Name')).trim());
  }

  perform(element: Element, action: ElementAction): boolean {
    return performAction(element, action);
  }

  retain(element: Element): void {
    element.retain();
  }

  release(element: Element): void {
    element.release();
  }

  close(): void {
    for (const object of [this.#single, this.#subtree, this.#automation]) object.release();
  }
}

function cacheRequest(automation: Com<'IUIAutomation'>, scope: number): Com<'IUIAutomationCacheRequest'> {
  const request = automation.object('IUIAutomationCacheRequest', 'CreateCacheRequest');
  if (!request) throw new AutomationError('PlatformError', 'UI Automation gave no cache request');
  request.call('put_TreeScope', scope);
  // Older releases of Windows refuse the newest properties, which then read as undefined.
  for (const [name, id] of Object.entries(UIA))
    if (name.endsWith('PropertyId')) request.attempt('AddProperty', id);
  return request;
}

function idOf(element: Element): string {
  const runtimeId = cached(element, 'RuntimeId');
  return Array.isArray(runtimeId) ? runtimeId.join('.') : '';
}

/** `place` identifies an element whose runtime id is missing, or is one that its application gave out twice. */
function readCached(
  element: Element,
  depth: number,
  place: string,
  reading: Reading<Element>,
  seen: Set<string>,
): UiNode {
  const runtimeId = idOf(element);
  const id =
    runtimeId && !seen.has(runtimeId)
      ? runtimeId
      : `${place}:${toText(cached(element, 'Name')).slice(0, 40)}`;
  seen.add(id);
  const node = translate(reading.keep(id, element), reading.owner, (property) => cached(element, property));
  if (depth === 0) return node;
  node.children = releasing(() =>
    elementsOf(element.object('IUIAutomationElementArray', 'GetCachedChildren'))
      .filter((child) => !reading.standsApart(Number(cached(child, 'NativeWindowHandle') ?? 0)))
      .map((child, index) => readCached(child, depth - 1, `${id}/${index}`, reading, seen)),
  );
  node.childCount = node.children.length;
  return node;
}

function textOf(element: Element): string | undefined {
  const text = patternOf(element, 'Text');
  const range = text && Com.from('IUIAutomationTextRange', (out) => text.attempt('get_DocumentRange', out));
  return range && (stringFrom((out) => range.attempt('GetText', MAX_TEXT_LENGTH, out)) ?? '');
}
