import type { KeyStroke, NativeWindow, UiNode } from '@terminator-kit/accessibility';
import { AutomationError, hasCode, type Progress, toAutomationError } from '@terminator-kit/core';
import { DEFAULT_PATIENCE_MS, type Desktop } from '../desktop.ts';
import { readApp } from '../find/reading.ts';
import { type Element, focusedIn, label, nativeWindowOf } from '../find/views.ts';
import { textLength } from '../observe/read-back.ts';
import { mayMoveFocus } from './arrival.ts';
import { withHands } from './hands.ts';
import { letInputLand, whileAnswering } from './pacing.ts';

/** Keys sent before checking that the application has kept up, and that they still go to the right place. */
const BURST = 10;
/** How long a field may take to show a key of a secret. */
const SECRET_KEY_MS = 2000;
const POLL_MS = 5;
/** A field that offers a list may say that the focus is on an item of it, and still takes the keys. */
const SUGGESTIONS = ['ListItem', 'MenuItem'];

/** What must keep the focus. Each gives way to the last once a key that may move the focus has been sent. */
export type Hold = 'element' | 'window' | 'application';

export interface Keying {
  strokes: readonly KeyStroke[];
  hold: Hold;
  /** They are a text for one field: its Enter and Tab may not move the focus, and it must grow with each burst. */
  fills?: boolean;
  /** They go one at a time. */
  secret?: boolean;
  /** The element had the focus, though the reading that it comes from may be too late to show that. */
  hadFocus?: boolean;
}

/** Sends keys in bursts, and stops as soon as they would no longer reach the element. */
export class Typist {
  readonly #desktop: Desktop;
  readonly #element: Element;
  readonly #patienceMs: number;
  /** The node that has the focus, if it is the element or lies in it. */
  readonly #holder: UiNode | undefined;
  #delivered = false;

  constructor(desktop: Desktop, element: Element, patienceMs = DEFAULT_PATIENCE_MS) {
    this.#desktop = desktop;
    this.#element = element;
    this.#patienceMs = patienceMs;
    const focused = focusedIn(element.node);
    this.#holder = focused === element.window.node ? undefined : focused;
  }

  /** An error says how many of the strokes had been sent. `gapMs` keeps two presses of one key apart. */
  async type(keying: Keying, gapMs: number, progress: Progress): Promise<void> {
    const { strokes, fills, secret } = keying;
    let { hold } = keying;
    let sent = 0;
    try {
      const bursts = splitIntoBursts(strokes, gapMs > 0, secret ? 1 : BURST, fills);
      let length = fills ? await this.length(progress) : undefined;
      for (const [at, burst] of bursts.entries()) {
        await this.#requireFocus(hold, progress, keying.hadFocus);
        this.#delivered = true;
        sent += burst.length;
        await this.#send(burst, progress);
        if (at === bursts.length - 1 && length === undefined) return;
        // The gap is counted from when the application took the keys, which on a busy machine is well after we sent them.
        await this.land(gapMs, progress);
        if (!fills && burst.some(mayMoveFocus)) hold = 'application';
        if (length !== undefined) length = await this.#awaitGrowth(length + burst.length, keying, progress);
      }
    } catch (error) {
      const { code, message, hint, callLog, data } = toAutomationError(error);
      const counts = { keys_sent: sent, keys_total: strokes.length, delivered: this.#delivered };
      const details = { hint, callLog, cause: error, data: { ...data, ...counts } };
      throw new AutomationError(code, `${message}; ${sent} of ${strokes.length} keys had been sent`, details);
    }
  }

  land(lagMs: number, progress: Progress): Promise<void> {
    return letInputLand(this.#desktop, this.#element.window, lagMs, progress, this.#patienceMs);
  }

  length(progress: Progress): Promise<number | undefined> {
    return textLength(this.#desktop, this.#element.node, progress);
  }

  /** Waits for the field's length to pass a test, and gives it as it is once `ms` have passed without a change. */
  async awaitLength(
    test: (length: number) => boolean,
    ms: number,
    progress: Progress,
  ): Promise<number | undefined> {
    let last: number | undefined;
    for (let until = 0, farthest = -1; ; await progress.sleep(POLL_MS)) {
      const askedAt = performance.now();
      last = await this.length(progress);
      if (last === undefined || test(last)) return last;
      if (last > farthest) [farthest, until] = [last, performance.now() + ms];
      else if (askedAt >= until) return last;
    }
  }

  #send(burst: readonly KeyStroke[], progress: Progress): Promise<void> {
    return whileAnswering(this.#element.app.owner, this.#patienceMs, progress, (limited) =>
      withHands(this.#desktop, (hands) => hands.sendKeys(burst, limited)),
    );
  }

  /**
   * A window takes keys long before its page does, and a dialog takes them before it has the focus. So only the
   * field can say that they have arrived. Gives nothing for a field that drops or reshapes them.
   */
  async #awaitGrowth(wanted: number, { secret }: Keying, progress: Progress): Promise<number | undefined> {
    const { node, app } = this.#element;
    const strict = secret && node.password;
    const ms = strict ? SECRET_KEY_MS : this.#desktop.driver.tree.pacing(app.owner.pid).treeLagMs;
    const length = await this.awaitLength((now) => now >= wanted, ms, progress);
    if (length === undefined || length >= wanted) return length;
    await this.#requireFocus('element', progress);
    if (!strict) return undefined;
    throw new AutomationError('NoEffect', `${label(node)} did not take the last key`, {
      data: { effect: 'none' },
    });
  }

  async #requireFocus(hold: Hold, progress: Progress, hadFocus = false): Promise<void> {
    const { node, window } = this.#element;
    const holder = hold === 'element' ? (this.#holder ?? (hadFocus ? node : undefined)) : undefined;
    const taker = holder && (await this.#takerFrom(holder, progress));
    const active = this.#desktop.driver.windows.list().find((other) => other.active);
    const left = !staysIn(nativeWindowOf(window), active, hold);
    if (!left && !taker) return;
    const to = left ? active && `"${active.title}"` : taker;
    throw new AutomationError('ElementObscured', `${label(node)} lost the focus${to ? ` to ${to}` : ''}`, {
      hint: 'The last keys may have gone to what took the focus, and no more were sent. Deal with that, and check what the element holds.',
    });
  }

  /** Names what has the focus in the place of `holder`, if anything has. */
  async #takerFrom(holder: UiNode, progress: Progress): Promise<string | undefined> {
    const desktop = this.#desktop;
    const { owner, narrowedTo } = this.#element.app;
    const states = await desktop
      .attend(owner, this.#patienceMs, progress, async (attended) =>
        desktop.driver.tree.statesOf?.(holder, attended),
      )
      .catch((error: unknown) => {
        if (!hasCode(error, 'ElementDetached')) throw error;
        return { focused: false };
      });
    if (!states || states.focused) return undefined;
    const app = await readApp(desktop, owner, this.#patienceMs, progress, narrowedTo);
    const same = app.byRef(holder.ref);
    if (same && focusedIn(same)) return undefined;
    const taker = app.nodes.findLast(({ focused, role }) => focused && role !== 'Window');
    if (taker && same?.editable && SUGGESTIONS.includes(taker.role)) return undefined;
    return taker ? label(taker) : 'something else';
  }
}

function staysIn(own: NativeWindow, active: NativeWindow | undefined, hold: Hold): boolean {
  if (own.popup) return active === undefined || active.pid === own.pid || own.pid === 0;
  if (active?.handle === own.handle) return true;
  return active?.pid === own.pid && (hold === 'application' || active.popup);
}

/** With `splitRepeats`, no burst holds one key twice; with `splitMoves`, none goes on after an Enter or a Tab. */
export function splitIntoBursts(
  strokes: readonly KeyStroke[],
  splitRepeats: boolean,
  size = BURST,
  splitMoves = false,
): KeyStroke[][] {
  const bursts: KeyStroke[][] = [];
  const keys = new Set<string>();
  let open = false;
  for (const stroke of strokes) {
    const key = 'key' in stroke ? stroke.key : stroke.character;
    const burst = bursts.at(-1);
    if (burst && open && burst.length < size && !(splitRepeats && keys.has(key))) burst.push(stroke);
    else {
      bursts.push([stroke]);
      keys.clear();
    }
    keys.add(key);
    open = !(splitMoves && mayMoveFocus(stroke));
  }
  return bursts;
}
