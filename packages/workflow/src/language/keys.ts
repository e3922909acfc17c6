import { AutomationError, replaceData } from '@terminator-kit/core';
import type { Filled } from './template.ts';

/** Among keys, data is characters to type. It names no key, unless it is one character or the number in `{F5}`. */
export function keysWithData({ text, data }: Filled): string {
  const outline = replaceData(text, data, () => '_');
  return replaceData(text, data, ({ text: piece, at }) => {
    const isInName = !outline.includes('{') || /\{[^{}]*$/.test(outline.slice(0, at));
    if (isInName ? /^(?:[^{}\s]|\d+)$/u.test(piece) : !/[\t\r\n]/.test(piece))
      return isInName ? piece : piece.replace(/[{}()]/g, '{$&}');
    throw new AutomationError(
      'InvalidArgument',
      `The value ${JSON.stringify(piece)} would be pressed as keys`,
      {
        hint: 'Enter text with type_into_element. If the value names keys, write ${{ raw(name) }}.',
      },
    );
  });
}
