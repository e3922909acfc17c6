import {
  type AppWindow,
  type CellPosition,
  type Detail,
  type ElementAction,
  exited,
  flatten,
  type NativeWindow,
  type Owner,
  type Pacing,
  type TreePort,
  type UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError, hasCode, type Progress } from '@terminator-kit/core';
import type { DriverHost } from '@terminator-kit/driver-host';
import { outranksUs, requireReachable } from '../session/elevation.ts';
import { hasEnded, ownerOf } from '../session/owners.ts';
import { DIALOG_CLASS, listWindows } from '../windows/list.ts';
import { type Selection, type States, windowOf } from './backend.ts';
import type { TreeCalls } from './calls.ts';
import { Pulse } from './pulse.ts';
import type { ElementRef } from './reader.ts';

/** Patterns and input both return before the application has acted, and XAML and Chromium batch their updates. */
const PACING: Pacing = {
  repeatGapMs: 0,
  actionLagMs: 50,
  characterLagMs: 20,
  commandLagMs: 50,
  treeLagMs: 700,
};
const PAGE_PACING: Pacing = { ...PACING, layoutLagMs: 600 };
/** How long a reading may take while a press has not returned, before it is taken to be stuck behind that. */
const BEHIND_PRESS_MS = 5000;
/** How long a press may stay unanswered, beside a window that it opened, before it is taken to be showing that. */
const MODAL_PRESS_MS = 500;
const MODAL_CHECK_MS = 100;
const REFUSED_MS = 50;

/** The tree port, over a child process that makes the calls which an application can block. */
export class WindowsTree implements TreePort {
  readonly #host: DriverHost<TreeCalls>;
  readonly #pulse = new Pulse();
  readonly #refusingSince = new Map<number, number>();
  /** The applications whose latest tree held a web page. */
  readonly #showingPages = new Set<number>();
  /** For each application, the dialog behind which a press has not returned. */
  readonly #pressedDialogs = new Map<number, number>();

  constructor(host: DriverHost<TreeCalls>) {
    this.#host = host;
  }

  async applications(): Promise<Owner[]> {
    const pids = new Set(listWindows().map(({ pid }) => pid));
    return [...pids].filter((pid) => !outranksUs(pid)).map(ownerOf);
  }

  windows(pid: number, progress: Progress): Promise<AppWindow[]> {
    return this.#readWindows(pid, false, progress);
  }

  snapshot(pid: number, progress: Progress): Promise<AppWindow[]> {
    return this.#readWindows(pid, true, progress);
  }

  /** A snapshot already holds every detail, but for long texts, choices and bounds that the caller has dropped. */
  async describe(nodes: readonly UiNode[], details: readonly Detail[], progress: Progress): Promise<void> {
    const unplaced = details.includes('bounds')
      ? nodes.filter(({ bounds, visible }) => visible && !bounds)
      : [];
    const unread = details.includes('value') ? nodes.filter(hasCostlyValue) : [];
    const owner = nodes[0]?.owner;
    if (!owner) return;
    if (unplaced.length > 0) {
      const found = await this.#read(owner, 'bounds', [unplaced.map(refTo)], progress);
      for (const [index, node] of unplaced.entries()) if (found[index]) node.bounds = found[index];
    }
    if (unread.length > 0) {
      const found = await this.#read(owner, 'values', [unread.map(refTo)], progress);
      for (const [index, node] of unread.entries()) if (found[index] !== undefined) node.value = found[index];
    }
  }

  cells(
    table: UiNode,
    positions: readonly CellPosition[],
    progress: Progress,
  ): Promise<(UiNode | undefined)[]> {
    const { rows = 0, columns = 0 } = table.table ?? {};
    const inside = positions.map(({ row, column }) =>
      row >= 0 && row < rows && column >= 0 && column < columns ? { row, column } : undefined,
    );
    return this.#read(table.owner, 'cells', [refTo(table), inside], progress);
  }

  async cellNames(table: UiNode, positions: readonly CellPosition[], progress: Progress): Promise<string[]> {
    return (await this.cells(table, positions, progress)).map((cell) => cell?.name ?? '');
  }

  async columnHeaders(table: UiNode, columns: readonly number[], progress: Progress): Promise<string[]> {
    const names = await this.#read(table.owner, 'columnHeaders', [refTo(table)], progress);
    return columns.map((column) => names[column] ?? '');
  }

  /** Many applications answer a hit test with a transparent layer above the control, so none is believed. */
  async elementAt(): Promise<undefined> {
    return undefined;
  }

  textLength(node: UiNode, progress: Progress): Promise<number | undefined> {
    return this.#read(node.owner, 'textLength', [refTo(node)], progress);
  }

  async statesOf(node: UiNode, progress: Progress): Promise<States> {
    // A window's own states are the window system's, as in its tree.
    const native =
      node.role === 'Window' && windowsOf(node.owner.pid).find(({ handle }) => handle === windowOf(node.ref));
    return native
      ? { focused: native.active, enabled: true }
      : this.#read(node.owner, 'states', [refTo(node)], progress);
  }

  selectionIn(node: UiNode, progress: Progress): Promise<Selection | undefined> {
    return this.#read(node.owner, 'selection', [refTo(node)], progress);
  }

  /** A press that opens a modal dialog may not return until the dialog is closed, so the dialog is its answer. */
  async perform(node: UiNode, action: ElementAction, progress: Progress): Promise<boolean> {
    const { pid } = node.owner;
    const earlier = new Set(windowsOf(pid).map(({ handle }) => handle));
    const opened = new AbortController();
    const check = (): void => {
      const waiting = sent && this.#host.silenceMs(pid) >= MODAL_PRESS_MS;
      const dialog = waiting && windowsOf(pid).find(({ handle, modal }) => modal && !earlier.has(handle));
      if (!dialog) return;
      this.#pressedDialogs.set(pid, dialog.handle);
      opened.abort();
    };
    let sent = false;
    const timer = action.kind === 'invoke' ? setInterval(check, MODAL_CHECK_MS) : undefined;
    try {
      return await this.#attend(node.owner, () =>
        progress.within({ signal: opened.signal }, (pressing) =>
          this.#host.act(pid, 'perform', [refTo(node), action], pressing, () => (sent = true)),
        ),
      );
    } catch (error) {
      progress.throwIfEnded();
      if (opened.signal.aborted) return true;
      throw error;
    } finally {
      clearInterval(timer);
    }
  }

  pacing(pid: number): Pacing {
    return this.#showingPages.has(pid) ? PAGE_PACING : PACING;
  }

  /** One request for a large tree is long and silent, but its application goes on answering messages. */
  silenceMs(pid: number): number {
    const refusedMs = performance.now() - (this.#refusingSince.get(pid) ?? Infinity);
    return Math.max(refusedMs, Math.min(this.#host.silenceMs(pid), this.#pulse.sinceLastMs(pid)));
  }

  /** No events are subscribed to, since they slow every application down. Waits poll instead. */
  onChange(): () => void {
    return () => undefined;
  }

  async #readWindows(pid: number, deep: boolean, progress: Progress): Promise<AppWindow[]> {
    const natives = windowsOf(pid);
    if (natives.length === 0) return [];
    requireReachable(pid);
    const owner = ownerOf(pid);
    const requests = natives.map(({ handle, popup }) => ({ handle, popup }));
    const read = (reading: Progress): Promise<Map<number, UiNode>> =>
      this.#outlastRefusals(pid, reading, () =>
        this.#read(owner, 'windows', [owner, requests, deep], reading),
      );
    const dialog = natives.find(({ handle }) => handle === this.#pressedDialogs.get(pid));
    const nodes = await (dialog ? readBehindPress(owner, dialog, read, progress) : read(progress));
    if (deep) this.#pressedDialogs.delete(pid);
    if ([...nodes.values()].some((root) => flatten(root).some(({ page }) => page)))
      this.#showingPages.add(pid);
    else if (deep) this.#showingPages.delete(pid);
    return natives.flatMap((native) => {
      const node = nodes.get(native.handle);
      return node ? { node: asWindow(node, native), native } : [];
    });
  }

  /** An application that turns a request away is waited for as a silent one is. */
  async #outlastRefusals<T>(pid: number, progress: Progress, read: () => Promise<T>): Promise<T> {
    const startedAt = performance.now();
    const note = (error: unknown): undefined => {
      if (!hasCode(error, 'ApplicationNotResponding') || !error.data.refused) throw error;
      progress.note(error.message);
      this.#refusingSince.set(pid, startedAt);
    };
    try {
      return await progress.poll(REFUSED_MS, () => read().catch(note));
    } finally {
      this.#refusingSince.delete(pid);
    }
  }

  #read<Name extends keyof TreeCalls>(
    owner: Owner,
    method: Name,
    args: Parameters<TreeCalls[Name]>,
    progress: Progress,
  ): Promise<ReturnType<TreeCalls[Name]>> {
    return this.#attend(owner, () => this.#host.read(owner.pid, method, args, progress));
  }

  async #attend<T>(owner: Owner, call: () => Promise<T>): Promise<T> {
    const { pid } = owner;
    const stop = this.#pulse.watch(pid);
    try {
      return await call();
    } catch (error) {
      throw hasCode(error, 'ElementDetached') && hasEnded(pid) ? exited(owner, error) : error;
    } finally {
      stop();
    }
  }
}

/** Some applications answer nothing through UI Automation until the press has returned. */
async function readBehindPress<T>(
  { processName, pid }: Owner,
  dialog: NativeWindow,
  read: (progress: Progress) => Promise<T>,
  progress: Progress,
): Promise<T> {
  const stuck = AbortSignal.timeout(BEHIND_PRESS_MS);
  try {
    return await progress.within({ signal: stuck }, read);
  } catch (error) {
    progress.throwIfEnded();
    if (!stuck.aborted) throw error;
    throw new AutomationError(
      'ApplicationNotResponding',
      `${processName} cannot be read while "${dialog.title}", which an action opened, is open`,
      {
        hint: 'That dialog has to be closed by hand. Open it with click_element, not invoke_element.',
        data: { pid },
      },
    );
  }
}

function windowsOf(pid: number): NativeWindow[] {
  return listWindows().filter((window) => window.pid === pid);
}

function refTo({ ref, owner }: UiNode): ElementRef {
  return { ref, owner };
}

function hasCostlyValue({ role, textBox, password, value }: UiNode): boolean {
  return value === undefined && !password && (role === 'Edit' || role === 'ComboBox' || textBox === true);
}

/** Many top-level windows call themselves a pane, and MSAA describes only their client area. */
function asWindow(node: UiNode, native: NativeWindow): UiNode {
  if (native.popup) return node;
  node.role = 'Window';
  node.name ||= native.title;
  node.focused = native.active;
  // A window is disabled while its dialog is open. That is reported as being blocked by the dialog.
  node.enabled = true;
  if (!native.minimized) Object.assign(node, { bounds: native.frame, visible: true });
  if (native.modal) node.modal = true;
  if (native.modal || native.className === DIALOG_CLASS) node.dialog = true;
  return node;
}
