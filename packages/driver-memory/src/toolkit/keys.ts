import type { KeyStroke, NamedKey } from '@terminator-kit/accessibility';
import type { Application } from '../model/application.ts';
import { type Control, isEnabled } from '../model/control.ts';
import type { MemoryWindow } from '../model/window.ts';
import { giveFocus, isPressable, lengthOf, moveCaret, press, setText } from './widgets.ts';

/** A key that was sent to `window` goes to the control that has the focus by the time that it is taken. */
export function takeKey(app: Application, addressed: MemoryWindow, stroke: KeyStroke): void {
  if (!app.windows.includes(addressed)) return;
  const window = app.display.frontOf(addressed);
  const control = window.focus ?? window.root;
  app.receive({ kind: 'key', stroke }, window, control, () => {
    if (isEnabled(control)) handleKey(app, window, control, stroke);
  });
}

function handleKey(app: Application, window: MemoryWindow, control: Control, stroke: KeyStroke): void {
  const held = stroke.modifiers.filter((modifier) => !modifier.endsWith('Shift'));
  const name = 'key' in stroke ? stroke.key : stroke.character;
  if (held.length > 0) {
    if (control.editable && held.every((modifier) => modifier.endsWith('Ctrl'))) shortcut(app, control, name);
    return;
  }
  if (control.cell) cellKey(app, window, control, stroke);
  else if (control.editable) fieldKey(app, control, stroke);
  if (name === 'Tab') {
    const stops = stroke.modifiers.length > 0 ? window.tabStops.toReversed() : window.tabStops;
    const next = stops[stops.indexOf(control) + 1] ?? stops[0];
    if (next) giveFocus(window, next);
  } else if (name === 'Escape' && control.expanded) control.expanded = false;
  else if (isPressable(control) && (name === 'Enter' || name === ' ')) press(app, control);
  else if (name === 'Enter') control.onPress?.(control);
}

function fieldKey(app: Application, field: Control, stroke: KeyStroke): void {
  if ('character' in stroke) return replaceSelection(app, field, stroke.character);
  const [from, to] = field.selection;
  const caretAt: Partial<Record<NamedKey, number>> = {
    Home: 0,
    End: Infinity,
    Left: from === to ? from - 1 : from,
    Right: from === to ? to + 1 : to,
  };
  const at = caretAt[stroke.key];
  if (at !== undefined) return moveCaret(field, at);
  if (stroke.key !== 'Backspace' && stroke.key !== 'Delete') return;
  if (from === to) field.selection = stroke.key === 'Delete' ? [from, to + 1] : [Math.max(0, from - 1), to];
  replaceSelection(app, field, '');
}

function shortcut(app: Application, field: Control, letter: string): void {
  const selected = [...(field.text ?? '')].slice(...field.selection).join('');
  if (letter === 'a') field.selection = [0, lengthOf(field)];
  if ((letter === 'c' || letter === 'x') && selected && !field.password) app.display.clipboard = selected;
  if (letter === 'x') replaceSelection(app, field, '');
  if (letter === 'v') replaceSelection(app, field, app.display.clipboard);
}

function replaceSelection(app: Application, field: Control, text: string): void {
  const characters = [...(field.text ?? '')];
  const [from, to] = field.selection;
  const tail = characters.slice(to);
  const next = [...characters.slice(0, from), text, ...tail].join('');
  if (next !== field.text) setText(app, field, next);
  moveCaret(field, lengthOf(field) - tail.length);
}

/** As in a sheet, typing replaces a cell's content, which changes only when the cursor leaves. */
function cellKey(app: Application, window: MemoryWindow, cell: Control, stroke: KeyStroke): void {
  if ('character' in stroke) {
    if (cell.editable) cell.draft = (cell.draft ?? '') + stroke.character;
    return;
  }
  const { key } = stroke;
  if (key === 'Backspace') cell.draft = cell.draft?.slice(0, -1);
  if (key === 'Delete' && cell.editable && cell.draft === undefined) setText(app, cell, '');
  if (!['Enter', 'Tab', 'Up', 'Down', 'Escape'].includes(key)) return;
  if (cell.draft !== undefined && key !== 'Escape') setText(app, cell, cell.draft);
  cell.draft = undefined;
  if (key === 'Tab' || key === 'Escape') return;
  const { children = [], headers = [] } = cell.parent ?? {};
  const next = children[children.indexOf(cell) + (key === 'Up' ? -headers.length : headers.length)];
  if (next) giveFocus(window, next);
}
