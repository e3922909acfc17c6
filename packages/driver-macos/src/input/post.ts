import type { Ref } from '../native/c-types.ts';
import type { System } from '../native/system.ts';
import { CGEventTapLocation } from '../native/enums.ts';

/** Posts and releases a new event. Its flags are always set, or it would inherit any key that a person is holding. */
export function post(
  system: System,
  created: Ref | null,
  flags: number,
  finish?: (event: Ref) => void,
): void {
  system.scoped(() => {
    const event = system.own(created);
    system.c.CGEventSetFlags(event, flags);
    finish?.(event);
    system.c.CGEventPost(CGEventTapLocation.HID, event);
  });
}
