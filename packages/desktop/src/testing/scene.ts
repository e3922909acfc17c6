import { Progress } from '@terminator-kit/core';
import { type Application, type ControlSpec, MemoryDriver } from '@terminator-kit/driver-memory';
import { Desktop } from '../desktop.ts';
import type { Target } from '../find/target.ts';

const open: Desktop[] = [];

afterEach(() => Promise.all(open.splice(0).map((desktop) => desktop.close())));

/** A desktop in memory, with one application whose window holds `controls`. */
export function scene(...controls: ControlSpec[]) {
  const driver = new MemoryDriver();
  const desktop = new Desktop(driver);
  open.push(desktop);
  const app = driver.start('shop');
  const window = app.open({ title: 'Shop', controls });

  /** Calls an operation of the form `(desktop, …, progress)`. */
  const run = (operation, ...args) =>
    Progress.run({ timeoutMs: 20_000 }, (progress) => operation(desktop, ...args, progress));

  /** Starts another application, which comes to the front. */
  const other = (name: string, ...held: ControlSpec[]) => {
    const started = driver.start(name);
    started.open({ title: name, controls: held, bounds: { x: 700, y: 100, width: 400, height: 300 } });
    return started;
  };
  return { driver, desktop, app, window, run, other };
}

export const at = (selector: string, timeoutMs = 0): Target => ({ selectors: [selector], timeoutMs });

/** Long enough never to run out in a test that passes. */
export const PATIENT_MS = 15_000;

/** What an application got, each as `click Save`, `invoke Save` or `Ctrl+a Name`. */
export function got({ received }: Application): string[] {
  return received.map((one) => {
    if (one.kind !== 'key') return `${one.kind === 'action' ? one.action.kind : one.kind} ${one.control}`;
    const { stroke } = one;
    return `${[...stroke.modifiers, 'key' in stroke ? stroke.key : stroke.character].join('+')} ${one.control}`;
  });
}
