import type { UiNode } from '@terminator-kit/accessibility';
import type { Expectation } from './outcome.ts';

/** What must come of pressing a control. A toggle button is left out: many act as plain buttons. */
export function expectationOfPress(node: UiNode): Expectation | undefined {
  const state = (on: boolean | undefined): string => (on ? 'is still checked' : 'is still unchecked');
  if (node.role === 'CheckBox') {
    return {
      mayVanish: true,
      unmet: (now) =>
        now.node.toggled === node.toggled && now.node.mixed === node.mixed ? state(node.toggled) : undefined,
    };
  }
  if (node.role === 'RadioButton')
    return {
      mayVanish: true,
      unmet: (now) => (now.node.toggled || now.node.selected ? undefined : state(false)),
    };
  return undefined;
}
