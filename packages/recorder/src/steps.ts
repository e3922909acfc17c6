import type { Rect } from '@terminator-kit/accessibility';
import type { Progress, ToolArguments, ToolRegistry } from '@terminator-kit/core';
import type { Desktop } from '@terminator-kit/desktop';
import { type Action, shownAction } from '@terminator-kit/recording';
import { type Call, callOf } from './calls.ts';
import { drawnPlace } from './drawn-places.ts';
import { differ } from './machine/controls.ts';
import type { Outcome } from './machine/outcomes.ts';
import type { Print } from './machine/prints.ts';

/** What goes by one of these names is the application's own, even if the same word was typed somewhere. */
const COMMANDS = ['Button', 'MenuItem', 'TabItem', 'CheckBox', 'RadioButton', 'Edit', 'ComboBox'];
const ONLY_THE_WINDOW = 'Nothing with a name was under the pointer, so it checks only the window.';

/** A step as it is saved, and as a person is told of it. */
export interface Step extends Pick<Call, 'line' | 'input'> {
  action: Action;
  prints?: Print[];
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
  registry: ToolRegistry,
  progress: Progress,
): Promise<Step> {
  const { kind, element, effect, later, warning } = outcome;
  const { node, window } = element;
  const at = 'at' in outcome ? outcome.at : undefined;
  const pointer = outcome.kind === 'expect' ? outcome.pointer : at;
  const end = outcome.kind === 'drag' ? { element: outcome.to, at: outcome.toPoint } : undefined;
  const from = pointer && (await drawnPlace(desktop, element, pointer, outcome.snapshots, progress));
  const to = end && (await drawnPlace(desktop, end.element, end.at, outcome.snapshots, progress));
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
      fixedName: COMMANDS.includes(node.role) ? node.name : undefined,
      warnings: [...new Set([warning ?? unnamed ?? [], action.warnings].flat())],
    },
  };
}
