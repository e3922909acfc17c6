import type { DesktopReply, DesktopRequest } from './desktop-link.ts';

// Scripts own stdin, stdout and stderr, so a host talks on two further descriptors, in lines of JSON.
/** Everything that a host sends, and the replies that it blocks on. */
export const BLOCKING_FD = 3;
/** Jobs, and the replies to calls that gave the script a promise. */
export const EVENT_FD = 4;

/** A call on this handle carries what a script gave to `emit`, and never reaches the desktop. */
export const EVENTS_HANDLE = 'events';

export const MAX_SCRIPT_MEMORY_MB = 1024;
/** How long work that a script did not await may go on, once the script has returned a value. */
export const LOOSE_END_GRACE_MS = 1000;
export const MAX_SANDBOX_MEMORY_MB = 256;

const { stringify } = JSON;

/** Node's readline also ends a line at the two Unicode separators, which JSON leaves as they are. */
export function toLine(message: object): string {
  return `${stringify(message).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')}\n`;
}

export interface ScriptJob {
  code: string;
  /** For Python: the text and the value that each mark in the code stands for. */
  values?: [text: string, value: unknown][];
  /** What stack traces call the script. */
  filename: string;
  directory: string;
  /** Where `require` starts looking. */
  moduleDirectory: string;
  env: Record<string, unknown>;
  variables: Record<string, unknown>;
  /** The keys of `env` and `variables` that the script can read by bare name. */
  names: string[];
  /** Further globals, such as a parser's `tree`. */
  globals: Record<string, unknown>;
  processEnv: NodeJS.ProcessEnv;
  sdkEntry?: string;
  /** Written to stdout and stderr when the job is over, so that no late output is missed. */
  endMark: string;
}

/** What every job has, whichever host it is for. */
export type HostJob = Pick<ScriptJob, 'filename' | 'processEnv' | 'endMark'>;

export interface ScriptError {
  message: string;
  stack?: string;
}

export interface JobEnd {
  type: 'end';
  value?: unknown;
  /** What the script passed to `setEnv`. */
  updates?: Record<string, unknown>;
  error?: ScriptError;
  /** Work that the script did not await was still under way. */
  cutShort?: boolean;
  /** The script left nothing running, so the host can take another job. */
  reusable?: boolean;
  /** It started other programs, which may still be running. */
  startedPrograms?: boolean;
}

/** The id of a call that wants no reply. */
export const UNANSWERED = 0;

/** A call without an id blocks the host until it is answered. */
export type HostMessage = JobEnd | { type: 'call'; id?: number; request: DesktopRequest };

export type HostEvent = { type: 'job'; job: HostJob } | { type: 'reply'; id: number; reply: DesktopReply };
