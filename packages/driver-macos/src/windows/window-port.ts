import {
  hasReached,
  type NativeWindow,
  sameRect,
  type WindowCommand,
  type WindowPort,
} from '@terminator-kit/accessibility';
import { AutomationError, hasCode, type Progress } from '@terminator-kit/core';
import type { Applications } from '../applications.ts';
import { currentScale } from '../screen/displays.ts';
import { toPoints } from '../screen/scale.ts';

const COMMAND_PATIENCE_MS = 3000;
const POLL_MS = 30;
/** Posted events pass through the window server, and no call says when they have arrived. */
const DELIVERY_MS = 30;

export function createWindows(applications: Applications): WindowPort {
  const { windowList } = applications;
  return {
    list: () => windowList.list(),
    at: (point) => windowList.at(point),
    command: (handle, command, progress) => runCommand(applications, handle, command, progress),
    async place(handle, frame, progress) {
      const pid = windowList.list().find((window) => window.handle === handle)?.pid;
      const ref = windowList.refOf(handle);
      if (pid === undefined || ref === undefined)
        throw new AutomationError('WindowNotFound', 'The window to move has closed');
      const wanted = toPoints(frame, currentScale(applications.system));
      if (!(await applications.act(pid, 'placeWindow', [ref, wanted], progress)))
        throw new AutomationError(
          'UnsupportedOperation',
          'On macOS, a window of fixed size cannot be placed',
        );
    },
    // An application answers on its main thread, after the events that are waiting there.
    async drain(handle, progress) {
      await progress.sleep(DELIVERY_MS);
      const window = windowList.list().find((other) => other.handle === handle);
      try {
        if (window) await applications.windows(window.pid, false, progress);
      } catch (error) {
        if (!hasCode(error, 'WindowNotFound')) throw error;
      }
    },
  };
}

async function runCommand(
  applications: Applications,
  handle: number,
  command: WindowCommand,
  progress: Progress,
): Promise<void> {
  const find = (): NativeWindow => {
    const window = applications.windowList.list().find((other) => other.handle === handle);
    if (!window) throw new AutomationError('WindowNotFound', `The window to ${command} has closed`);
    return window;
  };
  const { pid } = find();
  const look = async (): Promise<NativeWindow> => (await applications.windows(pid, false, progress), find());
  const window = await look();
  if (window.popup && command === 'activate') return;
  const refused = new AutomationError('NoEffect', `macOS did not ${command} "${window.title}"`);
  if (!(await send(applications, window, command, progress))) throw refused;
  if (command === 'close') return;
  const giveUpAt = performance.now() + COMMAND_PATIENCE_MS;
  await progress.poll(POLL_MS, async () => {
    if (hasReached(command, await look(), applications.windowList.list())) return true;
    if (performance.now() < giveUpAt) return false;
    throw refused;
  });
}

async function send(
  applications: Applications,
  window: NativeWindow,
  command: WindowCommand,
  progress: Progress,
): Promise<boolean> {
  const { handle, pid } = window;
  const { zoomed } = applications.windowList;
  const ref = applications.windowList.refOf(handle);
  if (ref === undefined) return false;
  if (command === 'unmaximize') {
    if (!window.maximized) return true;
    const before = zoomed.get(handle)?.before;
    const after = await applications.act(pid, 'placeWindow', [ref, before], progress);
    if (sameRect(after, before)) zoomed.delete(handle);
    return after !== undefined;
  }
  if (command !== 'maximize') return applications.act(pid, 'commandWindow', [ref, command], progress);
  const current = toPoints(window.frame, currentScale(applications.system));
  const before = (window.maximized && zoomed.get(handle)?.before) || current;
  const after = await applications.act(pid, 'placeWindow', [ref, undefined], progress);
  if (after) zoomed.set(handle, { before, after });
  return after !== undefined;
}
