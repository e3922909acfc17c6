import type { MouseButton, Point } from '@terminator-kit/accessibility';
import type { Application, Input } from '../model/application.ts';
import { type Control, isEnabled, ROW_HEIGHT } from '../model/control.ts';
import type { MemoryWindow } from '../model/window.ts';
import { isPressable, moveCaret, press, scrollBy, setNumber } from './widgets.ts';

const NOTCH_PIXELS = 3 * ROW_HEIGHT;

type WholeInput = Extract<Input, { kind: 'click' | 'drag' | 'wheel' }>;
export type PointerInput = WholeInput | { kind: 'button'; button: MouseButton; down: boolean };

/** It reaches whatever is at the point by the time that it is taken. A modal dialog swallows it. */
export function takePointer(app: Application, window: MemoryWindow, at: Point, input: PointerInput): void {
  if (!app.windows.includes(window)) return;
  const control = window.controlAt(at) ?? window.root;
  const takesInput = app.display.frontOf(window) === window && isEnabled(control);
  if (input.kind === 'button') {
    // The focus moves as the button goes down. It is a click if it comes up on the same control.
    const { button, down } = input;
    if (down && takesInput && control.focusable) window.focus = control;
    if (!down && window.armed === control) takePointer(app, window, at, { kind: 'click', button, count: 1 });
    window.armed = down ? control : undefined;
    return;
  }
  app.receive(input, window, control, () => {
    if (!takesInput) return;
    if (input.kind === 'wheel' && (input.direction === 'up' || input.direction === 'down'))
      scrollBy(window, control, input.notches * (input.direction === 'up' ? -NOTCH_PIXELS : NOTCH_PIXELS));
    if (input.kind === 'drag') slide(app, window, control, input.to);
    if (input.kind !== 'click' || input.button !== 'left') return;
    if (control.focusable) window.focus = control;
    moveCaret(control, Infinity);
    if (isPressable(control)) for (let count = 0; count < input.count; count++) press(app, control);
  });
}

function slide(app: Application, window: MemoryWindow, control: Control, to: Point): void {
  const { range } = control;
  const bounds = window.layOut().get(control)?.bounds;
  if (!range || !bounds) return;
  const share = (to.x - bounds.x) / bounds.width;
  setNumber(app, control, range, Math.round(range.minimum + share * (range.maximum - range.minimum)));
}
