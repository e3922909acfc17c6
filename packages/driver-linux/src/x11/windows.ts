import {
  hasReached,
  type NativeWindow,
  type Point,
  type Rect,
  type WindowCommand,
  type WindowPort,
} from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Connection } from './connection.ts';
import type { Drain } from './drain.ts';
import { askProperty, clientMessage, hasWindowManager, sendEvent, tellWindowManager } from './properties.ts';
import { ALL_DESKTOPS, listWindows } from './window-list.ts';
import { Op, shorts, words } from './wire.ts';

/** Window managers obey a pager, where they would suspect an application of stealing the focus. */
const FROM_PAGER = 2;
const ICONIC = 3;
const STACK_MODE = 1 << 6;
const PLACE = 0b0011;
const SIZE = 0b1100;
/** A position is the window's own, and not its frame's. */
const STATIC_GRAVITY = 10;
const REVERT_TO_PARENT = 2;
const COMMAND_PATIENCE_MS = 3000;

export function createWindows(x: Connection, drain: Drain): WindowPort {
  return {
    list: () => listWindows(x),
    at: (point) => windowAt(x, point),
    predatesInput(dialog, window) {
      const [shown, pressed] = [userTime(x, dialog), userTime(x, window)];
      // The server's clock wraps.
      return shown > 0 && pressed > 0 && ((shown - pressed) | 0) < 0;
    },
    drain: (handle, progress) => drain.window(handle, progress),
    command: (handle, command, progress) => runCommand(x, drain, handle, command, progress),
    async place(handle, frame, progress) {
      progress.throwIfEnded();
      askForFrame(x, handle, frame);
      await drain.windowManager(progress);
    },
  };
}

/** Toolkits stamp a window with the time of each press in it, and a new one with that of their last. 0 is none. */
function userTime(x: Connection, handle: number): number {
  const holders = [...words(askProperty(x, handle, '_NET_WM_USER_TIME_WINDOW')()), handle];
  return holders.flatMap((holder) => words(askProperty(x, holder, '_NET_WM_USER_TIME')()))[0] ?? 0;
}

/** The request is for what the application draws, so that is moved and grown by as much as its frame should be. */
function askForFrame(x: Connection, handle: number, wanted: Rect): void {
  const frame = listWindows(x).find((window) => window.handle === handle)?.frame;
  const size = x.ask(Op.GetGeometry, 0, handle)();
  const origin = x.ask(Op.TranslateCoordinates, 0, handle, x.root, shorts(0, 0))();
  if (!frame || !size || !origin)
    throw new AutomationError('WindowNotFound', 'The window to move has closed');
  const values = [
    origin.readInt16LE(12) + wanted.x - frame.x,
    origin.readInt16LE(14) + wanted.y - frame.y,
    Math.max(1, size.readUInt16LE(16) + wanted.width - frame.width),
    Math.max(1, size.readUInt16LE(18) + wanted.height - frame.height),
  ].map((value) => value >>> 0);
  if (!hasWindowManager(x)) x.send(Op.ConfigureWindow, 0, handle, PLACE | SIZE, ...values);
  else {
    // Only a move by itself is told to the application, and Java would go on placing its controls where they were.
    for (const sides of [SIZE, PLACE]) {
      const flags = STATIC_GRAVITY | (sides << 8) | (FROM_PAGER << 12);
      tellWindowManager(x, handle, '_NET_MOVERESIZE_WINDOW', [flags, ...values]);
    }
  }
  x.sync();
}

/** The server does the hit test, since it knows shapes, stacking and which workspace is showing. */
function windowAt(x: Connection, point: Point): NativeWindow | undefined {
  const windows = listWindows(x);
  const position = shorts(Math.round(point.x), Math.round(point.y));
  const childAt = (parent: number): number =>
    x.ask(Op.TranslateCoordinates, 0, x.root, parent, position)()?.readUInt32LE(8) ?? 0;
  // A point on a title bar is in the frame, whose descendant the window is.
  for (let level = [childAt(x.root)]; level[0];) {
    const found = windows.find(({ handle }) => level.includes(handle));
    if (found) return found;
    level = level.flatMap((window) => words(x.ask(Op.QueryTree, 0, window)()?.subarray(32)));
  }
  return undefined;
}

async function runCommand(
  x: Connection,
  drain: Drain,
  handle: number,
  command: WindowCommand,
  progress: Progress,
): Promise<void> {
  const look = (): [NativeWindow, NativeWindow[]] => {
    const windows = listWindows(x);
    const window = windows.find((other) => other.handle === handle);
    if (!window) throw new AutomationError('WindowNotFound', `The window to ${command} has closed`);
    return [window, windows];
  };
  progress.throwIfEnded();
  const [window] = look();
  if (window.popup && command === 'activate') return;
  if (hasWindowManager(x)) askWindowManager(x, window, command);
  else actUnmanaged(x, handle, command);
  x.sync();
  if (command === 'close') return;
  await drain.windowManager(progress);
  const giveUpAt = performance.now() + COMMAND_PATIENCE_MS;
  await progress.poll(5, () => {
    if (hasReached(command, ...look())) return true;
    if (performance.now() < giveUpAt) return false;
    throw new AutomationError('NoEffect', `The window manager did not ${command} "${window.title}"`);
  });
}

function askWindowManager(x: Connection, { handle, minimized }: NativeWindow, command: WindowCommand): void {
  if (command === 'close') return tellWindowManager(x, handle, '_NET_CLOSE_WINDOW', [0, FROM_PAGER]);
  if (command === 'minimize') return tellWindowManager(x, handle, 'WM_CHANGE_STATE', [ICONIC]);
  if (command !== 'activate') {
    const both = [x.atom('_NET_WM_STATE_MAXIMIZED_VERT'), x.atom('_NET_WM_STATE_MAXIMIZED_HORZ')];
    tellWindowManager(x, handle, '_NET_WM_STATE', [command === 'maximize' ? 1 : 0, ...both, FROM_PAGER]);
    if (command === 'unmaximize' || !minimized) return;
  }
  const [desktop = ALL_DESKTOPS] = words(askProperty(x, handle, '_NET_WM_DESKTOP')());
  const [current] = words(askProperty(x, x.root, '_NET_CURRENT_DESKTOP')());
  if (desktop !== ALL_DESKTOPS && desktop !== current)
    tellWindowManager(x, x.root, '_NET_CURRENT_DESKTOP', [desktop]);
  tellWindowManager(x, handle, '_NET_ACTIVE_WINDOW', [FROM_PAGER]);
}

function actUnmanaged(x: Connection, handle: number, command: WindowCommand): void {
  if (command === 'activate') {
    x.send(Op.ConfigureWindow, 0, handle, STACK_MODE, 0);
    x.send(Op.SetInputFocus, REVERT_TO_PARENT, handle, 0);
  } else if (command === 'close') {
    sendEvent(x, handle, 0, clientMessage(x, handle, 'WM_PROTOCOLS', [x.atom('WM_DELETE_WINDOW')]));
  } else if (command !== 'unmaximize') {
    throw new AutomationError(
      'UnsupportedOperation',
      `This display has no window manager to ${command} a window`,
    );
  }
}
