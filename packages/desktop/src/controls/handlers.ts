import type { Element } from '../find/views.ts';
import type { Acted, ActionOptions } from '../input/action.ts';

/** Whether the keyboard and pointer can be used in the place of a direct way that skips the application's handlers. */
export function takesRealInput({ window: { native } }: Element, { bringToFront }: ActionOptions): boolean {
  return native !== undefined && (native.active || bringToFront !== false);
}

export function withHandlersSkipped(acted: Acted): Acted {
  const warning = 'It was set directly, so the application may not have run its handlers as for a person.';
  return { ...acted, warnings: [...acted.warnings, warning] };
}
