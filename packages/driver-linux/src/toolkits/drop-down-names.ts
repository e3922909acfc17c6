import type { UiNode } from '@terminator-kit/accessibility';
import { rename } from '../atspi/translate.ts';

/** A drop-down that is named by its choice, whatever it was called, takes the name of the label before it. */
export function nameDropDowns(
  siblings: readonly UiNode[],
  choiceOf: (box: UiNode) => string | undefined,
): void {
  for (const [at, node] of siblings.entries()) {
    const before = siblings[at - 1];
    if (node.role === 'ComboBox' && before?.role === 'Text' && before.name && node.name === choiceOf(node))
      rename(node, before.name);
  }
}
