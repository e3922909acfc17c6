import { enclosingRect, intersection, type ScreenPort } from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import type { Backend } from './backend.ts';
import type { Outputs } from './outputs.ts';

/** The screen port, on any back end's pictures of single monitors. */
export function createScreen(backend: Backend, outputs: Outputs): ScreenPort {
  return {
    monitors: () => outputs.list().map(({ layout: _, ...monitor }) => monitor),
    async capture({ x, y, width, height }, progress) {
      const screens = outputs.list();
      const rounded = {
        x: Math.round(x),
        y: Math.round(y),
        width: Math.round(width),
        height: Math.round(height),
      };
      const area = intersection(rounded, enclosingRect(screens));
      if (!area) throw new AutomationError('ElementNotVisible', 'The area to capture is not on the screen');
      const devices = await backend.devices(progress);
      const data = Buffer.alloc(4 * area.width * area.height, Buffer.from([0, 0, 0, 0xff]));
      for (const screen of screens) {
        const part = intersection(area, screen);
        if (!part) continue;
        const pixels = await devices.capture(
          screen,
          { ...part, x: part.x - screen.x, y: part.y - screen.y },
          progress,
        );
        for (let row = 0; row < part.height; row++) {
          const line = pixels.data.subarray(4 * row * part.width, 4 * (row + 1) * part.width);
          data.set(line, 4 * ((part.y - area.y + row) * area.width + part.x - area.x));
        }
      }
      return { width: area.width, height: area.height, data };
    },
  };
}
