import {
  type CellPosition,
  type ElementAction,
  flatten,
  type Rect,
  type UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import { UIA, WIN, win } from '@terminator-kit/win32';
import { Com, createInstance } from '../../com/com.ts';
import { persistently, throwIfFailed } from '../../com/failures.ts';
import type { Backend, Reading, Selection, States } from '../backend.ts';
import { isTooLargeForOneRequest } from '../native-controls.ts';
import { performAction } from './actions.ts';
import {
  cached,
  current,
  type Element,
  elementsOf,
  handleOf,
  idOf,
  patternOf,
  toRect,
  toText,
} from './element.ts';
import { cellAt } from './selection.ts';
import { selectionIn, textOf } from './text.ts';
import { type Walker, WindowReader } from './window-reader.ts';

/** The default of two seconds would fail a busy application long before the caller's deadline. */
const CONNECTION_TIMEOUT_MS = 20_000;
const TRANSACTION_TIMEOUT_MS = 10_000;
/** Chromium may answer a request for its whole tree with its title bar alone. */
const SUSPICIOUSLY_FEW = 10;
const FOR_TREE = 'the request for its tree';

/** UI Automation. A window's whole tree comes in one cache request where it can, since each other read is a round trip. */
export class UiaBackend implements Backend<Element> {
  readonly #automation: Com<'IUIAutomation'>;
  readonly #subtree: Com<'IUIAutomationCacheRequest'>;
  readonly #walker: Walker;
  /** The windows whose whole tree did not come in time. */
  readonly #slow = new Set<number>();

  /** Throws where UI Automation cannot be created. */
  constructor() {
    const automation = createInstance('CUIAutomation8', 'IUIAutomation');
    const settings = Com.query(automation.address, 'IUIAutomation2');
    // By default, using a pattern first moves the focus to its element.
    settings?.attempt('put_AutoSetFocus', 0);
    settings?.attempt('put_ConnectionTimeout', CONNECTION_TIMEOUT_MS);
    settings?.attempt('put_TransactionTimeout', TRANSACTION_TIMEOUT_MS);
    const [single, subtree, steps] = [
      cacheRequest(automation, UIA.TreeScope_Element),
      cacheRequest(automation, UIA.TreeScope_Subtree),
      given(automation.object('IUIAutomationTreeWalker', 'get_RawViewWalker')),
    ];
    this.#automation = automation.retain();
    this.#subtree = subtree.retain();
    this.#walker = { steps: steps.retain(), request: single.retain() };
  }

  readWindow(handle: number, deep: boolean, reading: Reading<Element>): UiNode | undefined {
    const read = (root: Element, source: 'none' | 'cache' | 'walk'): UiNode =>
      new WindowReader(reading, this.#walker).read(root, 'window', source);
    const window = fetchElement((out) => this.#automation.attempt('ElementFromHandle', handle, out));
    const withCache = ({ address }: Com<'IUIAutomationCacheRequest'>): Fetched =>
      window.element
        ? fetchElement((out) => window.element?.attempt('BuildUpdatedCache', address, out) ?? 0)
        : window;
    for (const slow of this.#slow) if (!win.IsWindow(slow)) this.#slow.delete(slow);
    if (deep && window.element && !this.#slow.has(handle) && !isTooLargeForOneRequest(handle)) {
      const { element, result } = withCache(this.#subtree);
      if (result === UIA.UIA_E_TIMEOUT) this.#slow.add(handle);
      const node = element && read(element, 'cache');
      if (node && flatten(node).length > SUSPICIOUSLY_FEW) return node;
    }
    const { element, result } = withCache(this.#walker.request);
    if (element) return read(element, deep ? 'walk' : 'none');
    // It was the application that was slow, not its tree.
    this.#slow.delete(handle);
    if (!win.IsWindowVisible(handle) || (reading.isPopup(handle) && result !== UIA.UIA_E_TIMEOUT))
      return undefined;
    if (result === WIN.E_ACCESSDENIED || result === UIA.UIA_E_TIMEOUT) throwIfFailed(result, FOR_TREE);
    const { processName, pid } = reading.owner;
    const message = `${processName} (pid ${pid}) refused ${FOR_TREE} (0x${result.toString(16)})`;
    throw new AutomationError('ApplicationNotResponding', message, { data: { pid, refused: true } });
  }

  states(element: Element): States {
    return {
      focused: current(element, 'HasKeyboardFocus') === true,
      enabled: current(element, 'IsEnabled') !== false,
    };
  }

  handleOf(element: Element): number {
    return handleOf(element);
  }

  text(element: Element): string | undefined {
    if (cached(element, 'IsPassword') === true) return undefined;
    const value = current(element, 'ValueValue');
    return typeof value === 'string' ? value : textOf(element);
  }

  selection(element: Element): Selection | undefined {
    return cached(element, 'IsPassword') === true ? undefined : selectionIn(element);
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

  cell(table: Element, position: CellPosition, reading: Reading<Element>): UiNode | undefined {
    const cell = cellAt(table, position)?.object(
      'IUIAutomationElement',
      'BuildUpdatedCache',
      this.#subtree.address,
    );
    const place = `${idOf(table)}/${position.row},${position.column}`;
    return cell && new WindowReader(reading, this.#walker).read(cell, place, 'cache');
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
    for (const object of [this.#walker.steps, this.#walker.request, this.#subtree, this.#automation])
      object.release();
  }
}

function cacheRequest(automation: Com<'IUIAutomation'>, scope: number): Com<'IUIAutomationCacheRequest'> {
  const request = given(automation.object('IUIAutomationCacheRequest', 'CreateCacheRequest'));
  const everything = given(automation.object('IUIAutomationCondition', 'get_RawViewCondition'));
  request.call('put_TreeFilter', everything.address);
  request.call('put_TreeScope', scope);
  // Older releases of Windows refuse the newest properties, which then read as undefined.
  for (const [name, id] of Object.entries(UIA))
    if (name.endsWith('PropertyId')) request.attempt('AddProperty', id);
  return request;
}

function given<T>(part: T | undefined): T {
  if (part) return part;
  throw new AutomationError('PlatformError', 'UI Automation gave no means of reading a tree');
}

interface Fetched {
  element: Element | undefined;
  result: number;
}

function fetchElement(call: (out: BigInt64Array) => number): Fetched {
  let result = 0;
  const element = Com.from('IUIAutomationElement', (out) => (result = persistently(() => call(out))));
  return { element, result };
}
