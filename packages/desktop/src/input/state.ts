import type { Driver, InputPort } from '@terminator-kit/accessibility';
import type { Desktop } from '../desktop.ts';
import { RecentPresses } from './presses.ts';

/** The keyboard and pointer of one desktop, and what is remembered of their use. */
interface InputState {
  readonly port: InputPort;
  readonly presses: RecentPresses;
  /** Until this moment, a page may give the places that its elements had before our last input. */
  layoutStaleUntil: number;
  /** Settles once all who have asked for the input so far are done with it. */
  turn: Promise<unknown>;
}

const byDesktop = new WeakMap<Desktop, InputState>();

/** The one way to the driver's input port, which `Desktop` hides. Nothing outside this folder may import it. */
export function inputOf(desktop: Desktop): InputState {
  let state = byDesktop.get(desktop);
  if (!state) {
    const port = (desktop.driver as Driver).input;
    state = { port, presses: new RecentPresses(), layoutStaleUntil: 0, turn: Promise.resolve() };
    byDesktop.set(desktop, state);
  }
  return state;
}
