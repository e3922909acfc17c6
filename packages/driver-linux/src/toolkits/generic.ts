import type { UiNode } from '@terminator-kit/accessibility';
import type { Toolkit } from '../atspi/application.ts';
import { hasState, type Item } from '../atspi/protocol.ts';

/** What is assumed of a toolkit that we do not know, and what the others start from. */
export const generic: Toolkit = {
  recognizes: () => true,
  pacing: { repeatGapMs: 150, actionLagMs: 0, characterLagMs: 0, commandLagMs: 0, treeLagMs: 400 },
  bulk: 'cache',
  privateSocket: true,
  plainRoles: [
    'Button',
    'CheckBox',
    'Group',
    'Hyperlink',
    'Image',
    'MenuItem',
    'Pane',
    'RadioButton',
    'Separator',
    'Text',
  ],
  scaleStep: 0.25,
  hitTest: 'none',
  htmlAttributes: true,
  tidy: enableReadOnly,
};

/** Browsers withhold `enabled` from a field that is only read-only. */
export function enableReadOnly(node: UiNode, item: Item): void {
  if (node.focusable && hasState(item, 'readOnly')) node.enabled = true;
}
