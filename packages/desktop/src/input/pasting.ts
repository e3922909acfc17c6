import type { KeyStroke } from '@terminator-kit/accessibility';
import { Progress } from '@terminator-kit/core';
import { EOL } from 'node:os';
import type { Desktop } from '../desktop.ts';

const RESTORE_MS = 2000;

/**
 * Lends the clipboard to a text while `paste` presses the given keys, and then puts the person's text back. `paste`
 * must not settle before the application has taken it, or that would get the person's.
 */
export async function withTextOnClipboard<T>(
  { driver }: Desktop,
  text: string,
  progress: Progress,
  paste: (strokes: KeyStroke[]) => Promise<T>,
): Promise<T> {
  const { clipboard, shortcutModifier = 'Ctrl' } = driver;
  const before = await clipboard.read(progress);
  try {
    await clipboard.write(text.replace(/\r?\n/g, EOL), progress);
    return await paste([{ character: 'v', modifiers: [shortcutModifier] }]);
  } finally {
    await Progress.run({ timeoutMs: RESTORE_MS }, (restoring) => clipboard.write(before, restoring));
  }
}
