import { flatten, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import type { Found } from '../find/target.ts';
import { label } from '../find/views.ts';

/** The text field that an element is, or that it wraps as an editable combo box does. */
export function fieldOf({ node }: Found): UiNode | undefined {
  if (node.role === 'ComboBox' || node.role === 'Spinner')
    return flatten(node).findLast(({ editable }) => editable);
  if (node.textBox) return node.editable ? node : undefined;
  // Selecting all in a sheet or a document, and deleting it, is never what typing into one means.
  return node.editable && !['Table', 'DataItem', 'Document', 'Window'].includes(node.role) ? node : undefined;
}

export function readOnly(node: UiNode): AutomationError {
  if (node.role === 'Edit' || node.textBox)
    return new AutomationError('ElementNotEnabled', `${label(node)} is read-only`);
  return new AutomationError('UnsupportedOperation', `${label(node)} takes no value as a whole`, {
    hint: 'Set the fields inside it, or send it keys with type_into_element.',
  });
}
