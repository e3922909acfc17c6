import type { UiNode } from '@terminator-kit/accessibility';
import type { AppView, Element } from '../find/views.ts';
import type { Change } from './diff.ts';
import { Blur } from './blur.ts';
import { hasHeldStill, isRestless, isSlowTicker, type Restlessness, type Track } from './restlessness.ts';
import { looksLikeTick, showsTimeOfDay, textOf } from './ticks.ts';

/** `pending` is a change that may be a clock's, and counts only if it then holds still. */
type Weight = 'caused' | 'pending' | 'none';

type Suspicion = 'nothing' | 'clock' | 'slow clock';

/** Decides which changes an action can have caused. It is made just before the input is sent. */
export class Evidence {
  readonly #subject: Element;
  readonly #restlessness: Restlessness;
  readonly #before = new Map<Track, Pick<Track, 'doubt' | 'changes' | 'slow'> & { rested: boolean }>();
  /** What each change might have been when it was first seen. */
  readonly #suspicions = new Map<Track, Suspicion>();

  constructor(subject: Element, restlessness: Restlessness) {
    this.#subject = subject;
    this.#restlessness = restlessness;
    for (const node of subject.app.nodes) {
      const track = restlessness.trackOf(node);
      if (!track) continue;
      const { doubt, changes, slow } = track;
      this.#before.set(track, { doubt, changes, slow, rested: hasHeldStill(track, true) });
    }
  }

  /** `late` says that the toolkit has had time enough to show a direct effect. */
  weigh(changes: readonly Change[], app: AppView, late: boolean): Weight {
    const blur = new Blur(this.#subject, app);
    // An element that was replaced in its place shows as one gone and one come.
    const gone = new Map(changes.flatMap(({ was, now }) => (was && !now ? [[this.#trackOf(was), was]] : [])));
    const come = new Set(changes.flatMap(({ was, now }) => (now && !was ? [this.#trackOf(now)] : [])));
    const weights = changes.map(({ was, now }) => {
      if (blur.explains({ was, now })) return 'none';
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
    // What comes or goes is judged by the container that it does so in.
    let track = now ? own : own?.parent;
    while (track && !this.#before.has(track)) track = track.parent;
    const before = track && this.#before.get(track);
    if (!track || !before) return 'caused';
    const [from, to] = was && now ? [textOf(was), textOf(now)] : ['', ''];
    if (showsTimeOfDay(from, to)) return 'none';
    const ticks = looksLikeTick(from, to) && !this.#echoes(to);
    if (ticks && isSlowTicker(track)) return 'none';
    let suspicion = this.#suspicions.get(track);
    if (!suspicion) {
      const slowly = ticks ? before.slow || (late && !before.rested) : before.slow && late;
      const quickly = isRestless(before) || (before.doubt > 0 && (ticks || (late && from !== to)));
      suspicion = slowly ? 'slow clock' : quickly ? 'clock' : 'nothing';
      this.#suspicions.set(track, suspicion);
    }
    if (suspicion === 'nothing') return 'caused';
    // A status may pass through a step or two before it rests.
    if (track.changes - before.changes > (ticks ? 1 : 2)) return 'none';
    return hasHeldStill(track, suspicion === 'slow clock') ? 'caused' : 'pending';
  }

  /** A display that now ends with the name of the key that was pressed. */
  #echoes(text: string): boolean {
    const { name } = this.#subject.node;
    return name !== '' && text.endsWith(name) && !/\d:\d/.test(text);
  }
}
