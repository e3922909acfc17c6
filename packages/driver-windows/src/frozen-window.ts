import { centerOf, type Check } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import { WIN, win } from '@terminator-kit/win32';
import { Input } from './input/input.ts';
import { ownerOf } from './session/owners.ts';
import { frameOf, topLevelAt } from './windows/facts.ts';
import { DIALOG_CLASS, listWindows } from './windows/list.ts';

const TITLE = 'Self-test: frozen on purpose';
/** Windows counts a window as hung once it has left input untaken for five seconds. */
const HUNG_MS = 7000;

/** Shows a window that takes no messages, and says how it is listed once Windows may have put a ghost in its place. */
export async function checkFrozenWindow(progress: Progress): Promise<Omit<Check, 'name'>> {
  const style = WIN.WS_OVERLAPPEDWINDOW | WIN.WS_VISIBLE;
  const window = win.CreateWindowExW(
    WIN.WS_EX_TOPMOST,
    DIALOG_CLASS,
    TITLE,
    style,
    100,
    100,
    400,
    200,
    0,
    0,
    0,
    null,
  );
  try {
    const middle = centerOf(frameOf(window));
    if (topLevelAt(middle) === window) await new Input().click(middle, 'left', 1, progress);
    await progress.sleep(HUNG_MS);
    const shown = listWindows().filter(({ title }) => title.startsWith(TITLE));
    const seen = shown.map(({ className, pid }) => `${className} of ${ownerOf(pid).processName}`);
    const isOwn = shown.length === 1 && shown[0]?.pid === process.pid;
    return { status: isOwn ? 'ok' : 'warning', detail: `listed as: ${seen.join(', ') || 'nothing'}` };
  } finally {
    win.DestroyWindow(window);
  }
}
