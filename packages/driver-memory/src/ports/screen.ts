import { intersection, type ScreenPort } from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import { createHash } from 'node:crypto';
import { type Control, isEnabled } from '../model/control.ts';
import type { Display } from '../model/display.ts';
import { SCREEN } from '../model/window.ts';
import { lengthOf } from '../toolkit/widgets.ts';

const BACKGROUND = Buffer.from([0x30, 0x30, 0x30, 0xff]);

export function screenPort(display: Display): ScreenPort {
  return {
    monitors: () => [{ ...SCREEN, id: 'memory', name: 'Memory', primary: true, scaleFactor: 1 }],
    async capture(wanted, progress) {
      progress.throwIfEnded();
      const area = intersection(wanted, SCREEN);
      if (!area) throw new AutomationError('InvalidArgument', 'The area to capture is not on the screen');
      const data = Buffer.alloc(4 * area.width * area.height, BACKGROUND);
      for (const window of display.windows.filter(({ minimized }) => !minimized).reverse()) {
        for (const [control, { inSight }] of window.layOut()) {
          const part = inSight && intersection(inSight, area);
          if (!part) continue;
          const color = colorOf(control);
          for (let y = part.y; y < part.y + part.height; y++) {
            const start = 4 * ((y - area.y) * area.width + part.x - area.x);
            data.fill(color, start, start + 4 * part.width);
          }
        }
      }
      return { width: area.width, height: area.height, data };
    },
  };
}

/** A control is a flat patch, whose colour changes with whatever a person would see change. */
function colorOf(control: Control): Buffer {
  const { role, name, text, password, toggled, selected, range } = control;
  const look = [
    role,
    name,
    password ? lengthOf(control) : text,
    toggled,
    selected,
    range,
    isEnabled(control),
  ];
  return createHash('sha256').update(JSON.stringify(look)).digest().subarray(0, 4).fill(0xff, 3);
}
