import type { Point } from '@terminator-kit/accessibility';
import type { Progress, Tool, ToolArguments } from '@terminator-kit/core';
import { type AppView, type Desktop, diffTrees, type Element } from '@terminator-kit/desktop';
import { aimAt, dragAim } from './aims.ts';
import { dialogsOf } from './dialogs.ts';
import { type Place, placeOf, placeWithin } from './places.ts';
import type { Action } from './recording.ts';
import { selectorsOf, Sightings } from './sightings.ts';
import { toAction } from './to-action.ts';

/** What a person was seen to do, in readings that may be long past. */
export interface Shown {
  tool: Tool;
  /** Less those that name the target. */
  args: ToolArguments;
  element: Element;
  /** The call names only the element's window. */
  unaimed?: boolean;
  /** Where the button went down, and for a drag where it came up. */
  at?: Point;
  to?: { element: Element; at: Point; drawn?: Place };
  /** The text or the cell where the button went down, if the reading holds neither. */
  drawn?: Place;
  /** The application once the action, and nothing later, has had its effect. */
  after?: AppView;
  /** The application at some time after that. */
  later?: AppView;
  confirmed: boolean;
}

/** The action that a call of the tool would have been recorded as. */
export async function shownAction(desktop: Desktop, shown: Shown, progress: Progress): Promise<Action> {
  const { tool, args, element, at, to, after, later } = shown;
  const seen = new Sightings({ desktop: async () => desktop });
  await seen.found({ ...element, selector: '', matchCount: 1, warnings: [] }, progress);
  if (after) {
    const changes = diffTrees(element.app.nodes, after.nodes).lines;
    const rest = { openedWindows: [], closedWindows: [], warnings: [] };
    await seen.acted({ effect: 'confirmed', changes, app: after, ...rest }, progress);
  }
  const place =
    shown.drawn ??
    (at ? await placeWithin(desktop, element, at, progress) : await placeOf(desktop, element, progress));
  const aim = to
    ? dragAim(place, to.drawn ?? (await placeWithin(desktop, to.element, to.at, progress)), to.at)
    : aimAt(place, { click_position: place.position });
  const reply = { effect: shown.confirmed ? 'confirmed' : 'unconfirmed' };
  const action = toAction(tool, args, reply, shown.unaimed ? undefined : aim, seen);
  // Without a later reading it is not known which dialogs the action opens.
  const met = later && [...seen.before, ...seen.after, ...(await dialogsOf(desktop, later, progress))];
  return { ...action, dialogs: action.dialogs && met && selectorsOf(met) };
}
