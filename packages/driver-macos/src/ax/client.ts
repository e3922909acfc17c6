import {
  exited,
  notResponding,
  type Owner,
  type Point,
  type Rect,
  type TextSpan,
} from '@terminator-kit/accessibility';
import { AutomationError, hasCode } from '@terminator-kit/core';
import type { Ref, Size } from '../native/c-types.ts';
import type { System } from '../native/system.ts';
import { createArray, createString, readArray, readNumber, readString } from '../native/values.ts';
import { ACCESSIBILITY, denied } from '../permissions.ts';
import { AXError, AXValueType } from '../native/enums.ts';

const MESSAGING_TIMEOUT_S = 10;
/** An action that opens a menu or a modal dialog does not answer until that closes. */
const ACTION_TIMEOUT_S = 0.5;

/** One element's answers to one request. They last until the current scope ends. */
export class Attributes<Name extends string> {
  readonly #system: System;
  readonly #values: Map<Name, Ref | undefined>;

  constructor(system: System, names: readonly Name[], values: readonly Ref[]) {
    this.#system = system;
    this.#values = new Map(names.map((name, at) => [name, values[at]]));
  }

  text(name: Name): string | undefined {
    return readString(this.#system, this.#values.get(name));
  }

  number(name: Name): number | undefined {
    return readNumber(this.#system, this.#values.get(name));
  }

  flag(name: Name): boolean | undefined {
    const number = this.number(name);
    return number === undefined ? undefined : number !== 0;
  }

  element(name: Name): Ref | undefined {
    const value = this.#values.get(name);
    return value && isElement(this.#system, value) ? value : undefined;
  }

  elements(name: Name): Ref[] {
    return readArray(this.#system, this.#values.get(name)).filter((item) => isElement(this.#system, item));
  }

  /** In points, from the top left of the main display. */
  frame(position: Name, size: Name): Rect | undefined {
    const [x, y] = this.#unwrap(position, AXValueType.CGPoint, new Float64Array(2)) ?? [];
    const [width, height] = this.#unwrap(size, AXValueType.CGSize, new Float64Array(2)) ?? [];
    const frame = { x, y, width, height };
    return Object.values(frame).every(Number.isFinite) ? (frame as Rect) : undefined;
  }

  /** Core Foundation counts text in UTF-16 units, as JavaScript does. */
  span(name: Name): TextSpan | undefined {
    const [start, length = 0n] = this.#unwrap(name, AXValueType.CFRange, new BigInt64Array(2)) ?? [];
    return start === undefined ? undefined : { start: Number(start), end: Number(start + length) };
  }

  error(name: Name): number | undefined {
    return this.#unwrap(name, AXValueType.AXError, new Int32Array(1))?.[0];
  }

  #unwrap<T extends ArrayBufferView>(name: Name, type: number, into: T): T | undefined {
    const { c } = this.#system;
    const value = this.#values.get(name);
    const fits = value && c.CFGetTypeID(value) === c.AXValueGetTypeID() && c.AXValueGetType(value) === type;
    return fits && c.AXValueGetValue(value, type, into) ? into : undefined;
  }
}

/** Messages to one application. What an element does not support reads as absent; what has gone throws. */
export class AxClient {
  readonly system: System;
  readonly #owner: Owner;
  readonly #heard: () => void;

  constructor(system: System, owner: Owner, heard: () => void) {
    this.system = system;
    this.#owner = owner;
    this.#heard = heard;
  }

  static setTimeoutForProcess(system: System): void {
    system.scoped(() => {
      const everything = system.own(system.c.AXUIElementCreateSystemWide());
      system.c.AXUIElementSetMessagingTimeout(everything, MESSAGING_TIMEOUT_S);
    });
  }

  application(): Ref {
    return this.system.own(this.system.c.AXUIElementCreateApplication(this.#owner.pid));
  }

  /** One round trip, however many the names. */
  read<const Name extends string>(element: Ref, names: readonly [Name, ...Name[]]): Attributes<Name> {
    const { system } = this;
    const list = createArray(
      system,
      names.map((name) => createString(system, name)),
    );
    const startedAt = performance.now();
    const values = this.#copy((out) =>
      system.c.AXUIElementCopyMultipleAttributeValues(element, list, 0, out),
    );
    const attributes = new Attributes(system, names, readArray(system, values));
    // The request as a whole may succeed, with the element's failure in the place of every value.
    this.#judge(attributes.error(names[0]) ?? AXError.Success, startedAt);
    return attributes;
  }

  slice(element: Ref, attribute: string, start: number, most: number): Ref[] {
    const { system } = this;
    const name = createString(system, attribute);
    const values = this.#copy((out) =>
      system.c.AXUIElementCopyAttributeValues(element, name, start, most, out),
    );
    return readArray(system, values).filter((item) => isElement(system, item));
  }

  count(element: Ref, attribute: string): number {
    const [name, count] = [createString(this.system, attribute), new BigInt64Array(1)];
    return this.#ask(() => this.system.c.AXUIElementGetAttributeValueCount(element, name, count))
      ? Number(count[0])
      : 0;
  }

  settable(element: Ref, attribute: string): boolean {
    const [name, answer] = [createString(this.system, attribute), new Uint8Array(1)];
    return (
      this.#ask(() => this.system.c.AXUIElementIsAttributeSettable(element, name, answer)) && answer[0] !== 0
    );
  }

  actions(element: Ref): string[] {
    const { system } = this;
    const names = this.#copy((out) => system.c.AXUIElementCopyActionNames(element, out));
    return readArray(system, names).flatMap((name) => readString(system, name) ?? []);
  }

  elementAt({ x, y }: Point): Ref | undefined {
    const application = this.application();
    return this.#copy((out) => this.system.c.AXUIElementCopyElementAtPosition(application, x, y, out));
  }

  /** False, with nothing sent, where the attribute cannot be set. */
  set(element: Ref, attribute: string, value: Ref | boolean): boolean {
    const settable = this.settable(element, attribute);
    if (settable) this.write(element, attribute, value);
    return settable;
  }

  write(element: Ref, attribute: string, value: Ref | boolean): void {
    const { c } = this.system;
    const object = typeof value === 'bigint' ? value : value ? c.kCFBooleanTrue : c.kCFBooleanFalse;
    const name = createString(this.system, attribute);
    this.#deliver(element, () => c.AXUIElementSetAttributeValue(element, name, object));
  }

  /** Call it for a name that `actions` has just given, which also shows that the application is listening. */
  perform(element: Ref, action: string): void {
    const name = createString(this.system, action);
    this.#deliver(element, () => this.system.c.AXUIElementPerformAction(element, name));
  }

  pointValue({ x, y }: Point): Ref {
    return this.system.own(this.system.c.AXValueCreate(AXValueType.CGPoint, Float64Array.of(x, y)));
  }

  sizeValue({ width, height }: Size): Ref {
    return this.system.own(this.system.c.AXValueCreate(AXValueType.CGSize, Float64Array.of(width, height)));
  }

  spanValue({ start, end }: TextSpan): Ref {
    const range = BigInt64Array.of(BigInt(start), BigInt(end - start));
    return this.system.own(this.system.c.AXValueCreate(AXValueType.CFRange, range));
  }

  /** What to throw for an element that cannot be reached. */
  gone(): AutomationError {
    return this.system.executableOf(this.#owner.pid) === undefined
      ? exited(this.#owner)
      : new AutomationError('ElementDetached', `The element is no longer in ${this.#owner.processName}`);
  }

  silent(): AutomationError {
    return notResponding(this.#owner);
  }

  /** Applications answer with errors after actions that worked, so no answer may lead to a second try. */
  #deliver(element: Ref, send: () => number): void {
    const { c } = this.system;
    c.AXUIElementSetMessagingTimeout(element, ACTION_TIMEOUT_S);
    const code = send();
    c.AXUIElementSetMessagingTimeout(element, 0);
    if (code === AXError.APIDisabled) throw denied(ACCESSIBILITY);
  }

  #copy(call: (out: BigUint64Array) => number): Ref | undefined {
    const out = new BigUint64Array(1);
    return this.#ask(() => call(out)) && out[0] ? this.system.own(out[0]) : undefined;
  }

  #ask(call: () => number): boolean {
    const startedAt = performance.now();
    const answered = this.#judge(call(), startedAt);
    this.#heard();
    return answered;
  }

  #judge(code: number, startedAt: number): boolean {
    if (code === AXError.APIDisabled) throw denied(ACCESSIBILITY);
    // The same code stands for a timeout, and for there being nobody to send the message to.
    const waited = performance.now() - startedAt > (MESSAGING_TIMEOUT_S * 1000) / 2;
    if (code === AXError.CannotComplete && waited) throw this.silent();
    if (code === AXError.CannotComplete || code === AXError.InvalidUIElement) throw this.gone();
    return code === AXError.Success;
  }
}

/** For an element that may go while it is being read. An application's exit still throws. */
export function unlessDetached<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!hasCode(error, 'ElementDetached')) throw error;
    return undefined;
  }
}

function isElement({ c }: System, value: Ref): boolean {
  return c.CFGetTypeID(value) === c.AXUIElementGetTypeID();
}
