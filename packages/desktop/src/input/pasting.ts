import type { KeyStroke } from '@terminator-kit/accessibility';
import { Progress } from '@terminator-kit/core';
import { EOL } from 'node:os';
import type { Desktop } from '../desktop.ts';

/** Generous, since giving up loses what the person had copied. */
const RESTORE = { timeoutMs: 10_000, what: 'Putting the clipboard back after the paste' };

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
    await Progress.run(RESTORE, (restoring) => clipboard.write(before, restoring));
  }
}
