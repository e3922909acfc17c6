import type { AppWindow, Owner } from '@terminator-kit/accessibility';
import { AutomationError, hasCode, type Progress } from '@terminator-kit/core';
import { filterByProcess } from '@terminator-kit/selector';
import type { Desktop } from '../desktop.ts';
import { frontFirst } from './reading.ts';
import { bareWindows, treelessOwners } from './treeless.ts';

const REGISTRY_TIMEOUT_MS = 15_000;

export interface ApplicationEntry {
  owner: Owner;
  /** Front first, without their children. Empty if it is not responding. */
  windows: AppWindow[];
  state: 'ready' | 'not_responding' | 'not_accessible';
  focused: boolean;
}

/** The accessible applications, the one in front first. */
export async function accessibleOwners(desktop: Desktop, progress: Progress): Promise<Owner[]> {
  const limit = { timeoutMs: REGISTRY_TIMEOUT_MS, what: 'Listing the applications' };
  const owners = await progress.within(limit, (limited) => desktop.driver.tree.applications(limited));
  if (owners.length < 2) return owners;
  const pids = desktop.driver.windows.list().map(({ pid }) => pid);
  const depth = ({ pid }: Owner): number => (pids.includes(pid) ? pids.indexOf(pid) : pids.length);
  return owners.toSorted((a, b) => depth(a) - depth(b));
}

export function activePid(desktop: Desktop): number | undefined {
  return desktop.driver.windows.list().find(({ active }) => active)?.pid;
}

/** Every application with a window. One that is frozen is listed as such, and holds up the rest for under a second. */
export async function listApplications(desktop: Desktop, progress: Progress): Promise<ApplicationEntry[]> {
  const owners = await accessibleOwners(desktop, progress);
  const active = activePid(desktop);
  const entries = await Promise.all(owners.map((owner) => readEntry(desktop, owner, active, progress)));
  const listed = entries.filter(({ windows, state }) => windows.length > 0 || state !== 'ready');
  const paired = new Set(listed.flatMap(({ windows }) => windows.map(({ native }) => native?.pid)));
  const silent = treelessOwners(
    desktop,
    listed.map(({ owner }) => owner),
  ).filter(({ pid }) => !paired.has(pid));
  return [
    ...listed,
    ...silent.map((owner): ApplicationEntry => ({
      owner,
      windows: frontFirst(desktop, bareWindows(desktop, owner)),
      state: 'not_accessible',
      focused: owner.pid === active,
    })),
  ];
}

async function readEntry(
  desktop: Desktop,
  owner: Owner,
  active: number | undefined,
  progress: Progress,
): Promise<ApplicationEntry> {
  try {
    const windows = await desktop.attend(owner, 0, progress, (attended) =>
      desktop.driver.tree.windows(owner.pid, attended),
    );
    return {
      owner,
      windows: frontFirst(desktop, windows),
      state: 'ready',
      focused: windows.some(({ node }) => node.focused),
    };
  } catch (error) {
    if (!hasCode(error, 'ApplicationNotResponding', 'WindowNotFound', 'ElementDetached')) throw error;
    const state = error.code === 'ApplicationNotResponding' ? 'not_responding' : 'ready';
    return { owner, windows: [], state, focused: owner.pid === active };
  }
}

export function ownersNamed(name: string, owners: readonly Owner[]): Owner[] {
  return filterByProcess(
    name,
    owners.map((owner) => ({ owner })),
  ).map(({ owner }) => owner);
}

export function ownersWithWindows(desktop: Desktop): Owner[] {
  const pids = new Set(
    desktop.driver.windows
      .list()
      .filter(({ pid, popup }) => pid > 0 && !popup)
      .map(({ pid }) => pid),
  );
  return [...pids].map((pid) => desktop.driver.ownerOf(pid));
}

/** What to try with a window that shows no tree. */
export function withoutTreeHint({ driver }: Desktop, owner: Owner): string {
  return (
    `${driver.accessibilityHint(owner)} Without a tree, get_window_tree with include_ocr reads its text, the selector ` +
    'ocr:"Save" finds some, role:Edit && rightof:ocr:"Name" finds a field, and keys go to the window itself.'
  );
}

export function notAccessible(desktop: Desktop, owner: Owner): AutomationError {
  return new AutomationError(
    'UnsupportedOperation',
    `${owner.processName} (pid ${owner.pid}) has a window, but shows nothing of it to the accessibility API`,
    { hint: withoutTreeHint(desktop, owner), data: { process: owner.processName } },
  );
}

/** Why there is no window to read for a process name or pid. */
export function absentProcess(desktop: Desktop, process: string | number): AutomationError {
  const withWindows = ownersWithWindows(desktop);
  const [owner] =
    typeof process === 'number'
      ? withWindows.filter(({ pid }) => pid === process)
      : ownersNamed(process, withWindows);
  if (owner) return notAccessible(desktop, owner);
  const running = [...new Set(withWindows.map(({ processName }) => processName))];
  const what = typeof process === 'number' ? `pid ${process}` : `the process "${process}"`;
  return new AutomationError('WindowNotFound', `No window belongs to ${what}`, {
    hint:
      running.length > 0 ? `These have windows: ${running.join(', ')}.` : 'Start it with open_application.',
    data: { process },
  });
}
