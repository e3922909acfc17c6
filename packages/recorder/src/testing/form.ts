import { centerOf, type KeyStroke, type NativeWindow, type UiNode } from '@terminator-kit/accessibility';
import { AppView } from '@terminator-kit/desktop';
import { Machine, type Rules } from '../machine/machine.ts';
import type { Outcome } from '../machine/outcomes.ts';
import { stepsOf } from '../machine/script.ts';

export const FIELDS = ['Name', 'Password', 'City', 'Search'];
export const CONTROLS = [...FIELDS, 'Gift', 'Send'];
const LAG_MS = 50;
const owner = { pid: 7, processName: 'form', applicationName: 'form' };
const frame = { x: 100, y: 100, width: 300, height: 400 };
const native = { handle: 1, pid: 7, bounds: frame, frame, popup: false } as NativeWindow;

export const boundsOf = (name: string) => ({
  x: 110,
  y: 110 + 40 * CONTROLS.indexOf(name),
  width: 200,
  height: 30,
});

export function node(role: UiNode['role'], name: string, more: Partial<UiNode> = {}): UiNode {
  const states = { enabled: true, visible: true, focusable: true, focused: false };
  return {
    ref: name,
    owner,
    role,
    nativeRole: role,
    name,
    description: '',
    ...states,
    childCount: 0,
    children: [],
    ...more,
  };
}

/** A form whose button sends it, and whose search field empties itself on Enter. */
export class Form {
  values: Record<string, string> = Object.fromEntries(FIELDS.map((name) => [name, '']));
  gift = false;
  focus = 'Name';
  selected = false;
  /** What it has been made to do. */
  log: unknown[] = [];

  click(name: string) {
    [this.focus, this.selected] = [name, false];
    if (name === 'Gift') this.gift = !this.gift;
    if (name === 'Send') this.log.push(this.state());
  }

  key(stroke: KeyStroke) {
    const [name, key] = [this.focus, stroke.key ?? stroke.character];
    if (key === 'Tab')
      [this.focus, this.selected] = [CONTROLS[(CONTROLS.indexOf(name) + 1) % CONTROLS.length]!, true];
    else if (key === 'Enter' && name === 'Send') this.click(name);
    else if (key === 'Enter' && name === 'Search') {
      this.log.push(this.values.Search);
      this.values.Search = '';
    } else if (key === 'Enter' || !FIELDS.includes(name)) return;
    else if (stroke.modifiers.length > 0) this.selected = true;
    else {
      const kept = this.selected ? '' : this.values[name]!;
      [this.values[name], this.selected] = [key === 'Backspace' ? kept.slice(0, -1) : kept + key, false];
    }
  }

  state() {
    return { ...this.values, Password: undefined, gift: this.gift };
  }

  nodes(): UiNode[] {
    return CONTROLS.map((name) => {
      const place = { bounds: boundsOf(name), focused: name === this.focus };
      if (name === 'Password')
        return node('Edit', 'Code word', { ...place, ref: name, editable: true, password: true });
      if (FIELDS.includes(name))
        return node('Edit', name, { ...place, editable: true, value: this.values[name] });
      return name === 'Gift'
        ? node('CheckBox', name, { ...place, toggled: this.gift })
        : node('Button', name, place);
    }).concat(node('Text', `Done ${this.log.length}`, { ref: 'status', focusable: false }));
  }

  /** Does what a replay would. */
  replay(outcome: Outcome) {
    const { ref } = outcome.element.node;
    if (CONTROLS.includes(ref)) [this.focus, this.selected] = [ref, false];
    if (outcome.kind === 'text') this.values[ref] = outcome.value;
    else if (outcome.kind === 'state') this.gift = outcome.on;
    else if (outcome.kind === 'click') this.click(ref);
    else if (outcome.kind === 'keys') outcome.strokes.forEach((stroke) => this.key(stroke));
  }
}

/** A machine, with a clock that each happening moves on. `nodes` gives what the window holds now. */
export function rig(nodes: () => UiNode[], rules: Partial<Rules<Outcome>> = {}) {
  const machine = new Machine<Outcome>({ make: (outcome) => outcome, hotkey: 'F8', ...rules });
  let time = 0;
  const touch = (input, window = native) =>
    machine.feed({ kind: 'touch', input, time: (time += 10), pid: 7, window });
  const read = () => {
    const window = node('Window', 'Form', { bounds: frame, focusable: false, children: nodes() });
    const app = new AppView(owner, [{ node: window, native }]);
    machine.feed({ kind: 'reading', reading: { app, from: (time += 5), to: (time += 5), lagMs: LAG_MS } });
  };
  return {
    machine,
    read,
    /** Lets more time pass than any double click or lag takes, and reads. */
    pause() {
      time += 600;
      read();
    },
    click(bounds, button = 'left', window = native) {
      const at = centerOf(bounds);
      touch({ kind: 'button', button, down: true, modifiers: [], at }, window);
      machine.feed({ kind: 'release', button, at, time: (time += 10), window });
    },
    key: (stroke: KeyStroke, at = { x: 0, y: 0 }) => touch({ kind: 'key', stroke, at }),
    outcomes: () => stepsOf(machine.draft()),
  };
}
