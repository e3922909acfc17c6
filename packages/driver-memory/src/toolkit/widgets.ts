import type { Range, Role } from '@terminator-kit/accessibility';
import type { Application } from '../model/application.ts';
import { type Control, lineageOf } from '../model/control.ts';
import type { MemoryWindow } from '../model/window.ts';

// What controls do, however they were reached: by pointer, by key or through the accessibility API.

const PRESSABLE: readonly Role[] = [
  'Button',
  'CheckBox',
  'RadioButton',
  'ComboBox',
  'MenuItem',
  'Hyperlink',
  'ListItem',
  'TabItem',
];

export function isPressable({ role }: Control): boolean {
  return PRESSABLE.includes(role);
}

export function press(app: Application, control: Control): void {
  if (control.role === 'RadioButton') {
    for (const other of control.parent?.children ?? [])
      if (other.role === 'RadioButton') other.toggled = other === control;
  } else if (control.toggled !== undefined) control.toggled = !control.toggled;
  if (control.expanded !== undefined) control.expanded = !control.expanded;
  if (control.selected === undefined) app.events.push([control.name, control.toggled ?? true]);
  else select(app, control, true);
  control.onPress?.(control);
}

/** Selects one item among its siblings. A drop-down then shows it, and closes. */
export function select(app: Application, item: Control, selected: boolean): void {
  const { parent } = item;
  if (selected) for (const other of parent?.children ?? []) other.selected &&= false;
  item.selected = selected;
  app.events.push([item.name, selected]);
  if (!selected || parent?.role !== 'ComboBox') return;
  parent.expanded = false;
  setText(app, parent, item.name);
}

export function setText(app: Application, control: Control, text: string): void {
  control.text = control.filter?.(text) ?? text;
  moveCaret(control, Infinity);
  app.events.push([control.cell ? `${control.cell.row},${control.cell.column}` : control.name, control.text]);
  control.onChange?.(control);
}

export function setNumber(app: Application, control: Control, range: Range, value: number): void {
  control.range = { ...range, current: Math.min(range.maximum, Math.max(range.minimum, value)) };
  app.events.push([control.name, control.range.current]);
  control.onChange?.(control);
}

export function lengthOf({ text = '' }: Control): number {
  return [...text].length;
}

export function moveCaret(control: Control, to: number): void {
  const at = Math.max(0, Math.min(lengthOf(control), to));
  control.selection = [at, at];
}

/** As in GTK, a field that gets the focus other than by a click selects its text. */
export function giveFocus(window: MemoryWindow, control: Control): void {
  if (window.focus !== control) control.selection = [0, lengthOf(control)];
  window.focus = control;
  if (control.cell) scrollTo(window, control);
}

/** Scrolls the nearest viewport around a control, or the control itself if it is one. */
export function scrollBy(window: MemoryWindow, control: Control, pixels: number): void {
  const viewport = lineageOf(control).find(({ viewHeight }) => viewHeight !== undefined);
  const overflow = (viewport && window.layOut().get(viewport)?.overflow) ?? 0;
  if (viewport) viewport.scrollTop = Math.max(0, Math.min(overflow, viewport.scrollTop + pixels));
}

/** Scrolls each viewport around a control by as little as brings it into sight. */
export function scrollTo(window: MemoryWindow, control: Control): void {
  for (const viewport of lineageOf(control).slice(1)) {
    if (viewport.viewHeight === undefined) continue;
    const layout = window.layOut();
    const [inner, outer] = [layout.get(control)?.bounds, layout.get(viewport)?.bounds];
    if (!inner || !outer) return;
    const below = inner.y + inner.height - (outer.y + outer.height);
    scrollBy(window, viewport, Math.min(inner.y - outer.y, Math.max(0, below)));
  }
}
