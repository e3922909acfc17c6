import { AutomationError } from '@terminator-kit/core';
import { memoryAt, textIn, WIN, win, writeMemory } from '@terminator-kit/win32';

/** Undefined while another program has the clipboard open. Its owner may be asked for the text, and may hang. */
export function readClipboard(): string | undefined {
  return withClipboard(() => {
    const memory = win.GetClipboardData(WIN.CF_UNICODETEXT);
    return memory ? withLocked(memory, (address) => textIn(memoryAt(address, win.GlobalSize(memory)))) : '';
  });
}

export function writeClipboard(text: string): true | undefined {
  return withClipboard(() => {
    const bytes = Buffer.from(`${text}\0`, 'utf16le');
    const memory = win.GlobalAlloc(WIN.GMEM_MOVEABLE, bytes.length);
    withLocked(memory, (address) => writeMemory(address, bytes));
    if (win.EmptyClipboard() && win.SetClipboardData(WIN.CF_UNICODETEXT, memory)) return true;
    win.GlobalFree(memory);
    throw new AutomationError('PlatformError', 'The clipboard did not take the text');
  });
}

function withClipboard<T>(use: () => T): T | undefined {
  // Writing needs a window to own the content, which outlasts it.
  const window = win.CreateWindowExW(0, 'Static', '', 0, 0, 0, 0, 0, WIN.HWND_MESSAGE, 0, 0, null);
  const open = win.OpenClipboard(window);
  try {
    return open ? use() : undefined;
  } finally {
    if (open) win.CloseClipboard();
    win.DestroyWindow(window);
  }
}

function withLocked<T>(memory: number, use: (address: number) => T): T {
  const address = win.GlobalLock(memory);
  if (!address) throw new AutomationError('PlatformError', "The clipboard's memory cannot be reached");
  try {
    return use(address);
  } finally {
    win.GlobalUnlock(memory);
  }
}
