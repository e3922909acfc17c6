import type { UiNode } from '@terminator-kit/accessibility';
import { type AppView, type Element, focusedIn } from '@terminator-kit/desktop';
import { closest, isField, isSecret, numberIn } from './controls.ts';
import type { Outcome } from './outcomes.ts';

const UNSEEN_KEYS = 'No key in a password field can be seen here, not even Enter.';

/**
 * What a person has set between two readings, where no input can be seen. Only the control that has or had the
 * focus counts: any other has been changed by the application.
 */
export function unaidedOutcomes(earlier: AppView | undefined, before: AppView, after: AppView): Outcome[] {
  const held = focusHolders(before);
  // GTK tells of a click's effect before it tells who has the focus, and meanwhile nothing has it.
  const start = held.length === 0 && earlier ? earlier : before;
  const changes = [...new Set([...held, ...focusHolders(after)])].flatMap((ref) => {
    const [from, now] = [start.byRef(ref) ? start : before, after.byRef(ref)];
    const was = from.byRef(ref);
    return (was && now?.visible && changeOf(from.element(was), now)) || [];
  });
  return [...changes, ...enteredPasswords(before, after)];
}

function focusHolders(app: AppView): string[] {
  return app.roots.flatMap((root) => {
    const node = focusedIn(root);
    if (!node || node === root) return [];
    const element = app.element(node);
    return isField(element)
      ? node.ref
      : (closest(element, ({ role }) => role === 'ComboBox') ?? element).node.ref;
  });
}

/** Where its keys are not seen, a password field that gets the focus is taken to be typed into. */
export function enteredPasswords(before: AppView | undefined, after: AppView): Outcome[] {
  return after.nodes
    .filter((node) => node.password && node.focused && node.visible && !before?.byRef(node.ref)?.focused)
    .map((node) => ({ kind: 'secret', element: after.element(node), warning: UNSEEN_KEYS }));
}

function changeOf(element: Element, now: UiNode): Outcome | undefined {
  const { node } = element;
  if (isSecret(node) || isSecret(now))
    return now.value === node.value && now.password === node.password
      ? undefined
      : { kind: 'secret', element };
  if (
    now.toggled !== undefined &&
    now.toggled !== node.toggled &&
    ['CheckBox', 'RadioButton'].includes(now.role)
  )
    return now.toggled || now.role === 'CheckBox' ? { kind: 'state', element, on: now.toggled } : undefined;
  if (now.selected && !node.selected && ['TabItem', 'ListItem'].includes(now.role))
    return { kind: 'state', element, on: true };
  const number = ['Slider', 'Spinner'].includes(now.role) ? numberIn(now) : undefined;
  if (number !== undefined)
    return number === numberIn(node) ? undefined : { kind: 'number', element, value: number };
  const { value } = now;
  // An application empties a field once it has taken the text, and that must not undo the step.
  if (!value || value === node.value) return undefined;
  if (isField(element)) return { kind: 'text', element, was: node.value ?? '', value };
  return now.role === 'ComboBox' ? { kind: 'option', element, value } : undefined;
}
