import type { Owner, UiNode } from '@terminator-kit/accessibility';
import type { Desktop } from '../desktop.ts';
import { isFromPixels } from '../find/treeless.ts';
import type { AppView } from '../find/views.ts';
import { looksLikeTick, textOf } from './ticks.ts';

/** What has held still for this long is no clock. */
export const STILL_MS = 1250;
/** The same for what may be a slow one, such as the size of a growing file. */
export const SLOW_STILL_MS = 5500;
/** A change that comes this long after the last input is not its effect. */
const EFFECT_MS = 2500;
/** The doubt at which any change of an element is suspect, whatever it looks like. */
const RESTLESS = 3;
/** A slow ticker is taken to have stopped once this many of its ticks are overdue. */
const MISSED_TICKS = 3;
const REMEMBERED_APPLICATIONS = 16;

/** What is known of one element over the readings of its application. */
export interface Track {
  readonly parent: Track | undefined;
  place: string;
  look: string;
  text: string;
  changes: number;
  /** When it was first and last seen to look as it does. */
  since: number;
  seenAt: number;
  /** 0 once it has been seen to hold still, 1 while it is new or has changed unwatched, and more for each change that no input explains. */
  doubt: number;
  /** It has changed at a time, or in a way, that a slow clock would, and has not rested since. */
  slow: boolean;
  /** The input that its last change followed. */
  changedAfter: number;
  /** When it was last found to have stepped on while no action was watching, and how long after the time before. */
  strayTick?: { at: number; gapMs?: number };
}

/** Learns which elements of an application change by themselves, from the readings that actions make anyway. */
export class Restlessness {
  readonly #ofNode = new WeakMap<UiNode, Track>();
  #byRef = new Map<string, Track>();
  #readAt = -Infinity;
  #inputAt = -Infinity;

  noteInput(): void {
    this.#inputAt = performance.now();
  }

  trackOf(node: UiNode): Track | undefined {
    return this.#ofNode.get(node);
  }

  /** Takes in a reading whose values have been read. One made `ahead` of an action shows what no watch saw happen. */
  note(app: AppView, { ahead = false } = {}): void {
    if (app.readAt <= this.#readAt) return;
    this.#readAt = app.readAt;
    const present = new Set(app.nodes.map(({ ref }) => ref));
    // A page shows a new time by putting a new element in the old one's place.
    const vacated = new Map<string, Track>();
    for (const [ref, track] of this.#byRef) if (!present.has(ref)) vacated.set(track.place, track);
    const byRef = new Map<string, Track>();
    const visit = (node: UiNode, place: string, parent: Track | undefined): void => {
      const shown = node.children.filter((child) => child.visible && !isFromPixels(child));
      const look = lookOf(node, shown);
      const known = this.#byRef.get(node.ref) ?? vacated.get(place);
      const track = known ?? {
        ...{
          parent,
          place,
          look,
          text: textOf(node),
          changes: 0,
          doubt: 1,
          slow: false,
          changedAfter: -Infinity,
        },
        ...{ since: app.readAt, seenAt: app.readAt },
      };
      if (known) this.#update(known, node, look, app, ahead);
      track.place = place;
      byRef.set(node.ref, track);
      this.#ofNode.set(node, track);
      shown.forEach((child, at) => visit(child, `${place}/${at}`, track));
    };
    for (const root of app.roots) visit(root, root.ref, undefined);
    this.#byRef = byRef;
  }

  #update(track: Track, node: UiNode, look: string, { askedAt, readAt }: AppView, ahead: boolean): void {
    if (look === track.look) {
      // Time spent waiting for the answer is left out: a frozen clock holds still too.
      track.seenAt = askedAt;
      if (hasHeldStill(track)) track.doubt = track.doubt > 1 ? 1 : 0;
      if (hasHeldStill(track, true)) track.slow = false;
      return;
    }
    const text = textOf(node);
    const explained = track.changedAfter !== this.#inputAt && track.seenAt < this.#inputAt + EFFECT_MS;
    if (!explained) track.doubt = Math.min(RESTLESS, track.doubt + 1);
    else if (track.doubt < RESTLESS) track.doubt = ahead ? 1 : Math.min(track.doubt, 1);
    const unprompted = track.seenAt >= this.#inputAt + EFFECT_MS;
    const ticks = looksLikeTick(track.text, text);
    if (ticks ? ahead || !explained : unprompted && text !== track.text) track.slow = true;
    if (ticks && (!explained || (ahead && readAt >= this.#inputAt + EFFECT_MS)))
      track.strayTick = { at: readAt, gapMs: track.strayTick && readAt - track.strayTick.at };
    Object.assign(track, { look, text, since: readAt, seenAt: readAt, changedAfter: this.#inputAt });
    track.changes++;
  }
}

export function hasHeldStill({ since, seenAt }: Track, long = false): boolean {
  return seenAt - since >= (long ? SLOW_STILL_MS : STILL_MS);
}

/** It has stepped on by itself twice, too slowly for any wait to tell its next step from an action's. */
export function isSlowTicker({ strayTick, seenAt }: Track): boolean {
  const { at = 0, gapMs = 0 } = strayTick ?? {};
  return gapMs > SLOW_STILL_MS && seenAt < at + MISSED_TICKS * gapMs;
}

export function isRestless({ doubt }: Pick<Track, 'doubt'>): boolean {
  return doubt >= RESTLESS;
}

function lookOf({ name, value, enabled, toggled, selected }: UiNode, shown: readonly UiNode[]): string {
  return `${name}\0${value}\0${enabled}${toggled}${selected}${shown.length}`;
}

function noApplications(): Map<number, Restlessness> {
  return new Map();
}

export function restlessnessOf(desktop: Desktop, { pid }: Owner): Restlessness {
  const known = desktop.lifetime.use(noApplications);
  const restlessness = known.get(pid) ?? new Restlessness();
  known.delete(pid);
  known.set(pid, restlessness);
  for (const old of [...known.keys()].slice(0, -REMEMBERED_APPLICATIONS)) known.delete(old);
  return restlessness;
}
