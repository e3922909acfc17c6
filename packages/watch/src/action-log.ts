import { shorten } from '@terminator-kit/core';

const KEPT = 200;
const LONGEST_TEXT = 1500;

export interface Action {
  number: number;
  at: number;
  title: string;
  state: 'running' | 'done' | 'failed';
  detail: string;
}

/** The latest actions. They are given no arguments, only replies, from which secrets have been taken. */
export class ActionLog {
  readonly actions: Action[] = [];
  /** Grows with every change. */
  revision = 0;

  /** Gives the function that says how the action is going, or how it ended. */
  begin(title: string): (state: Action['state'], detail: string) => void {
    const number = (this.actions.at(-1)?.number ?? 0) + 1;
    const action: Action = { number, at: Date.now(), title, state: 'running', detail: '' };
    if (this.actions.push(action) > KEPT) this.actions.shift();
    this.revision++;
    return (state, detail) => {
      Object.assign(action, { state, detail: shorten(detail, LONGEST_TEXT) });
      this.revision++;
    };
  }
}
