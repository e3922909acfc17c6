import type { AppWindow } from '@terminator-kit/accessibility';
import type { ErrorCode } from '@terminator-kit/core';
import type { Element } from './views.ts';

/** Why an element is not ready yet. */
export interface Objection {
  code: ErrorCode;
  /** Completes a sentence that begins with the element, such as `is disabled`. */
  reason: string;
  hint?: string;
  /** Something was done about it, so another look is owed even after the deadline. */
  prepared?: boolean;
}

export const DISABLED: Objection = {
  code: 'ElementNotEnabled',
  reason: 'is disabled',
  hint: 'Do what enables it first, or raise timeout_ms.',
};

export const HIDDEN: Objection = {
  code: 'ElementNotVisible',
  reason: 'is not showing',
  hint: 'Open the menu, tab or window that holds it first, or scroll to it.',
};

export const CONDITIONS = ['exists', 'visible', 'enabled', 'focused'] as const;

export function conditionObjection(
  { node }: Element,
  condition: (typeof CONDITIONS)[number],
): Objection | undefined {
  if (condition === 'exists' || node[condition]) return undefined;
  return { code: 'Timeout', reason: `is not ${condition}` };
}

/** What stops a person from using the element, and so must stop us even where the API would let us through. */
export function usability({ node, window, app }: Element): Objection | undefined {
  const control = node.drawn ? (app.ancestorsOf(node).find(({ drawn }) => !drawn) ?? node) : node;
  if (!control.enabled && control.visible) return DISABLED;
  const dialog = app.windows.find((other) => other !== window && blocks(other, window));
  if (dialog) {
    return {
      code: 'ElementObscured',
      reason: `is blocked by the dialog "${dialog.node.name}"`,
      hint: 'Answer or close that dialog first.',
    };
  }
  return undefined;
}

function blocks({ node, native }: AppWindow, window: AppWindow): boolean {
  if (!node.modal || !node.visible || native?.popup || window.native?.popup) return false;
  return native?.parentHandle === undefined
    ? !window.node.modal
    : native.parentHandle === window.native?.handle;
}
