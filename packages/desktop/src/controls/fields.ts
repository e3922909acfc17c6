import { flatten, type Role, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import type { Found } from '../find/target.ts';
import { focusedIn, label } from '../find/views.ts';

const LABELLED: readonly Role[] = ['ComboBox', 'Edit', 'Slider', 'Spinner'];

/** The text field that an element is, or that it wraps as an editable combo box does. */
export function fieldOf({ node }: Found): UiNode | undefined {
  if (node.role === 'ComboBox' || node.role === 'Spinner')
    return flatten(node).findLast(({ editable }) => editable);
  if (node.textBox) return node.editable ? node : undefined;
  // Selecting all in a sheet or a document, and deleting it, is never what typing into one means.
  return node.editable && !['Table', 'DataItem', 'Document', 'Window'].includes(node.role) ? node : undefined;
}

function isLabel({ role, editable, focusable, drawn }: UiNode): boolean {
  return role === 'Text' && !editable && !focusable && !drawn;
}

/** A label has its field's name and comes before it, so a selector by name alone finds the label. */
export function fieldLabelledBy({ node, window, app }: Found): UiNode | undefined {
  if (!isLabel(node) || !node.name) return undefined;
  const named = flatten(window.node).filter(
    ({ role, name }) => LABELLED.includes(role) && name === node.name,
  );
  const whole = named.filter((field) => !app.ancestorsOf(field).some((above) => named.includes(above)));
  const showing = whole.filter(({ visible }) => visible);
  const fields = showing.length > 0 ? showing : whole;
  if (fields.length <= 1) return fields[0];
  throw new AutomationError(
    'AmbiguousTarget',
    `${label(node)} is a label, and several fields have its name`,
    {
      hint: `Nothing was sent. Name one of them, such as ${fields[0] && app.selectorFor(fields[0])}`,
    },
  );
}

/** Text for a label would go into whichever field has the focus. */
export function refuseStrayText({ node, window }: Found): void {
  const focused = isLabel(node) ? focusedIn(window.node) : undefined;
  if (focused?.role !== 'Edit' || !focused.editable) return;
  throw new AutomationError('UnsupportedOperation', `${label(node)} is a label, and takes no text`, {
    hint: `Nothing was sent, since it would have gone to ${label(focused)}. Name the field, as with role:Edit && rightof:.`,
  });
}

export function readOnly(node: UiNode): AutomationError {
  if (node.role === 'Edit' || node.textBox)
    return new AutomationError('ElementNotEnabled', `${label(node)} is read-only`);
  return new AutomationError('UnsupportedOperation', `${label(node)} takes no value as a whole`, {
    hint: 'Set the fields inside it, or send it keys with type_into_element.',
  });
}
