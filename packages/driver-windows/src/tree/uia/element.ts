import type { Rect } from '@terminator-kit/accessibility';
import { UIA } from '@terminator-kit/win32';
import { Com, interfaceId } from '../../com/com.ts';
import { isBusy, isGone, isUnanswered, persistently, throwIfFailed } from '../../com/failures.ts';
import { type Value, valueFrom } from '../../com/values.ts';

export type Element = Com<'IUIAutomationElement'>;

type Stem<Name, Suffix extends string> = Name extends `UIA_${infer Found}${Suffix}` ? Found : never;
export type Property = Stem<keyof typeof UIA, 'PropertyId'>;
type Pattern = Stem<keyof typeof UIA, 'PatternId'>;

/** With this, a property that the element lacks reads as undefined, and not as its type's default. */
const IGNORE_DEFAULT = 1;

export function cached(element: Element, property: Property): Value {
  return valueFrom((out) =>
    element.attempt('GetCachedPropertyValueEx', UIA[`UIA_${property}PropertyId`], IGNORE_DEFAULT, out),
  );
}

/** Asks the application. */
export function current(element: Element, property: Property): Value {
  return valueFrom((out) =>
    ask(
      () =>
        element.attempt('GetCurrentPropertyValueEx', UIA[`UIA_${property}PropertyId`], IGNORE_DEFAULT, out),
      property,
    ),
  );
}

export function patternOf<Name extends Pattern>(
  element: Element,
  pattern: Name,
): Com<`IUIAutomation${Name}Pattern`> | undefined {
  const name = `IUIAutomation${pattern}Pattern` as const;
  const id = UIA[`UIA_${pattern as Pattern}PatternId`];
  return Com.from(name, (out) =>
    ask(() => element.attempt('GetCurrentPatternAs', id, interfaceId(name), out), pattern),
  );
}

/** Applications report a property or pattern that they lack with all manner of errors. */
function ask(call: () => number, wanted: string): void {
  const result = persistently(call, isBusy);
  if (isGone(result) || isUnanswered(result)) throwIfFailed(result, `a request for ${wanted}`);
}

export function elementsOf(array: Com<'IUIAutomationElementArray'> | undefined): Element[] {
  return Array.from({ length: array?.integer('get_Length') ?? 0 }, (_, index) =>
    array?.object('IUIAutomationElement', 'GetElement', index),
  ).filter((element) => element !== undefined);
}

export function idOf(element: Element): string {
  const runtimeId = cached(element, 'RuntimeId');
  return Array.isArray(runtimeId) ? runtimeId.join('.') : '';
}

/** The window that is this element, or 0. */
export function handleOf(element: Element): number {
  return Number(cached(element, 'NativeWindowHandle') ?? 0);
}

export function toRect(value: Value): Rect | undefined {
  if (!Array.isArray(value) || !value.every(Number.isFinite)) return undefined;
  const [x = 0, y = 0, width = 0, height = 0] = value.map(Math.round);
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function toText(value: Value): string {
  return typeof value === 'string' ? value : '';
}
