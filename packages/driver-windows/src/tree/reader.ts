import type {
  CellPosition,
  ElementAction,
  NodeRef,
  Owner,
  Rect,
  UiNode,
} from '@terminator-kit/accessibility';
import { hasCode } from '@terminator-kit/core';
import { win } from '@terminator-kit/win32';
import { releasing } from '../com/com.ts';
import { detached } from '../com/failures.ts';
import { type Backend, type Reading, type Selection, type States, windowOf } from './backend.ts';
import { HeldElements } from './held-elements.ts';
import { fieldLength, fieldSelection, selectInField } from './native-controls.ts';

const CELLS_HELD = 5000;
/** For a reading that knows of no other window. */
const ALONE = { standsApart: () => false, isPopup: () => false };

export type ElementRef = Pick<UiNode, 'ref' | 'owner'>;

interface WindowRequest {
  handle: number;
  popup: boolean;
}

/** The child process's side of the tree port. It holds the elements of each window's latest reading. */
export class Reader<Element> {
  readonly #backend: Backend<Element>;
  readonly #heard: () => void;
  readonly #windows = new Map<number, HeldElements<Element>>();
  readonly #cells: HeldElements<Element>;

  constructor(backend: Backend<Element>, heard: () => void) {
    this.#backend = backend;
    this.#heard = heard;
    this.#cells = new HeldElements(backend, CELLS_HELD);
  }

  /** A popup that shows within another window's tree, as a drop-down's list does, is not read twice. */
  windows(owner: Owner, requests: WindowRequest[], deep: boolean): Map<number, UiNode> {
    for (const handle of this.#windows.keys()) if (!win.IsWindow(handle)) this.#replace(handle, undefined);
    const nested = new Set<number>();
    const standsApart = (handle: number): boolean => {
      nested.add(handle);
      return requests.some((request) => request.handle === handle && !request.popup);
    };
    const isPopup = (handle: number): boolean =>
      requests.some((request) => request.handle === handle && request.popup);
    const nodes = new Map<number, UiNode>();
    for (const { handle, popup } of requests.toSorted((a, b) => Number(a.popup) - Number(b.popup))) {
      const node =
        popup && nested.has(handle) ? undefined : this.#read(handle, deep, { owner, standsApart, isPopup });
      if (node) nodes.set(handle, node);
    }
    return nodes;
  }

  bounds(targets: ElementRef[]): (Rect | undefined)[] {
    return this.#readEach(targets, (element) => this.#backend.bounds(element));
  }

  values(targets: ElementRef[]): (string | undefined)[] {
    return this.#readEach(targets, (element) => this.#backend.value(element));
  }

  cells(table: ElementRef, positions: (CellPosition | undefined)[]): (UiNode | undefined)[] {
    const reading: Reading<Element> = {
      owner: table.owner,
      ...ALONE,
      keep: (id, element) => {
        const ref = `${windowOf(table.ref)}:${id}`;
        this.#cells.set(ref, element);
        return ref;
      },
    };
    return positions.map((cell) => {
      const node = cell && this.#use(table, (element) => this.#backend.cell(element, cell, reading));
      return node && { ...node, cell };
    });
  }

  columnHeaders(table: ElementRef): string[] {
    return this.#use(table, (element) => this.#backend.columnHeaders(element));
  }

  textLength(target: ElementRef): number | undefined {
    return this.#use(target, (element) => this.#textLength(element));
  }

  states(target: ElementRef): States {
    return this.#use(target, (element) => this.#backend.states(element));
  }

  selection(target: ElementRef): Selection | undefined {
    return this.#use(target, (element) => this.#selection(element));
  }

  perform(target: ElementRef, action: ElementAction): boolean {
    return this.#use(target, (element) => {
      const caret = action.kind === 'setText' && action.onlyFromEnd ? this.#selection(element) : undefined;
      if (caret && caret.start !== this.#textLength(element)) return false;
      return selectInField(this.#backend.handleOf(element), action) || this.#backend.perform(element, action);
    });
  }

  close(): void {
    for (const held of [this.#cells, ...this.#windows.values()]) held.clear();
    this.#backend.close?.();
  }

  #textLength(element: Element): number | undefined {
    return fieldLength(this.#backend.handleOf(element)) ?? this.#backend.text(element)?.length;
  }

  #selection(element: Element): Selection | undefined {
    const span = fieldSelection(this.#backend.handleOf(element));
    if (!span) return this.#backend.selection?.(element);
    const text = this.#backend.text(element);
    return text === undefined ? undefined : { ...span, text: text.slice(span.start, span.end) };
  }

  #read(
    handle: number,
    deep: boolean,
    { owner, standsApart, isPopup }: Omit<Reading<Element>, 'keep'>,
  ): UiNode | undefined {
    let held: HeldElements<Element> | undefined = new HeldElements(this.#backend);
    const keep = (id: string, element: Element): NodeRef => {
      held?.set(`${handle}:${id}`, element);
      this.#heard();
      return `${handle}:${id}`;
    };
    try {
      const node = releasing(() =>
        this.#backend.readWindow(handle, deep, {
          owner,
          keep,
          isPopup,
          standsApart: (other) => other !== handle && standsApart(other),
        }),
      );
      if (deep) {
        this.#replace(handle, held);
        held = undefined;
      }
      return node;
    } finally {
      held?.clear();
    }
  }

  #replace(handle: number, held: HeldElements<Element> | undefined): void {
    this.#windows.get(handle)?.clear();
    if (held) this.#windows.set(handle, held);
    else this.#windows.delete(handle);
  }

  #use<T>({ ref, owner }: ElementRef, work: (element: Element) => T): T {
    const handle = windowOf(ref);
    if (!win.IsWindow(handle)) throw detached();
    const find = (): Element | undefined => this.#windows.get(handle)?.get(ref) ?? this.#cells.get(ref);
    if (find() === undefined) this.#read(handle, true, { owner, ...ALONE });
    const element = find();
    if (element === undefined) throw detached();
    const result = releasing(() => work(element));
    this.#heard();
    return result;
  }

  /** One element that has gone since it was listed does not fail the others. */
  #readEach<T>(targets: ElementRef[], read: (element: Element) => T): (T | undefined)[] {
    return targets.map((target) => {
      try {
        return this.#use(target, read);
      } catch (error) {
        if (!hasCode(error, 'ElementDetached')) throw error;
        return undefined;
      }
    });
  }
}
