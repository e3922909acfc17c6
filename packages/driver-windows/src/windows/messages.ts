import { AutomationError } from '@terminator-kit/core';
import { callOffThread, pointerFrom, WIN, win } from '@terminator-kit/win32';
import { detached } from '../com/failures.ts';

const PING_MS = 250;
const ASK_MS = 5000;

/** Whether the window's thread takes a message within a moment. */
export async function answersMessages(handle: number): Promise<boolean> {
  return (
    (await callOffThread(
      'SendMessageTimeoutW',
      handle,
      WIN.WM_NULL,
      0,
      0,
      WIN.SMTO_ABORTIFHUNG,
      PING_MS,
      null,
    )) !== 0
  );
}

/** Sends a message, and blocks for the answer. Only for a child process. */
export function askWindow(handle: number, message: number, first = 0, second = 0): number {
  return pointerFrom((out) => {
    if (win.SendMessageTimeoutW(handle, message, first, second, WIN.SMTO_ABORTIFHUNG, ASK_MS, out)) return;
    throw win.IsWindow(handle)
      ? new AutomationError('ApplicationNotResponding', 'The application did not answer a message')
      : detached();
  });
}
