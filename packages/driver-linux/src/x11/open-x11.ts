import type { Point } from '@terminator-kit/accessibility';
import { hasCode, type Progress } from '@terminator-kit/core';
import type { Session } from '../session/session.ts';
import { startCapture } from './capture.ts';
import { Clipboard } from './clipboard.ts';
import { Connection } from './connection.ts';
import type { DisplayPorts } from '../display-ports.ts';
import { Drain } from './drain.ts';
import { Keyboard } from './keyboard.ts';
import { Neutral } from './neutral.ts';
import { Overlays } from './overlays.ts';
import { Pointer } from './pointer.ts';
import { listMonitors, readPixels } from './screen.ts';
import { readSelection } from './selections.ts';
import { createWindows } from './windows.ts';

/** The server keeps a button down, and a key bound, after the client that did it has gone. */
const toCloseAtExit = new Set<() => void>();
const closeAll = (): void => toCloseAtExit.forEach((close) => close());

export async function openX11(
  { env, private: isPrivate }: Pick<Session, 'env'> & { private?: boolean },
  progress: Progress,
): Promise<DisplayPorts> {
  const x = await Connection.open(env, progress);
  const drain = new Drain(x);
  const [keyboard, pointer, overlays, clipboard] = [
    new Keyboard(x, drain),
    new Pointer(x, drain),
    new Overlays(x),
    new Clipboard(x),
  ];
  const neutral = new Neutral(x);
  const close = (): void => {
    toCloseAtExit.delete(close);
    if (toCloseAtExit.size === 0) process.off('exit', closeAll);
    clipboard.close();
    try {
      pointer.releaseAll();
      keyboard.restore();
      neutral.restoreAll();
    } catch (error) {
      // A display that has gone has nothing left to put back.
      if (!hasCode(error, 'PlatformError')) throw error;
    } finally {
      x.close();
    }
  };
  if (toCloseAtExit.size === 0) process.on('exit', closeAll);
  toCloseAtExit.add(close);
  const windows = createWindows(x, drain);
  // The private display's window manager binds no clicks, so it does not move the focus for them either.
  const focusAt = async (point: Point, clicking: Progress): Promise<void> => {
    const window = isPrivate ? windows.at(point) : undefined;
    if (!window || window.active || windows.list().some(({ popup }) => popup)) return;
    await windows.command(window.handle, 'activate', clicking).catch((error: unknown) => {
      if (!hasCode(error, 'NoEffect')) throw error;
    });
  };
  return {
    input: {
      neutralize: () => neutral.enter({ keepButtons: pointer.isHolding }),
      sendKeys: keyboard.sendKeys.bind(keyboard),
      pointerPosition: pointer.pointerPosition.bind(pointer),
      movePointer: pointer.movePointer.bind(pointer),
      click: (at, button, count, clicking, held = []) =>
        focusAt(at, clicking).then(() =>
          keyboard.holding(held, () => pointer.click(at, button, count, clicking)),
        ),
      setButton: pointer.setButton.bind(pointer),
      drag: (from, to, dragging, held = []) =>
        focusAt(from, dragging).then(() =>
          pointer.drag(from, to, dragging, (rest) => keyboard.holding(held, rest)),
        ),
      wheel: pointer.wheel.bind(pointer),
    },
    windows,
    screen: {
      monitors: () => listMonitors(x, env),
      capture: (area, capturing) => overlays.whileHidden(capturing, () => readPixels(x, area)),
    },
    overlays,
    clipboard,
    primary: (reading) => readSelection(x, 'PRIMARY', reading),
    capture: { start: (reserved, starting) => startCapture(env, reserved, starting) },
    close,
  };
}
