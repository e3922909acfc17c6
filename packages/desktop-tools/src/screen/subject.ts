import { isShowing, type NativeWindow } from '@terminator-kit/accessibility';
import { AutomationError, hasCode, type ToolCall } from '@terminator-kit/core';
import {
  betweenActions,
  currentWindow,
  type Desktop,
  ownersNamed,
  ownersWithWindows,
  type Target,
  uncover,
  windowsCovering,
  withDisplay,
} from '@terminator-kit/desktop';
import { openedPids } from '../ui/context.ts';
import type { SharedArguments } from '../ui/fields.ts';
import { oweFocus } from '../ui/window-care.ts';

/** The window that a call names, found without its application's help, which may be frozen or not accessible. */
export function nativeWindowNamed(
  desktop: Desktop,
  { process, pid, title }: { process?: string; pid?: number; title?: string },
  call: ToolCall,
): NativeWindow | undefined {
  const pids = process?.trim()
    ? ownersNamed(process.trim(), ownersWithWindows(desktop)).map((owner) => owner.pid)
    : undefined;
  const windows = desktop.driver.windows
    .list()
    .filter(
      (window) => !window.popup && (pids?.includes(window.pid) ?? true) && window.pid === (pid ?? window.pid),
    )
    .filter((window) => window.title.toLowerCase().includes(title?.toLowerCase() ?? ''));
  const opened = openedPids(call.run).flatMap((own) => windows.filter((window) => window.pid === own));
  return opened[0] ?? windows.find(({ active }) => active) ?? (pids || pid || title ? windows[0] : undefined);
}

/** Puts a window in view until the call or its sequence ends, if the arguments allow. The caller holds the input lock. */
export async function present(
  desktop: Desktop,
  handle: number,
  args: SharedArguments,
  call: ToolCall,
): Promise<NativeWindow> {
  const previous = desktop.driver.windows.list().find(({ active }) => active);
  const mayRaise = args.enable_window_management !== false && args.bring_to_front !== false;
  const raise = (): Promise<NativeWindow> => uncover(desktop, handle, call.progress);
  // Another process may be typing, and only a window that is in front already can be shown without disturbing it.
  const window =
    (mayRaise ? undefined : currentWindow(desktop, handle)) ??
    (await (previous?.handle === handle ? raise() : withDisplay(desktop, call.progress, raise)));
  if (window.active && args.restore_focus !== false) oweFocus(desktop, previous, window.pid, call.run);
  if (isShowing(window)) return window;
  throw new AutomationError(
    'ElementNotVisible',
    `The window "${window.title}" is minimized or on another workspace`,
    { hint: 'Leave bring_to_front on.' },
  );
}

/** Lets a search put a window in view to read its pixels. The caller holds the input lock. */
export function revealer(desktop: Desktop, args: SharedArguments): Target['reveal'] {
  if (args.enable_window_management === false || args.bring_to_front === false) return undefined;
  return ({ handle }, progress) => uncover(desktop, handle, progress);
}

/** The same for a call that only reads, and so holds no lock. */
export function readingTarget(
  desktop: Desktop,
  target: Target,
  args: SharedArguments,
  call: ToolCall,
): Target {
  const reveal: Target['reveal'] = ({ handle }, progress) =>
    betweenActions(desktop, progress, () => present(desktop, handle, args, { ...call, progress }));
  return revealer(desktop, args) ? { ...target, reveal } : target;
}

/** As `present`, after an action, which may have closed or minimized the window on purpose. */
export async function presentForPicture(
  desktop: Desktop,
  window: NativeWindow | undefined,
  args: SharedArguments,
  call: ToolCall,
): Promise<void> {
  const now = window && currentWindow(desktop, window.handle);
  if (!now || !isShowing(now)) return;
  await present(desktop, now.handle, args, call).catch((error: unknown) => {
    if (!hasCode(error, 'WindowNotFound', 'NoEffect')) throw error;
  });
}

/** Says so when a picture of the window shows something else as well. */
export function coverWarnings(desktop: Desktop, window: NativeWindow): string[] {
  return windowsCovering(desktop, window).map(
    ({ title }) => `The window "${title}" covers part of "${window.title}" in the picture.`,
  );
}
