import type { Progress, Scope, ToolArguments } from '@terminator-kit/core';

const MOST_ACTIONS = 1000;
const MOST_CHARS = 8_000_000;

export const CHECK_ARGUMENTS = ['verify_element_exists', 'verify_element_not_exists'] as const;

/** A selector that shows an action has had its effect. */
export interface Check {
  argument: (typeof CHECK_ARGUMENTS)[number];
  selector: string;
  /** How long the caller was ready to wait for it. */
  timeoutMs?: number;
}

/** One successful action, in the form in which it can be done again. */
export interface Action {
  tool: string;
  /** A secret stands in them as `<secret NAME>`. */
  args: ToolArguments;
  /** For each argument that is an input as a whole, its variable's name. */
  inputs?: Record<string, string>;
  /** The keys at the end of such an argument, which are no part of the variable. */
  keysAfterInput?: string;
  /** Its element's name, where that is the application's own word even if the same was entered somewhere. */
  fixedName?: string;
  /** Its selector says what must show. */
  isCheck?: boolean;
  /** What it acted on, in a word or two. */
  subject: string;
  confirmed: boolean;
  /** What the caller checked, or waited for next. */
  askedChecks: Check[];
  /** What came or went on screen, the most telling first. */
  seenChecks: Check[];
  /** Selectors for the dialogs that were open before or after it. With these, any other fails the step. */
  dialogs?: string[];
  /** What may keep a replay from doing the same. */
  warnings: string[];
}

/** The latest actions of one connection, numbered from 1. */
export class Recording {
  /** The number of the first action that is still kept. */
  first = 1;
  readonly actions: Action[] = [];
  readonly #sizes: number[] = [];
  #chars = 0;
  /** The name for each text that went to a password field, so that it is known wherever else it was used. */
  readonly passwords = new Map<string, string>();

  /** Notes what the latest action has led to since it was answered. */
  catchUp?(progress: Progress): Promise<void>;

  namePassword(text: string, wanted: string): string {
    const name = this.passwords.get(text) ?? unusedName(wanted, new Set(this.passwords.values()));
    this.passwords.set(text, name);
    return name;
  }

  add(action: Action): void {
    const size = JSON.stringify(action).length;
    this.actions.push(action);
    this.#sizes.push(size);
    this.#chars += size;
    while (this.actions.length > MOST_ACTIONS || this.#chars > MOST_CHARS) {
      this.actions.shift();
      this.#chars -= this.#sizes.shift() ?? 0;
      this.first++;
    }
  }
}

export function unusedName(wanted: string, taken: ReadonlySet<string>): string {
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted}_${count}`;
  return name;
}

function createRecording(): Recording {
  return new Recording();
}

export function recordingOf(connection: Scope): Recording {
  return connection.use(createRecording);
}
