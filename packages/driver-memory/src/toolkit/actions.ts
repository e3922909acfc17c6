import type { ElementAction, TextSpan } from '@terminator-kit/accessibility';
import type { Application } from '../model/application.ts';
import type { Control } from '../model/control.ts';
import type { MemoryWindow } from '../model/window.ts';
import {
  giveFocus,
  isPressable,
  lengthOf,
  moveCaret,
  press,
  scrollTo,
  select,
  setNumber,
  setText,
} from './widgets.ts';

export const DEFAULT_ACTION = 'press';

/**
 * Gives false, and logs nothing, where the control lacks the ability. Like real toolkits it lets through what a
 * person could not do, such as editing a disabled field or pressing a button behind a modal dialog.
 */
export function takeAction(
  app: Application,
  window: MemoryWindow,
  control: Control,
  action: ElementAction,
): boolean {
  const handle = !control.lacks?.includes(action.kind) && handlerOf(app, window, control, action);
  if (handle) app.receive({ kind: 'action', action }, window, control, handle);
  return Boolean(handle);
}

function handlerOf(
  app: Application,
  window: MemoryWindow,
  control: Control,
  action: ElementAction,
): (() => void) | false | undefined {
  const { editable, range } = control;
  switch (action.kind) {
    case 'invoke':
      return (
        isPressable(control) &&
        (action.name ?? DEFAULT_ACTION) === DEFAULT_ACTION &&
        (() => press(app, control))
      );
    case 'focus':
      return control.focusable && (() => giveFocus(window, control));
    case 'caretToEnd':
      return editable && (() => moveCaret(control, Infinity));
    case 'selectText':
      return editable && (() => void (control.selection = [0, lengthOf(control)]));
    case 'selectSpan':
      return editable && (() => selectSpan(control, action.span));
    case 'replaceSpan': {
      const { text = '' } = control;
      const next = text.slice(0, action.span.start) + action.text + text.slice(action.span.end);
      return editable && (() => setText(app, control, next));
    }
    case 'selectCells':
    case 'setDraft':
    case 'dropFormulas':
      return false;
    case 'scrollIntoView':
      return () => scrollTo(window, control);
    case 'setText':
      return editable && !control.cell && (() => setText(app, control, action.text));
    case 'setNumber':
      if (control.cell && editable) return () => setText(app, control, String(action.value));
      return range && (() => setNumber(app, control, range, action.value));
    case 'select':
      return control.selected !== undefined && (() => select(app, control, action.selected));
  }
}

function selectSpan(control: Control, { start, end }: TextSpan): void {
  const inCodePoints = (offset: number): number => [...(control.text ?? '').slice(0, offset)].length;
  control.selection = [inCodePoints(start), inCodePoints(end)];
}
