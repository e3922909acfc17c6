import {
  centerOf,
  type InputPort,
  type Modifier,
  type MouseButton,
  type Point,
} from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Backend, Devices } from './backend.ts';
import type { Outputs, Screen } from './outputs.ts';

const BUTTONS: Record<MouseButton, number> = { left: 272, right: 273, middle: 274 };
const DRAG_STEPS = 12;
/** Toolkits merge motion within a frame, and start a drag only after seeing some. */
const FRAME_MS = 17;

/** The input port, on any back end's devices. */
export function createInput(backend: Backend, outputs: Outputs): InputPort {
  let last: Point | undefined;
  const move = async (to: Point, progress: Progress): Promise<Devices> => {
    const screen = outputs.at(to);
    const devices = await backend.devices(progress);
    progress.throwIfEnded();
    await progress.race(devices.move(screen, { x: to.x - screen.x, y: to.y - screen.y }));
    last = to;
    return devices;
  };
  const holding = async (
    devices: Devices,
    held: readonly Modifier[],
    progress: Progress,
    gesture: () => Promise<void>,
  ): Promise<void> => {
    progress.throwIfEnded();
    try {
      await progress.race(Promise.all(held.map((modifier) => devices.setModifier(modifier, true))));
      await gesture();
    } finally {
      await progress.race(Promise.all(held.map((modifier) => devices.setModifier(modifier, false))));
    }
  };
  return {
    prepare: async (progress) => void (await backend.devices(progress)),
    async sendKeys(strokes, progress) {
      await (await backend.devices(progress)).type(strokes, progress);
    },
    // No client is told where a person has put the pointer.
    pointerPosition: () => last ?? centerOf(outputs.list()[0] as Screen),
    movePointer: async (to, progress) => void (await move(to, progress)),
    async click(at, button, count, progress, held = []) {
      const devices = await move(at, progress);
      const presses = Array.from({ length: 2 * count }, (_, index) => index % 2 === 0);
      await holding(devices, held, progress, async () => {
        await progress.race(Promise.all(presses.map((down) => devices.setButton(BUTTONS[button], down))));
      });
    },
    async setButton(button, down, progress) {
      if (down) progress.throwIfEnded();
      await (await backend.devices(progress)).setButton(BUTTONS[button], down);
    },
    async drag(from, to, progress, held = []) {
      outputs.at(to);
      const devices = await move(from, progress);
      let released: Promise<unknown> | undefined;
      const release = (): Promise<unknown> =>
        progress.race((released ??= devices.setButton(BUTTONS.left, false)));
      try {
        await progress.race(devices.setButton(BUTTONS.left, true));
        await holding(devices, held, progress, async () => {
          for (let step = 1; step <= DRAG_STEPS; step++) {
            await progress.sleep(FRAME_MS);
            const along = (axis: 'x' | 'y'): number =>
              from[axis] + ((to[axis] - from[axis]) * step) / DRAG_STEPS;
            await move({ x: along('x'), y: along('y') }, progress);
          }
          // A drop counts only once the target has accepted it.
          await progress.sleep(6 * FRAME_MS);
          await release();
        });
      } finally {
        await release();
      }
    },
    async wheel(at, direction, notches, progress) {
      const devices = await move(at, progress);
      for (let notch = 0; notch < notches; notch++) {
        await progress.race(devices.turnWheel(direction));
        await progress.sleep(1);
      }
    },
  };
}
