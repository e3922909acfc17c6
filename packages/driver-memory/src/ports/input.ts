import { setImmediate as nextTurn } from 'node:timers/promises';
import type { InputPort, KeyStroke, Modifier, Point } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Application } from '../model/application.ts';
import type { Display } from '../model/display.ts';
import { takeKey } from '../toolkit/keys.ts';
import { type PointerInput, takePointer } from '../toolkit/pointer.ts';

/** Each event goes to the window that is in front, or under the pointer, as it is sent. None waits for an answer. */
export function inputPort(display: Display, applications: ReadonlyMap<number, Application>): InputPort {
  /** Timers and cancellations get their turn between any two events. */
  async function pause(progress: Progress): Promise<void> {
    await nextTurn();
    progress.throwIfEnded();
  }

  async function movePointer(to: Point, progress: Progress): Promise<void> {
    await pause(progress);
    display.pointer = { x: to.x, y: to.y };
  }

  async function sendAt(at: Point, input: PointerInput, progress: Progress): Promise<void> {
    await movePointer(at, progress);
    const window = display.windowAt(at);
    const app = window && applications.get(window.owner.pid);
    if (!window || !app) return;
    if (input.kind !== 'wheel') display.raise(window);
    app.deliver(() => takePointer(app, window, at, input));
  }

  function asReceived(stroke: KeyStroke): KeyStroke {
    const held = display.heldModifiers;
    const modifiers = [...new Set([...stroke.modifiers, ...held])];
    const shifted = held.has('Shift') || held.has('RShift');
    return 'character' in stroke && shifted
      ? { character: stroke.character.toUpperCase(), modifiers }
      : { ...stroke, modifiers };
  }

  return {
    neutralize() {
      const held = [...display.heldModifiers];
      display.heldModifiers.clear();
      return () => held.splice(0).forEach((modifier) => display.heldModifiers.add(modifier));
    },
    async sendKeys(strokes, progress) {
      for (const sent of strokes) {
        await pause(progress);
        const stroke = asReceived(sent);
        const window = display.active;
        const app = window && applications.get(window.owner.pid);
        if (window && app) app.deliver(() => takeKey(app, window, stroke));
      }
    },
    pointerPosition: () => ({ ...display.pointer }),
    movePointer,
    click: (at, button, count, progress, held) =>
      sendAt(at, { kind: 'click', button, count, ...holding(held) }, progress),
    async setButton(button, down, progress) {
      await sendAt(display.pointer, { kind: 'button', button, down }, progress);
      display.heldButtons[down ? 'add' : 'delete'](button);
    },
    async drag(from, to, progress, held) {
      await sendAt(from, { kind: 'drag', from, to, ...holding(held) }, progress);
      await movePointer(to, progress);
    },
    wheel: (at, direction, notches, progress) => sendAt(at, { kind: 'wheel', direction, notches }, progress),
  };
}

function holding(held: readonly Modifier[] = []): { held?: readonly Modifier[] } {
  return held.length > 0 ? { held } : {};
}
