import { createHash } from 'node:crypto';
import type { Value } from './form.ts';

/** One call, and what the form must have received for it to count as done. */
export interface Action {
  tool: string;
  target: string;
  args: Record<string, unknown>;
  /** The value that the target must end with, given the one that it had. Absent for a button. */
  value?: (old: Value) => Value;
  /** The characters that may be sent as keys. */
  text?: string;
  submits?: boolean;
  /** The form does nothing, or something else, with it: it must not be confirmed. */
  futile?: boolean;
}

/** When a disturbance starts: so long into the call, or once the form has received so many inputs. */
export type Cue = { afterMs: number } | { afterInputs: number };

export type Disturbance =
  | { kind: 'dialog'; modal: boolean; cue: Cue }
  | { kind: 'intruder' | 'focus' | 'disable'; cue: Cue }
  | { kind: 'clock' | 'move' | 'slow'; ms: number }
  /** With no `ms` it lasts until the reply. */
  | { kind: 'freeze'; ms?: number; cue: Cue }
  | { kind: 'crash'; afterInputs: number }
  | { kind: 'held'; key: string }
  | { kind: 'rival'; action: Action };

export interface Step {
  action: Action;
  disturbance?: Disturbance;
}

const DISTURBED_PERCENT = 40;
const LETTERS = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJ0123456789-_.@#!'];
const ROLES: Record<string, string> = {
  Count: 'Button',
  Inert: 'Button',
  Ask: 'Button',
  Express: 'CheckBox',
  Volume: 'Slider',
};

/** Draws that depend on the key alone, so that any step can be repeated without those before it. */
class Dice {
  readonly #key: string;
  #drawn = 0;

  constructor(key: string) {
    this.#key = key;
  }

  between(least: number, most: number): number {
    const bits = createHash('sha256').update(`${this.#key}/${this.#drawn++}`).digest().readUInt32LE();
    return least + (bits % (most - least + 1));
  }

  chance(percent: number): boolean {
    return this.between(1, 100) <= percent;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)];
  }

  weighted<T>(choices: [weight: number, make: () => T][]): T {
    return this.pick(choices.flatMap(([weight, make]) => Array<() => T>(weight).fill(make)))();
  }

  text(least: number, most: number, letters = LETTERS): string {
    return Array.from({ length: this.between(least, most) }, () => this.pick(letters)).join('');
  }
}

export function planStep(key: string): Step {
  const dice = new Dice(key);
  const action = planAction(dice);
  return { action, disturbance: dice.chance(DISTURBED_PERCENT) ? planDisturbance(dice, action) : undefined };
}

function aimed(tool: string, target: string, args = {}, more: Partial<Action> = {}): Action {
  const role = ROLES[target] ? `role:${ROLES[target]} && ` : '';
  // Some toolkits name a drop-down after its choice.
  const selector = target === 'Colour' ? 'role:ComboBox' : `${role}name:"${target}"`;
  return { tool, target, args: { selector, ...args }, ...more };
}

function typing(
  target: string,
  text: string,
  { clear = true, submits = false, futile = false } = {},
): Action {
  const args = { text_to_type: submits ? `${text}{Enter}` : text, clear_before_typing: clear };
  return aimed('type_into_element', target, args, {
    value: (old) => (clear ? text : `${old}${text}`),
    text,
    submits,
    futile,
  });
}

function planAction(dice: Dice): Action {
  const manner = () => ({ clear: dice.chance(70), submits: dice.chance(30) });
  const setting = (tool: string, target: string, argument: string, value: Value, sent: unknown = value) =>
    aimed(tool, target, { [argument]: sent }, { value: () => value, text: `${value}` });
  const number = (target: string, value: number) => setting('set_value', target, 'value', value, `${value}`);
  const pressing = () => dice.pick(['click_element', 'invoke_element']);
  const keys = (text: string) =>
    dice.chance(50)
      ? aimed('press_key', 'Name', { key: `{End}${text}` }, { value: (old) => `${old}${text}`, text })
      : aimed('press_key', 'Name', { key: `{Ctrl}a{Delete}${text}` }, { value: () => text, text });
  return dice.weighted([
    [14, () => aimed('click_element', 'Count')],
    [8, () => aimed('invoke_element', 'Count')],
    [7, () => aimed(pressing(), 'Inert', {}, { futile: true })],
    [3, () => aimed(pressing(), 'Ask')],
    [16, () => typing('Name', dice.text(3, 40), manner())],
    [3, () => typing('Name', dice.text(3, 12, [...'abcéñßЖ日']), manner())],
    [10, () => typing('Password', dice.text(10, 20), manner())],
    [3, () => typing('Code', dice.text(6, 9), { submits: true, futile: true })],
    [6, () => setting('set_value', 'Name', 'value', dice.text(3, 30))],
    [8, () => number(dice.pick(['Quantity', 'Volume']), dice.between(0, 100))],
    [8, () => setting('set_selected', 'Express', 'state', dice.chance(50))],
    [
      6,
      () => setting('select_option', 'Colour', 'option_name', dice.pick(['Red', 'Green', 'Blue', 'Amber'])),
    ],
    [8, () => keys(dice.text(2, 8, LETTERS.slice(0, 26)))],
  ]);
}

function planDisturbance(dice: Dice, action: Action): Disturbance {
  const typed = ['type_into_element', 'press_key'].includes(action.tool);
  const inputs = () => (typed ? dice.between(1, action.text!.length) : 1);
  const cue = (): Cue =>
    typed && dice.chance(70) ? { afterInputs: inputs() } : { afterMs: dice.between(0, 150) };
  const clock = (): Disturbance => ({ kind: 'clock', ms: dice.pick([50, 200, 500, 1000]) });
  // What a form does by itself, once, just after a press cannot be told from that press's effect.
  const dead = action.target === 'Inert';
  return dice.weighted<Disturbance>([
    [dead ? 0 : 14, () => ({ kind: 'dialog', modal: dice.chance(60), cue: cue() })],
    [10, () => ({ kind: 'intruder', cue: cue() })],
    [dead ? 0 : 8, () => ({ kind: 'focus', cue: cue() })],
    [dead ? 0 : 8, () => ({ kind: 'disable', cue: cue() })],
    [dead ? 60 : 10, clock],
    [action.target === 'Count' ? 30 : 0, () => ({ kind: 'move', ms: dice.between(200, 900) })],
    [
      10,
      () => ({
        kind: 'slow',
        ms: action.tool === 'set_value' || typed ? dice.between(5, 40) : dice.between(100, 600),
      }),
    ],
    [6, () => ({ kind: 'freeze', ms: dice.between(200, 1200), cue: cue() })],
    [3, () => ({ kind: 'freeze', cue: cue() })],
    [4, () => ({ kind: 'crash', afterInputs: inputs() })],
    [12, () => ({ kind: 'held', key: dice.pick(['Shift_L', 'Control_L', 'Alt_L', 'Caps_Lock']) })],
    // Its typing would be shut out by the dialog that Ask opens.
    [action.target === 'Ask' ? 0 : 10, () => ({ kind: 'rival', action: typing('City', dice.text(20, 50)) })],
  ]);
}
