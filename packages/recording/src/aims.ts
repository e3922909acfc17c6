import { centerOf, containsPoint, type Point } from '@terminator-kit/accessibility';
import type { Tool, ToolArguments, ToolCall } from '@terminator-kit/core';
import { pointWithin } from '@terminator-kit/desktop';
import { type DesktopAccess, listedIndexes } from '@terminator-kit/desktop-tools';
import { type Place, placeAt, placeOf, shareOf } from './places.ts';

/** A drop this near a row's upper or lower edge, in percent, may go between rows. */
const EDGE = 25;

/** What a call by index or by coordinates is about to hit. */
export interface Aim {
  name: string;
  /** They stand in for the call's own. */
  args: ToolArguments;
  warnings: string[];
  /** False if the input turned out to go elsewhere. */
  holdsFor?(reply: Record<string, unknown>): boolean;
}

/** It looks before the input, which may take the element away. */
export async function aimOf(
  { recording, input }: Tool,
  args: ToolArguments,
  call: ToolCall,
  access: DesktopAccess,
): Promise<Aim | undefined> {
  const { progress } = call;
  const at = async (point: Point, word?: string): Promise<Place | undefined> =>
    placeAt(await access.desktop(progress), point, progress, word);
  const [from, to] = [pointOf(args.start_x, args.start_y), pointOf(args.end_x, args.end_y)];
  if (recording?.aimsAt === 'points' && from && to) return dragAim(await at(from), await at(to), to);

  const source = args.vision_type === 'ocr' || args.vision_type === 'dom' ? args.vision_type : 'ui_tree';
  const entry = listedIndexes(call.connection, source)[Number(args.index) - 1];
  if (entry && 'element' in entry && 'selector' in input.properties)
    return aimAt(await placeOf(await access.desktop(progress), entry.element, progress));
  const isClick = recording?.aimsAt === 'element';
  const region = isClick && entry && 'region' in entry ? entry.region : undefined;
  const point = region?.listedAt
    ? pointIn(region.listedAt, args.click_position as Place['position'])
    : (writtenPoint(args.selector) ?? (isClick ? pointOf(args.x, args.y) : undefined));
  const place = point && (await at(point, region && source === 'ocr' ? region.label : undefined));
  if (!place) return undefined;
  const { bounds } = place;
  // With pos: the click goes to the middle of the element there.
  const position = isClick && !args.selector ? { click_position: place.position } : {};
  const aim = aimAt(place, position);
  return {
    ...aim,
    holdsFor: ({ clicked_at }) =>
      !region || !clicked_at || !bounds || containsPoint(bounds, clicked_at as Point),
  };
}

export function aimAt({ name, selector, fallback_selectors, warning }: Place, more?: ToolArguments): Aim {
  return {
    name,
    args: { process: undefined, window_selector: undefined, selector, fallback_selectors, ...more },
    warnings: warning ? [warning] : [],
  };
}

export function dragAim(from: Place | undefined, to: Place | undefined, end: Point): Aim | undefined {
  if (!from || !to) return undefined;
  const share = to.bounds && !/\bocr:/.test(to.selector) ? shareOf(to.bounds, end) : undefined;
  const isAtEdge = share && Math.abs(share.y_percentage - 50) > 50 - EDGE;
  const aim = aimAt(from, {
    from_position: from.position,
    to_selector: to.selector,
    to_fallback_selectors: to.fallback_selectors,
    to_position: to.position ?? (isAtEdge || from.selector === to.selector ? share : undefined),
  });
  return { ...aim, warnings: [...new Set([...aim.warnings, to.warning ?? []].flat())] };
}

function pointIn(bounds: NonNullable<Place['bounds']>, position: Place['position']): Point {
  return position
    ? pointWithin(bounds, { x: position.x_percentage, y: position.y_percentage })
    : centerOf(bounds);
}

function writtenPoint(selector: unknown): Point | undefined {
  const [, x, y] = /\bpos:\s*(-?\d+)\s*,\s*(-?\d+)\s*$/i.exec(String(selector)) ?? [];
  return pointOf(x, y);
}

function pointOf(x: unknown, y: unknown): Point | undefined {
  const point = { x: Math.round(Number(x)), y: Math.round(Number(y)) };
  return Number.isNaN(point.x + point.y) ? undefined : point;
}
