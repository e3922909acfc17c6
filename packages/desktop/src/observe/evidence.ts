import type { UiNode } from '@terminator-kit/accessibility';
import type { Element } from '../find/views.ts';
import type { Change } from './diff.ts';
import { hasHeldStill, isRestless, type Restlessness, type Track } from './restlessness.ts';

/** `pending` is a change that may be a clock's, and counts only if it then holds still. */
type Weight = 'caused' | 'pending' | 'none';

const FILLER = /[\d.…|/\\\-\u2800-\u28ff]+/g;

/** Decides which changes an action can have caused. It is made just before the input is sent. */
export class Evidence {
  readonly #subject: Element;
  readonly #restlessness: Restlessness;
  readonly #before = new Map<Track, Pick<Track, 'doubt' | 'changes'>>();
  /** Whether each change was suspect when it was first seen. */
  readonly #suspect = new Map<Track, boolean>();

  constructor(subject: Element, restlessness: Restlessness) {
    this.#subject = subject;
    this.#restlessness = restlessness;
    for (const node of subject.app.nodes) {
      const track = restlessness.trackOf(node);
      if (track) this.#before.set(track, { doubt: track.doubt, changes: track.changes });
    }
  }

  /** `late` says that the toolkit has had time enough to show a direct effect. */
  weigh(changes: readonly Change[], late: boolean): Weight {
    // An element that was replaced in its place shows as one gone and one come.
    const gone = new Map(changes.flatMap(({ was, now }) => (was && !now ? [[this.#trackOf(was), was]] : [])));
    const come = new Set(changes.flatMap(({ was, now }) => (now && !was ? [this.#trackOf(now)] : [])));
    const weights = changes.map(({ was, now }) => {
      const track = this.#trackOf(now ?? was);
      if (track && !now && come.has(track)) return 'none';
      return this.#weighOne(track, was ?? gone.get(track), now, late);
    });
    return weights.includes('caused') ? 'caused' : weights.includes('pending') ? 'pending' : 'none';
  }

  #trackOf(node: UiNode | undefined): Track | undefined {
    return node && this.#restlessness.trackOf(node);
  }

  #weighOne(own: Track | undefined, was: UiNode | undefined, now: UiNode | undefined, late: boolean): Weight {
    if (was && now && this.#isBlur(was, now)) return 'none';
    // What comes or goes is judged by the container that it does so in.
    let track = now ? own : own?.parent;
    while (track && !this.#before.has(track)) track = track.parent;
    const before = track && this.#before.get(track);
    if (!track || !before) return 'caused';
    const [from, to] = was && now ? [textOf(was), textOf(now)] : ['', ''];
    if (showsTimeOfDay(from, to)) return 'none';
    const ticks = looksLikeTick(from, to) && !this.#echoes(to);
    if (!this.#suspect.has(track))
      this.#suspect.set(track, isRestless(before) || (before.doubt > 0 && (ticks || (late && from !== to))));
    if (!this.#suspect.get(track)) return 'caused';
    // A status may pass through a step or two before it rests.
    if (track.changes - before.changes > (ticks ? 1 : 2)) return 'none';
    return hasHeldStill(track) ? 'caused' : 'pending';
  }

  /** A field tidies its text when it loses the focus, whatever took that. Being emptied is no tidying. */
  #isBlur(was: UiNode, now: UiNode): boolean {
    const tidied = was.editable === true && was.value !== now.value && Boolean(now.value);
    return tidied && was.focused && !now.focused && was.ref !== this.#subject.node.ref;
  }

  /** A display that now ends with the name of the key that was pressed. */
  #echoes(text: string): boolean {
    const { name } = this.#subject.node;
    return name !== '' && text.endsWith(name) && !/\d:\d/.test(text);
  }
}

function textOf({ name, value = '' }: UiNode): string {
  return value.trim() === name ? name : `${name} ${value}`.trim();
}

/** The same words around a number that has stepped on, or around a row of dots that has grown. */
function looksLikeTick(from: string, to: string): boolean {
  // A clock may be blank until its first tick.
  if (from === '' && /\d:\d\d:\d\d/.test(to)) return true;
  if (from === to || from.replace(FILLER, '') !== to.replace(FILLER, '')) return false;
  const [before, after] = [from.replace(/\D/g, ''), to.replace(/\D/g, '')];
  if (before === after) return before === '';
  if (before === '' || after === '') return false;
  const worded = /\p{L}|[%:]/u.test(to);
  return (
    worded ||
    Math.abs(Number(after) - Number(before)) <= 3 ||
    (before.length === after.length && after.length > 2)
  );
}

/** A clock without seconds holds still for a minute, and is known by turning from the last minute to this one. */
function showsTimeOfDay(from: string, to: string): boolean {
  const [before, after] = [from, to].map((text) => Number(/\d:(\d\d)(?![\d:])/.exec(text)?.[1]));
  const minute = new Date().getMinutes();
  return after === minute && before === (minute + 59) % 60 && looksLikeTick(from, to);
}
