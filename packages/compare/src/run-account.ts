import type { Box, Shot } from '@terminator-kit/report/comparison';

export interface Control {
  role: string;
  name: string;
  value: string;
  /** Those that it is in, such as `disabled`. */
  states: string[];
  box?: Box;
}

/** The screen after one step. */
export interface Screen {
  /** Window by window, from the back, in document order. */
  controls: Control[];
  picture?: Shot;
  /** Why something may differ unseen: an application that was not read at all. */
  unread?: string;
  /** The same for a container that is too large to list. */
  readInPart?: string;
}

export interface SeenStep extends Screen {
  name: string;
  /** Its place in its file. */
  place: string;
  failed: boolean;
}

/** What one run of the sequence showed. Its text is masked. */
export interface RunAccount {
  steps: SeenStep[];
  failure?: string;
  /** The failure is its build's. */
  unbuilt?: boolean;
}

/** What the process of one run is sent. */
export interface RunOrder {
  sequence: string;
  inputs: Record<string, unknown>;
  secrets: string[];
  /** Left out, no pictures are taken. */
  pictureFolder?: string;
  accountFile: string;
  /** The user's own, from which nothing may run. */
  checkout: string;
  scratch: string;
}
