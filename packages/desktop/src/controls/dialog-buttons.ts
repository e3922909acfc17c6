import { flatten } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { locateAll } from '../find/locate.ts';
import { isBlank } from '../find/treeless.ts';
import type { Element } from '../find/views.ts';

const OCR_PATIENCE_MS = 1000;

/** The button of a dialog that has one of those names. In pixels, only a word in line with one of `rivals` counts as one. */
export async function buttonNamed(
  desktop: Desktop,
  dialog: Element,
  names: readonly string[],
  rivals: readonly string[],
  progress: Progress,
): Promise<Element | undefined> {
  const { node, app } = dialog;
  if (!isBlank(node)) {
    const button = flatten(node).findLast(
      (one) => one.visible && one.role === 'Button' && flatten(one).some(({ name }) => names.includes(name)),
    );
    return button && app.element(button);
  }
  const anyOf = (words: readonly string[]): string =>
    `(${words.map((word) => `ocr:"${word}"`).join(' || ')})`;
  const sides = ['rightof', 'leftof', 'above'].map((side) => `${anyOf(names)} && ${side}:${anyOf(rivals)}`);
  const target = { selectors: sides, within: dialog, timeoutMs: OCR_PATIENCE_MS };
  const { elements } = await locateAll(desktop, target, progress);
  // A title may stand between the two, and a file's name above them.
  const inRow = elements.filter(
    ({ node: { bounds } }) =>
      bounds && Math.abs(bounds.y - (elements[0]?.node.bounds?.y ?? 0)) < bounds.height,
  );
  return inRow.at(-1);
}
