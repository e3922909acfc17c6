import type { AppWindow, NativeWindow, WindowCommand } from '@terminator-kit/accessibility';
import { hasCode, Progress, type Scope } from '@terminator-kit/core';
import { commandWindow, type Desktop, withInputLock } from '@terminator-kit/desktop';
import type { SharedArguments } from './fields.ts';

const UNDO_MS = 2000;

interface Changes {
  maximized: Set<number>;
  focusOwed: boolean;
}

function noChanges(): Changes {
  return { maximized: new Set(), focusOwed: false };
}

/** Maximizes and clears the way as asked, until the call or its sequence ends. Gives whether anything moved. */
export async function arrangeWindow(
  desktop: Desktop,
  window: AppWindow,
  args: SharedArguments,
  run: Scope,
  progress: Progress,
): Promise<boolean> {
  const { native } = window;
  if (!native || native.popup || args.enable_window_management === false) return false;
  const { windows } = desktop.driver;
  const { maximized } = run.use(noChanges);
  const inTheWay = args.minimize_always_on_top
    ? windows.list().filter((other) => other.alwaysOnTop && !other.minimized && other.pid !== native.pid)
    : [];
  for (const { handle } of inTheWay) {
    run.defer(() => undo(desktop, handle, 'activate'));
    await progress.within({ timeoutMs: UNDO_MS, what: 'Minimizing a window' }, (limited) =>
      windows.command(handle, 'minimize', limited),
    );
  }
  const maximize =
    args.maximize_target === true &&
    !native.maximized &&
    !window.node.dialog &&
    !maximized.has(native.handle);
  if (maximize) {
    maximized.add(native.handle);
    run.defer(() => undo(desktop, native.handle, 'unmaximize'));
    await commandWindow(desktop, window, 'maximize', progress).catch((error: unknown) => {
      // A window of fixed size is used as it is.
      if (!hasCode(error, 'NoEffect')) throw error;
    });
  }
  return maximize || inTheWay.length > 0;
}

/** Hands the focus back when the run ends, if an action took it from another application. */
export function oweFocus(
  desktop: Desktop,
  previous: NativeWindow | undefined,
  takenBy: number,
  run: Scope,
): void {
  const changes = run.use(noChanges);
  if (!previous || previous.pid === takenBy || changes.focusOwed) return;
  changes.focusOwed = true;
  run.defer(async () => {
    // Taking the focus away would close a menu that the caller means to use next.
    if (!desktop.driver.windows.list().some(({ popup }) => popup))
      await undo(desktop, previous.handle, 'activate');
  });
}

/** Runs after the call's own deadline or cancellation, so it has one of its own. The window may be gone by then. */
function undo(desktop: Desktop, handle: number, command: WindowCommand): Promise<void> {
  return Progress.run({ timeoutMs: UNDO_MS }, (progress) =>
    withInputLock(desktop, progress, () => desktop.driver.windows.command(handle, command, progress)),
  ).catch((error: unknown) => {
    if (!hasCode(error, 'WindowNotFound', 'NoEffect', 'Timeout')) throw error;
  });
}
