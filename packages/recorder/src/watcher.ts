import type { Owner, UiNode } from '@terminator-kit/accessibility';
import { hasCode, type Progress } from '@terminator-kit/core';
import {
  AppView,
  DEFAULT_PATIENCE_MS,
  describe,
  type Desktop,
  isBlank,
  readApp,
  type Snapshot,
  snapshotOf,
} from '@terminator-kit/desktop';
import type { Reading } from './machine/gestures.ts';
import { isOnTheWay } from './subjects.ts';

/** For how long after some input an application is read without rest. */
const BUSY_MS = 1500;
const BUSY_PAUSE_MS = 25;
const DRAIN_MS = 1000;

/** Reads one application again and again, so that there is always a reading from before the next press. */
export class Watcher {
  latest: AppView | undefined;
  readonly #desktop: Desktop;
  readonly #pid: number;
  #owner: Owner | undefined;
  #touched = { at: -Infinity, handle: 0, drained: true };
  #identities = new Map<string, Pick<UiNode, 'automationId' | 'className'>>();

  constructor(desktop: Desktop, pid: number) {
    [this.#desktop, this.#pid] = [desktop, pid];
  }

  noteInput(handle: number): void {
    this.#touched = { at: performance.now(), handle, drained: false };
  }

  /** Undefined if the application is busy, or changed under the reading. One that has exited has no windows. */
  async read(progress: Progress): Promise<Reading | undefined> {
    const desktop = this.#desktop;
    const { tree } = desktop.driver;
    const from = performance.now();
    const done = (app: AppView, snapshots?: Snapshot[]): Reading => ({
      app,
      snapshots,
      from,
      to: performance.now(),
      lagMs: tree.pacing(this.#pid).treeLagMs,
    });
    try {
      await this.#drain(progress);
      // A new application shows its window before it joins the accessibility bus.
      if (!this.#owner || this.#owner.treeless) {
        const joined = (await tree.applications(progress)).find(({ pid }) => pid === this.#pid);
        this.#owner = joined ?? this.#owner ?? { ...desktop.driver.ownerOf(this.#pid), treeless: true };
      }
      const app = await readApp(desktop, this.#owner, DEFAULT_PATIENCE_MS, progress);
      const shown = app.nodes.filter(({ visible }) => visible);
      await describe(desktop, shown, ['bounds', 'value'], progress);
      await this.#identify(shown, progress);
      this.latest = app;
      return done(app, await this.#snapshots(app, progress));
    } catch (error) {
      if (hasCode(error, 'WindowNotFound') && this.#owner) return done(new AppView(this.#owner, []));
      if (hasCode(error, 'ApplicationNotResponding', 'ElementDetached', 'Timeout')) return undefined;
      throw error;
    }
  }

  /** Waits until the next reading is due: soon after input or a change, and otherwise after `idleMs`. */
  async rest(lastReadMs: number, idleMs: number, progress: Progress): Promise<void> {
    const began = performance.now();
    let changed = false;
    const unsubscribe = this.#desktop.driver.tree.onChange((pid) => (changed ||= pid === this.#pid));
    try {
      await progress.sleep(BUSY_PAUSE_MS);
      // An application that never holds still must not be kept at work by us alone.
      await progress.poll(BUSY_PAUSE_MS, () => {
        const now = performance.now();
        return now - this.#touched.at < BUSY_MS || now - began >= lastReadMs + (changed ? 0 : idleMs);
      });
    } finally {
      unsubscribe();
    }
  }

  /** The reading must show the input so far, also where the application is slow to take it. */
  async #drain(progress: Progress): Promise<void> {
    const touched = this.#touched;
    if (touched.drained) return;
    touched.drained = true;
    await progress
      .within({ timeoutMs: DRAIN_MS }, (part) => this.#desktop.driver.windows.drain(touched.handle, part))
      .catch((error: unknown) => {
        touched.drained = false;
        throw error;
      });
  }

  /** Where there is no tree, only a picture can tell what a press is about to hit. */
  async #snapshots({ owner, windows }: AppView, progress: Progress): Promise<Snapshot[]> {
    // A click in a terminal is for the focus, and the words under it may be private.
    if (!this.#desktop.driver.capture || isOnTheWay(owner)) return [];
    const snapshots: Snapshot[] = [];
    for (const { node, native } of windows) {
      // If the screen may not be captured, each step warns that it goes by its place.
      const snapshot =
        native && isBlank(node) && (await snapshotOf(this.#desktop, native, progress).catch(() => undefined));
      if (snapshot) snapshots.push(snapshot);
    }
    return snapshots;
  }

  /** Ids do not change, and cost a call each. */
  async #identify(nodes: readonly UiNode[], progress: Progress): Promise<void> {
    await describe(
      this.#desktop,
      nodes.filter(({ ref, cell }) => !cell && !this.#identities.has(ref)),
      ['identity'],
      progress,
    );
    const known = this.#identities;
    this.#identities = new Map(
      nodes.map((node) => {
        Object.assign(node, known.get(node.ref));
        // With that, naming a step asks nothing of an element that may have gone by then.
        const { automationId, className } = Object.assign(node, { automationId: node.automationId ?? '' });
        return [node.ref, { automationId, className }];
      }),
    );
  }
}
