import { intersection, type Rect } from '@terminator-kit/accessibility';
import { type Control, isDrawn, ROW_HEIGHT } from './control.ts';

export interface Placement {
  bounds: Rect;
  /** The part that its window and viewports leave in sight. */
  inSight: Rect | undefined;
  /** How far a viewport can scroll. */
  overflow: number;
}

/** Where each drawn control of a window is on screen, in the order of painting. */
export function layOut(root: Control, window: Rect): Map<Control, Placement> {
  const placements = new Map<Control, Placement>();
  const place = (control: Control, slot: Rect, clip: Rect | undefined): void => {
    const { bounds: own, viewHeight, children } = control;
    const overflow = viewHeight === undefined ? 0 : Math.max(0, contentHeight(control) - viewHeight);
    const bounds = own ? { ...own, x: window.x + own.x, y: window.y + own.y } : slot;
    const inSight = clip && intersection(bounds, clip);
    placements.set(control, { bounds, inSight, overflow });
    const top = bounds.y + headHeight(control) - control.scrollTop;
    const inner = viewHeight === undefined ? clip : inSight;
    let y = top;
    for (const child of children.filter(isDrawn)) {
      if (child.cell) {
        const width = Math.floor(bounds.width / (control.headers?.length ?? 1));
        const { row, column } = child.cell;
        place(
          child,
          { x: bounds.x + column * width, y: top + row * ROW_HEIGHT, width, height: ROW_HEIGHT },
          inner,
        );
      } else {
        place(child, { ...bounds, y, height: heightOf(child) }, inner);
        if (!child.bounds) y += heightOf(child);
      }
    }
  };
  if (root.visible) place(root, window, window);
  return placements;
}

/** A drop-down shows its choice above its items. */
function headHeight({ role }: Control): number {
  return role === 'ComboBox' ? ROW_HEIGHT : 0;
}

function heightOf(control: Control): number {
  return control.viewHeight ?? Math.max(ROW_HEIGHT, headHeight(control) + contentHeight(control));
}

function contentHeight({ children, headers }: Control): number {
  if (headers) return Math.ceil(children.length / headers.length) * ROW_HEIGHT;
  return children.reduce((sum, child) => sum + (isDrawn(child) && !child.bounds ? heightOf(child) : 0), 0);
}
