import { centerOf, containsPoint, flatten, type Point, type Rect } from '@terminator-kit/accessibility';
import type { ToolArguments, ToolCall } from '@terminator-kit/core';
import { describe, type Element, locate } from '@terminator-kit/desktop';
import { type DesktopAccess, listedIndexes } from '@terminator-kit/desktop-tools';
import { encodeCharacter } from '@terminator-kit/selector';
import { hasTwins, stableSelectors, withoutPid } from './stable-selectors.ts';

/** A click anywhere on one of these does the same. */
const WHOLE_ROLES = [
  'Button',
  'CheckBox',
  'RadioButton',
  'MenuItem',
  'Hyperlink',
  'TabItem',
  'ListItem',
  'DataItem',
];

/** The element that a click by index or by coordinates is about to hit. */
export interface Aim {
  name: string;
  /** The arguments that hit it again, or undefined if the click turned out to go elsewhere. */
  argumentsFor(reply: Record<string, unknown>): ToolArguments | undefined;
}

/** It looks before the click, which may take the element away. */
export async function aimOfClick(
  args: ToolArguments,
  call: ToolCall,
  access: DesktopAccess,
): Promise<Aim | undefined> {
  const source = args.vision_type === 'ocr' || args.vision_type === 'dom' ? args.vision_type : 'ui_tree';
  const entry = listedIndexes(call.connection, source)[Number(args.index) - 1];
  if (entry && 'element' in entry) {
    const { element } = entry;
    if (hasTwins(element)) await placeLabels(element, call, access);
    return { name: element.node.name, argumentsFor: () => stableSelectors(element) };
  }
  const point = entry?.region.listedAt ? centerOf(entry.region.listedAt) : givenPoint(args);
  const hit = point && (await elementAt(point, call, access));
  const bounds = hit?.node.bounds;
  if (!hit || !bounds)
    return point && entry && source === 'ocr' ? textAt(entry.region.label, point, call, access) : undefined;
  return {
    name: hit.node.name,
    argumentsFor({ clicked_at = point }) {
      if (!containsPoint(bounds, clicked_at as Point)) return undefined;
      const position = WHOLE_ROLES.includes(hit.node.role)
        ? undefined
        : percentages(clicked_at as Point, bounds);
      return { ...stableSelectors(hit), click_position: position };
    },
  };
}

/** A listing has the bounds of controls only. */
async function placeLabels(
  { window }: Element,
  { progress }: ToolCall,
  access: DesktopAccess,
): Promise<void> {
  const labels = flatten(window.node).filter(({ visible, name, bounds }) => visible && name && !bounds);
  // The click itself reports a window that has gone or does not answer.
  await describe(await access.desktop(progress), labels, ['bounds'], progress).catch(() => undefined);
}

function givenPoint({ x, y, selector }: ToolArguments): Point | undefined {
  const written = /\bpos:\s*(-?\d+)\s*,\s*(-?\d+)\s*$/i.exec(String(selector))?.slice(1) ?? [x, y];
  const [across = NaN, down = NaN] = written.map((value) => Math.round(Number(value)));
  return Number.isNaN(across + down) ? undefined : { x: across, y: down };
}

/** Nothing where the window shows no element, as on a canvas or in an application that is not accessible. */
async function elementAt(
  point: Point,
  { progress }: ToolCall,
  access: DesktopAccess,
): Promise<Element | undefined> {
  const desktop = await access.desktop(progress);
  try {
    const pid = desktop.driver.windows.at(point)?.pid;
    if (pid === undefined) return undefined;
    const found = await locate(
      desktop,
      { selectors: [`pos:${point.x},${point.y}`], pid, timeoutMs: 0 },
      {},
      progress,
    );
    const control = [found.node, ...found.app.ancestorsOf(found.node).slice(0, 3)].find(({ role }) =>
      WHOLE_ROLES.includes(role),
    );
    return found.node === found.window.node ? undefined : found.app.element(control ?? found.node);
  } catch {
    // The click itself reports whatever is wrong.
    return undefined;
  }
}

/** Where no element lies under a word that was clicked, its phrase is what finds it again. */
async function textAt(
  word: string,
  point: Point,
  call: ToolCall,
  access: DesktopAccess,
): Promise<Aim | undefined> {
  const desktop = await access.desktop(call.progress);
  const pid = desktop.driver.windows.at(point)?.pid;
  if (pid === undefined) return undefined;
  const selectors = [`ocr:${[...word].map(encodeCharacter).join('')} && pos:${point.x},${point.y}`];
  // The click itself reports whatever is wrong.
  const found = await locate(desktop, { selectors, pid, timeoutMs: 0 }, {}, call.progress).catch(
    () => undefined,
  );
  if (!found) return undefined;
  const selector = withoutPid(found.app.selectorFor(found.node));
  return { name: found.node.name, argumentsFor: () => ({ selector }) };
}

function percentages({ x, y }: Point, box: Rect): ToolArguments {
  const percent = (part: number, whole: number): number => Math.round((1000 * part) / whole) / 10;
  return { x_percentage: percent(x - box.x, box.width), y_percentage: percent(y - box.y, box.height) };
}
