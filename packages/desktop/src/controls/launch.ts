import { type LaunchedProcess, type NativeWindow, type Owner, sameRect } from '@terminator-kit/accessibility';
import { AutomationError, hasCode, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { accessibleOwners, notAccessible, ownersWithWindows } from '../find/applications.ts';
import { readApp } from '../find/reading.ts';
import type { AppView, Element } from '../find/views.ts';
import { commandWindow } from '../input/windows.ts';

const POLL_MS = 30;
/** How long a program that handed over to a running instance is given to open a window there. */
const HANDOVER_MS = 2000;
/** How long a window may show before its application has to have joined the accessibility bus. */
const JOIN_MS = 10_000;
/** The same for one that has loaded nothing to join with. */
const UNLIKELY_JOIN_MS = 700;

export const LAUNCH_TIMEOUT_MS = 60_000;

export function openApplication(
  desktop: Desktop,
  name: string,
  args: readonly string[],
  timeoutMs: number,
  progress: Progress,
  onStart?: (launched: LaunchedProcess) => void,
): Promise<Element> {
  const start = async (limited: Progress): Promise<LaunchedProcess> => {
    const launched = await desktop.driver.launcher.launch(name, args, limited);
    onStart?.(launched);
    return launched;
  };
  return launchAndWait(desktop, name, start, timeoutMs, progress);
}

/** Starts something, and resolves once its window is in front and answers input. */
export function launchAndWait(
  desktop: Desktop,
  name: string,
  start: (progress: Progress) => Promise<LaunchedProcess>,
  timeoutMs: number,
  progress: Progress,
): Promise<Element> {
  return progress.within({ timeoutMs, what: `Waiting for a window of ${name}` }, async (limited) => {
    const earlier = desktop.driver.windows.list();
    // A program's window can get the handle of one that has just closed.
    const isNew = ({ handle, pid }: NativeWindow): boolean =>
      !earlier.some((old) => old.handle === handle && old.pid === pid);
    const launched = await start(limited);
    desktop.launched.set(launched.pid, launched);
    const isOurs = ({ pid, processName }: Owner): boolean =>
      launched.owns(pid) || launched.names.includes(processName);
    let exitedAt: number | undefined;
    let staysBehind = false;
    let shownAt: number | undefined;
    const seenAt = new Map<number, number>();
    return limited.poll(POLL_MS, async () => {
      const exit = launched.exit();
      if (exit !== undefined) exitedAt ??= performance.now();
      const handedOver = exitedAt !== undefined && performance.now() - exitedAt > HANDOVER_MS;
      const owners = (await accessibleOwners(desktop, limited)).filter(isOurs);
      for (const owner of owners) {
        const app = await readQuietly(desktop, owner, limited);
        const window = app?.windows.find(({ node, native }) => {
          const fresh = native
            ? isNew(native) && !native.popup
            : launched.owns(owner.pid) && desktop.driver.wayland;
          return node.visible && node.children.length > 0 && (fresh || (handedOver && exit === 0));
        });
        if (!app || !window) continue;
        if (window.native?.active && (await desktop.driver.windows.locate?.(window.native.handle, limited)))
          continue;
        if (!window.native || window.native.active || staysBehind) return app.element(window.node);
        // The window manager may still be placing it, so it is read again once it is in front.
        await commandWindow(desktop, window, 'activate', limited).catch((error: unknown) => {
          if (!desktop.driver.wayland || !hasCode(error, 'UnsupportedOperation')) throw error;
          staysBehind = true;
        });
      }
      for (const native of desktop.driver.windows.list().filter((one) => isNew(one) && !one.popup)) {
        const owner = desktop.driver.ownerOf(native.pid);
        if (!isOurs(owner)) continue;
        if (!seenAt.has(native.handle)) seenAt.set(native.handle, performance.now());
        if (!staysBare(desktop, native, performance.now() - (seenAt.get(native.handle) ?? 0))) continue;
        const app = await readQuietly(desktop, { ...owner, treeless: true }, limited);
        const window = app?.windows.find((one) => one.native?.handle === native.handle);
        if (!app || !window) continue;
        if (native.active) return app.element(window.node);
        await commandWindow(desktop, window, 'activate', limited);
      }
      const [shown] = ownersWithWindows(desktop).filter(({ pid }) => launched.owns(pid));
      if (
        shown &&
        performance.now() - (shownAt ??= performance.now()) > JOIN_MS + HANDOVER_MS &&
        desktop.driver.tree.silenceMs(shown.pid) === 0
      )
        throw notAccessible(desktop, shown);
      if (exit !== undefined && exit !== 0 && !shown) throw failedLaunch(name, launched);
      if (handedOver && !shown && owners.length === 0 && performance.now() - (exitedAt ?? 0) > JOIN_MS)
        throw failedLaunch(name, launched);
      return undefined;
    });
  });
}

/** Whether a window has shown no tree for so long that none will come. A splash screen has no frame and takes no focus. */
function staysBare(
  { driver }: Desktop,
  { pid, active, frame, bounds }: NativeWindow,
  shownMs: number,
): boolean {
  if (!active && sameRect(frame, bounds)) return false;
  return shownMs > (driver.mayShowTree?.(pid) === false ? UNLIKELY_JOIN_MS : JOIN_MS);
}

async function readQuietly(desktop: Desktop, owner: Owner, progress: Progress): Promise<AppView | undefined> {
  try {
    return await readApp(desktop, owner, 0, progress);
  } catch (error) {
    if (!hasCode(error, 'ApplicationNotResponding', 'WindowNotFound', 'ElementDetached')) throw error;
    return undefined;
  }
}

function failedLaunch(name: string, launched: LaunchedProcess): AutomationError {
  const exit = launched.exit();
  const how = typeof exit === 'number' ? `exited with code ${exit}` : `was ended by ${exit}`;
  const stderr = launched.stderr().trim();
  return new AutomationError('LaunchFailed', `${name} ${how} without opening a window`, {
    hint: stderr ? `It wrote:\n${stderr}` : undefined,
    data: { exit_status: exit },
  });
}
