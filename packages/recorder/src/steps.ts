import type { Point, Rect } from '@terminator-kit/accessibility';
import type { Progress, ToolArguments, ToolRegistry } from '@terminator-kit/core';
import type { Desktop, Element } from '@terminator-kit/desktop';
import { type Action, type Place, shownAction } from '@terminator-kit/recording';
import { type Call, callOf } from './calls.ts';
import { drawnPlace } from './drawn-places.ts';
import { differ } from './machine/controls.ts';
import type { Outcome } from './machine/outcomes.ts';
import type { Print } from './machine/prints.ts';
import type { PointedCells } from './pointed-cells.ts';

/** What goes by one of these names is the application's own, even if the same word was typed somewhere. */
const COMMANDS = ['Button', 'MenuItem', 'TabItem', 'CheckBox', 'RadioButton', 'Edit', 'ComboBox'];
const ONLY_THE_WINDOW = 'Nothing with a name was under the pointer, so it checks only the window.';

/** A step as it is saved, and as a person is told of it. */
export interface Step extends Pick<Call, 'line' | 'input'> {
  action: Action;
  prints?: Print[];
  /** The field that it types into. */
  field?: string;
  process?: string;
  bounds?: Rect;
}

export function plainStep(
  tool: string,
  args: ToolArguments,
  subject: string,
  line: string,
  more: Partial<Action> = {},
): Step {
  return {
    line,
    action: { tool, args, subject, confirmed: false, askedChecks: [], seenChecks: [], warnings: [], ...more },
  };
}

export async function stepOf(
  outcome: Outcome,
  desktop: Desktop,
  cells: PointedCells,
  registry: ToolRegistry,
  progress: Progress,
): Promise<Step> {
  const { kind, element, effect, later } = outcome;
  const { node, window } = element;
  const at = 'at' in outcome ? outcome.at : undefined;
  const pointer = outcome.kind === 'expect' ? outcome.pointer : at;
  const end = outcome.kind === 'drag' ? { element: outcome.to, at: outcome.toPoint } : undefined;
  const placeIn = (holder: Element, point: Point): Promise<Place | undefined> =>
    (at && cells.at(holder, point)) ?? drawnPlace(desktop, holder, point, outcome.snapshots, progress);
  const from = pointer && (await placeIn(element, pointer));
  const to = end && (await placeIn(end.element, end.at));
  // The sheet's own answer does not go by a reading, which may have been stale.
  const warning = at && (await cells.at(element, at)) ? undefined : outcome.warning;
  const { tool, args, unaimed, line, input } = callOf(outcome, { from, to });
  const exits = kind !== 'expect' && effect?.after.windows.length === 0;
  const after = exits ? undefined : effect?.after;
  const action = await shownAction(
    desktop,
    {
      tool: registry.get(tool),
      args: exits ? { ...args, may_exit: true } : args,
      element,
      unaimed,
      at,
      drawn: from,
      to: end && { ...end, drawn: to },
      after,
      later,
      confirmed: effect?.isOwn === true && differ(effect.before, after),
    },
    progress,
  );
  const isCheck = kind === 'expect';
  const unnamed = isCheck && node === window.node && !from ? ONLY_THE_WINDOW : undefined;
  return {
    line,
    input,
    prints: outcome.kind === 'secret' ? outcome.prints : undefined,
    field: kind === 'text' ? node.ref : undefined,
    process: node.owner.processName,
    bounds: node.bounds,
    action: {
      ...action,
      ...(isCheck && {
        isCheck,
        args: { ...action.args, fallback_selectors: undefined, process: undefined },
      }),
      subject:
        kind === 'keys'
          ? ''
          : (input?.label ?? from?.caption ?? from?.name ?? (node === window.node ? '' : node.name)),
      keysAfterInput: outcome.kind === 'entry' ? `{${outcome.leave}}` : undefined,
      fixedName: COMMANDS.includes(node.role) ? node.name : undefined,
      warnings: [...new Set([warning ?? unnamed ?? [], action.warnings].flat())],
    },
  };
}
