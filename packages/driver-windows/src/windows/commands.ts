import type { Rect, WindowCommand, WindowPort } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { Struct, WIN, win } from '@terminator-kit/win32';
import { mouseEvent, sendEvents } from '../input/events.ts';
import type { Overlays } from '../screen/overlays.ts';
import { requireReachable } from '../session/elevation.ts';
import { requireInputDesktop } from '../session/input-desktop.ts';
import { creatorOf, frameOf, hasStyle, rectIn } from './facts.ts';
import { coversOf, listWindows, windowAt } from './list.ts';
import { answersMessages } from './messages.ts';

const POLL_MS = 15;
const ASK_AGAIN_MS = 250;

export function windowPort(overlays: Overlays): WindowPort {
  return {
    list: listWindows,
    at: windowAt,
    async command(handle, wanted, progress) {
      await command(handle, wanted, progress);
      if (wanted === 'activate') await uncover(handle, overlays, progress);
    },
    place,
    drain,
  };
}

/** Every request is posted, not sent, so a frozen application blocks nothing here. */
async function command(handle: number, wanted: WindowCommand, progress: Progress): Promise<void> {
  progress.throwIfEnded();
  requireWindow(handle);
  requireReachable(creatorOf(handle));
  if (wanted === 'close') return void win.PostMessageW(handle, WIN.WM_SYSCOMMAND, WIN.SC_CLOSE, 0);
  const minimized = (): boolean => hasStyle(handle, WIN.WS_MINIMIZE);
  const maximized = (): boolean => hasStyle(handle, WIN.WS_MAXIMIZE);
  const show = async (state: number, reached: () => boolean): Promise<void> => {
    while (!reached()) {
      win.ShowWindowAsync(handle, state);
      await progress.poll(POLL_MS, () => requireWindow(handle) && reached());
      // The style changes first, and the window moves after.
      await drain(handle, progress);
    }
  };
  if (wanted === 'minimize') return show(WIN.SW_MINIMIZE, minimized);
  if (wanted === 'maximize') return show(WIN.SW_MAXIMIZE, () => maximized() && !minimized());
  await show(WIN.SW_RESTORE, () => !minimized());
  return wanted === 'activate' ? activate(handle, progress) : show(WIN.SW_RESTORE, () => !maximized());
}

async function place(handle: number, wanted: Rect, progress: Progress): Promise<void> {
  progress.throwIfEnded();
  requireWindow(handle);
  requireReachable(creatorOf(handle));
  // The rectangle that is set takes in invisible borders, which the frame leaves out.
  const { bytes } = new Struct('RECT');
  win.GetWindowRect(handle, bytes);
  const [outer, frame] = [rectIn(bytes), frameOf(handle)];
  const side = (name: keyof Rect): number => outer[name] + wanted[name] - frame[name];
  const flags = WIN.SWP_NOZORDER | WIN.SWP_NOACTIVATE | WIN.SWP_ASYNCWINDOWPOS;
  win.SetWindowPos(handle, 0, side('x'), side('y'), side('width'), side('height'), flags);
  await drain(handle, progress);
}

async function activate(handle: number, progress: Progress): Promise<void> {
  requireInputDesktop();
  // A window that a modal dialog has disabled comes forward behind that dialog.
  const target = hasStyle(handle, WIN.WS_DISABLED) ? win.GetLastActivePopup(handle) : handle;
  let askedAt = -Infinity;
  await progress.poll(POLL_MS, () => {
    if (requireWindow(target) && win.GetForegroundWindow() === target) return true;
    if (performance.now() - askedAt < ASK_AGAIN_MS) return false;
    askedAt = performance.now();
    if (win.SetForegroundWindow(target)) return false;
    // The process that made the last input may choose the foreground window. An empty event is enough.
    sendEvents([mouseEvent(0)]);
    if (!win.SetForegroundWindow(target)) win.SwitchToThisWindow(target, 1);
    return false;
  });
}

/** Being the foreground window does not always raise one. Wine raises none on screen while an overlay shows. */
async function uncover(handle: number, overlays: Overlays, progress: Progress): Promise<void> {
  if (coversOf(handle).length === 0) return;
  do {
    await overlays.whileHidden(progress, () => {
      const flags = WIN.SWP_NOMOVE | WIN.SWP_NOSIZE | WIN.SWP_ASYNCWINDOWPOS;
      win.SetWindowPos(handle, WIN.HWND_TOP, 0, 0, 0, 0, flags);
      return drain(handle, progress);
    });
    // An application may keep a window of its own on top.
  } while (coversOf(handle).some((cover) => creatorOf(cover.handle) !== creatorOf(handle)));
}

/**
 * Windows shows no other process's input queue, and a sent message overtakes it. So this is an estimate: the
 * application answered twice, with time between to reach its queue.
 */
async function drain(handle: number, progress: Progress): Promise<void> {
  const answered = async (): Promise<boolean> =>
    !win.IsWindow(handle) || progress.race(answersMessages(handle));
  await progress.poll(POLL_MS, answered);
  await progress.sleep(POLL_MS);
  await progress.poll(POLL_MS, answered);
}

function requireWindow(handle: number): true {
  if (win.IsWindow(handle)) return true;
  throw new AutomationError('WindowNotFound', 'The window has closed');
}
