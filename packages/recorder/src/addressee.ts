import {
  containsPoint,
  type HandInput,
  isShowing,
  type KeyStroke,
  type Modifier,
  type NativeWindow,
  type WindowPort,
} from '@terminator-kit/accessibility';

/** Input may reach us this many looks late. */
const REMEMBERED_LOOKS = 100;
/** An input's time comes from another clock, in whole milliseconds. */
const CLOCK_SLACK_MS = 3;

/**
 * Says which window took some input. By the time that input is seen it may have closed its window, or opened
 * another in front, so the windows as they were just before have a say.
 */
export class Addressee {
  readonly #port: WindowPort;
  readonly #hotkey: string;
  readonly #looks: { endedAt: number; windows: NativeWindow[] }[] = [];
  #click: { time: number; handle?: number } = { time: -Infinity };

  constructor(port: WindowPort, hotkey: string) {
    [this.#port, this.#hotkey] = [port, hotkey];
    this.look();
  }

  get windows(): readonly NativeWindow[] {
    return this.#looks.at(-1)?.windows ?? [];
  }

  /** To be called often, and after each taking of input. */
  look(): void {
    const windows = this.#port.list();
    if (this.#looks.push({ windows, endedAt: performance.now() }) > REMEMBERED_LOOKS) this.#looks.shift();
  }

  /** Whether an application had a menu or the like open just before a time. */
  hadPopup(pid: number, time: number): boolean {
    return (
      this.#looks[this.#lookBefore(time)]?.windows.some(
        (window) => window.popup && [pid, 0].includes(window.pid),
      ) ?? false
    );
  }

  #lookBefore(time: number): number {
    return Math.max(
      0,
      this.#looks.findLastIndex(({ endedAt }) => endedAt < time - CLOCK_SLACK_MS),
    );
  }

  of(input: HandInput, time: number): NativeWindow | undefined {
    const at = this.#lookBefore(time);
    const { windows: before = [], endedAt = 0 } = this.#looks[at] ?? {};
    const after = this.#looks[at + 1]?.windows ?? this.windows;
    const [wasActive, isActive] = [before, after].map((windows) => windows.find(({ active }) => active));
    if (input.kind === 'key' && !('key' in input.stroke && input.stroke.key === this.#hotkey)) {
      // A character moves no window, so if the focus has moved, it did so first.
      const types = 'character' in input.stroke && input.stroke.modifiers.length === 0;
      const followsClick = this.#click.time > endedAt && this.#click.handle === isActive?.handle;
      return types || followsClick ? isActive : (wasActive ?? isActive);
    }
    const under = (windows: readonly NativeWindow[]): NativeWindow | undefined =>
      windows.find((window) => isShowing(window) && containsPoint(window.frame, input.at));
    const [then, now] = [under(before), this.#port.at(input.at)];
    // The window system knows shapes, and which windows let clicks through. It is believed unless the stack has changed.
    const hasChanged = (): boolean =>
      [after, this.windows, this.#port.list()].some((list) => under(list)?.handle !== then?.handle);
    const window = then && (then.handle === now?.handle || hasChanged()) ? then : now;
    if (input.kind === 'button' && input.down) this.#click = { time, handle: window?.handle };
    // Some toolkits do not say whose a popup is.
    return window?.popup && window.pid === 0 ? { ...window, pid: wasActive?.pid ?? 0 } : window;
  }
}

/** Switching windows or workspaces, and calling up a launcher. `shortcuts` is what applications' own are pressed with. */
export function isForDesktop(stroke: KeyStroke, shortcuts: Modifier = 'Ctrl'): boolean {
  const { modifiers } = stroke;
  const key = 'key' in stroke ? stroke.key : stroke.character;
  if (modifiers.includes('Win')) return shortcuts !== 'Win' || ['Tab', ' ', '`'].includes(key);
  if (!modifiers.includes('Alt')) return key === 'PrintScreen';
  return (
    modifiers.includes('Ctrl') ? ['Tab', 't', 'Left', 'Right', 'Up', 'Down', 'Delete'] : ['Tab']
  ).includes(key);
}
