import type { Driver, InputPort } from '@terminator-kit/accessibility';
import type { Desktop } from '../desktop.ts';
import { RecentPresses } from './presses.ts';

/** The keyboard and pointer of one desktop, and what is remembered of their use. */
interface InputState {
  readonly port: InputPort;
  readonly presses: RecentPresses;
  /** Until this moment, a page may give the places that its elements had before our last input. */
  layoutStaleUntil: number;
  /** The dialog that has last been given time to take clicks. */
  agedDialog?: string;
  /** The application whose caret the caller has placed with keys, and has done nothing to since but type. */
  caretPlacedIn?: number;
  /** These settle once all the calls, and all the actions, that have asked for the input so far are done with it. */
  turns: Promise<unknown>;
  actions: Promise<unknown>;
  /** A call of this process holds the display's lock. */
  inTurn: boolean;
}

const byDesktop = new WeakMap<Desktop, InputState>();

/** The one way to the driver's input port, which `Desktop` hides. Nothing outside this folder may import it. */
export function inputOf(desktop: Desktop): InputState {
  let state = byDesktop.get(desktop);
  if (!state) {
    const port = (desktop.driver as Driver).input;
    state = {
      port,
      presses: new RecentPresses(),
      layoutStaleUntil: 0,
      turns: Promise.resolve(),
      actions: Promise.resolve(),
      inTurn: false,
    };
    byDesktop.set(desktop, state);
  }
  return state;
}
