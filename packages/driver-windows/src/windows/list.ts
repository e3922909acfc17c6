import { containsPoint, intersection, type NativeWindow, type Point } from '@terminator-kit/accessibility';
import { WIN, win } from '@terminator-kit/win32';
import {
  classNameOf,
  clientAreaOf,
  creatorOf,
  frameOf,
  hasExtendedStyle,
  hasStyle,
  isCloaked,
  titleOf,
  topLevelAt,
} from './facts.ts';

export const DIALOG_CLASS = '#32770';

const DESKTOP_CLASS = '#32769';
const STORE_FRAME_CLASS = 'ApplicationFrameWindow';
const STORE_CONTENT_CLASS = 'Windows.UI.Core.CoreWindow';
const POPUP_CLASSES = [
  '#32768',
  'tooltips_class32',
  'ComboLBox',
  'Xaml_WindowedPopupClass',
  'Microsoft.UI.Content.PopupWindowSiteBridge',
];
/** The taskbars and the desktop have the styles of a popup. */
const SHELL_CLASSES = ['Shell_TrayWnd', 'Shell_SecondaryTrayWnd', 'Progman', 'WorkerW'];

/** The application last seen in each Store frame, which is empty while it is minimized. */
const tenants = new Map<number, number>();

/** Topmost first. No call here waits on an application. */
export function listWindows(): NativeWindow[] {
  const handles: number[] = [];
  win.EnumWindows((handle) => handles.push(handle), 0);
  const active = win.GetForegroundWindow();
  // The Start menu and its kind are not enumerated.
  if (active && !handles.includes(active)) handles.unshift(active);
  for (const frame of tenants.keys()) if (!handles.includes(frame)) tenants.delete(frame);
  return handles
    .filter(isShowing)
    .map((handle) => describeWindow(handle, active))
    .filter(({ frame, minimized, pid }) => pid > 0 && (minimized || (frame.width > 1 && frame.height > 1)));
}

export function windowAt(point: Point): NativeWindow | undefined {
  const handle = topLevelAt(point);
  if (handle && isShowing(handle) && classNameOf(handle) !== DESKTOP_CLASS)
    return describeWindow(handle, win.GetForegroundWindow());
  // Windows may pass over one that is disabled.
  return listWindows().find(({ frame, minimized }) => !minimized && containsPoint(frame, point));
}

/** The windows that lie over one, and that it can be raised above. */
export function coversOf(handle: number): NativeWindow[] {
  const windows = listWindows();
  const at = windows.findIndex((window) => window.handle === handle);
  const own = windows[at];
  if (!own) return [];
  const isOwned = (other: number): boolean =>
    other !== 0 && (other === handle || isOwned(win.GetWindow(other, WIN.GW_OWNER)));
  return windows
    .slice(0, at)
    .filter(({ popup, alwaysOnTop, minimized }) => !popup && !alwaysOnTop && !minimized)
    .filter((other) => !isOwned(other.handle) && intersection(other.frame, own.frame));
}

/** Overlays and shadows let clicks through, and so count as no window. */
function isShowing(handle: number): boolean {
  if (!win.IsWindowVisible(handle)) return false;
  return !hasExtendedStyle(handle, WIN.WS_EX_LAYERED | WIN.WS_EX_TRANSPARENT) && !isCloaked(handle);
}

function describeWindow(handle: number, active: number): NativeWindow {
  const className = classNameOf(handle);
  const parentHandle = win.GetWindow(handle, WIN.GW_OWNER);
  const popup = POPUP_CLASSES.includes(className) || (handle !== active && floats(handle, className));
  const minimized = hasStyle(handle, WIN.WS_MINIMIZE);
  return {
    handle,
    pid: className === STORE_FRAME_CLASS ? tenantOf(handle) : creatorOf(handle),
    title: titleOf(handle),
    className,
    bounds: clientAreaOf(handle),
    frame: frameOf(handle),
    active: handle === active && !minimized,
    minimized,
    maximized: hasStyle(handle, WIN.WS_MAXIMIZE),
    alwaysOnTop: hasExtendedStyle(handle, WIN.WS_EX_TOPMOST),
    // A dialog is modal by disabling its owner. A palette of that owner stays enabled too, but is no dialog.
    modal:
      !popup &&
      parentHandle !== 0 &&
      hasStyle(parentHandle, WIN.WS_DISABLED) &&
      !hasStyle(handle, WIN.WS_DISABLED) &&
      !hasExtendedStyle(handle, WIN.WS_EX_TOOLWINDOW),
    popup,
    ...(parentHandle !== 0 && { parentHandle }),
  };
}

function floats(handle: number, className: string): boolean {
  if (hasStyle(handle, WIN.WS_CAPTION) || SHELL_CLASSES.includes(className)) return false;
  return hasExtendedStyle(handle, WIN.WS_EX_TOOLWINDOW) || hasExtendedStyle(handle, WIN.WS_EX_NOACTIVATE);
}

/** A Store application draws inside a frame that belongs to ApplicationFrameHost. */
function tenantOf(frame: number): number {
  // While the frame is minimized, its content is a window of its own, with the same title.
  const setAside = !tenants.has(frame) && hasStyle(frame, WIN.WS_MINIMIZE);
  const content =
    win.FindWindowExW(frame, 0, STORE_CONTENT_CLASS, null) ||
    (setAside && win.FindWindowExW(0, 0, STORE_CONTENT_CLASS, titleOf(frame)));
  if (content) tenants.set(frame, creatorOf(content));
  return tenants.get(frame) ?? creatorOf(frame);
}
