/** Longer than any toolkit's repeat gap. */
const REMEMBERED_MS = 2000;

interface Press {
  pid: number;
  /** The element that was pressed, or undefined for keys. */
  ref?: string;
  finishedAt: number;
}

/** The latest is not enough: a control may still be busy with its press after others have been pressed. */
export class RecentPresses {
  #presses: Press[] = [];

  /** Without a `ref`, keys were sent. */
  note(pid: number, ref?: string): void {
    const now = performance.now();
    this.#presses = this.#presses.filter(({ finishedAt }) => now - finishedAt < REMEMBERED_MS);
    this.#presses.push({ pid, ref, finishedAt: now });
  }

  get latest(): Press | undefined {
    return this.#presses.at(-1);
  }

  /** When the same control may last have been pressed. Keys may work any control of their application. */
  lastAt(pid: number, ref?: string): number {
    const same = (press: Press): boolean =>
      press.pid === pid && (ref === undefined || press.ref === undefined || press.ref === ref);
    return this.#presses.findLast(same)?.finishedAt ?? -Infinity;
  }
}
