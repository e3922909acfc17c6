import type { RunState } from './run-state.ts';

/** How many requests a client has with the server at once. */
export const AT_ONCE = { concurrency: 16 };

/** For `FleetClient.ending`: tells once that the server is down, and again only after it has been back. */
export function watchOutages(onOutage: (error: Error) => void): (seen: RunState | Error) => void {
  let down = false;
  return (seen) => {
    if (seen instanceof Error && !down) onOutage(seen);
    down = seen instanceof Error;
  };
}
