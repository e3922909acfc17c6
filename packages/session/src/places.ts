import { dataDirectory } from '@terminator-kit/core/locations';
import { hostname } from 'node:os';
import { join } from 'node:path';

export const DEFAULT_SESSION = 'default';

/** Lower case only, since two names must not share a folder where case is ignored. */
export function isSessionName(name: string): boolean {
  return /^[a-z\d][a-z\d_.-]{0,63}$/.test(name) && !name.endsWith('.');
}

/** Jobs that run side by side must not click in each other's windows. */
export function chosenSession(given: string | undefined, env = process.env): string {
  const ofJob = env.WORKFLOW_RUN_ID && `run-${env.WORKFLOW_RUN_ID.replace(/\W+/g, '-').slice(-60)}`;
  return (given ?? (env.TERMINATOR_SESSION || ofJob || DEFAULT_SESSION)).toLowerCase();
}

export function sessionsFolder(): string {
  // Linux machines often share a home, and cannot see each other's processes.
  return join(dataDirectory(), 'terminator', 'sessions', process.platform === 'linux' ? hostname() : 'local');
}

export interface Places {
  folder: string;
  record: string;
  /** The daemon holds this lock for as long as it lives. */
  running: string;
  /** A command holds this one while it starts the daemon. */
  starting: string;
}

export function placesOf(name: string): Places {
  const folder = join(sessionsFolder(), name);
  return {
    folder,
    record: join(folder, 'session.json'),
    running: join(folder, 'running'),
    starting: join(folder, 'starting'),
  };
}
