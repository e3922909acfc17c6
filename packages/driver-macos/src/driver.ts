import { asksForHeadless, type Driver, type InputPort } from '@terminator-kit/accessibility';
import { AutomationError, entryPath } from '@terminator-kit/core';
import { DriverHost, startListener } from '@terminator-kit/driver-host';
import { Applications } from './applications.ts';
import type { HostCalls } from './host-calls.ts';
import { sendKeys } from './input/keyboard.ts';
import { Pointer } from './input/pointer.ts';
import { createLauncher } from './launcher.ts';
import { System } from './native/system.ts';
import { ACCESSIBILITY, requirePermission } from './permissions.ts';
import { capture } from './screen/capture.ts';
import { listMonitors } from './screen/displays.ts';
import { Overlays } from './screen/overlays.ts';
import { requireGuiSession, requireInputAllowed } from './session.ts';
import { createTree } from './tree.ts';
import { createWindows } from './windows/window-port.ts';

export interface MacOptions {
  display?: 'private' | 'current';
  notify?(text: string): void;
  /** Stands in for `process.env`. */
  env?: NodeJS.ProcessEnv;
  /** The folder that holds the system's System and usr. */
  root?: string;
}

export function openMacDriver(options: MacOptions): Driver {
  const { env = process.env, root = '/', notify = () => undefined } = options;
  refusePrivateDisplay(options.display, env);
  const system = new System(root);
  requireGuiSession(system);
  const host = new DriverHost<HostCalls>({ entry: entryPath('macos-host'), args: [root] });
  const applications = new Applications(system, host);
  const overlays = new Overlays(root, notify);
  const pointer = new Pointer(system);
  // The window server keeps a button down after the process that pressed it has gone.
  const releaseButtons = (): void => pointer.releaseAll();
  process.on('exit', releaseButtons);
  return {
    tree: createTree(applications),
    input: createInput(system, host, pointer),
    windows: createWindows(applications),
    screen: {
      monitors: () => listMonitors(system),
      capture: (area, progress) => overlays.whileHidden(progress, () => capture(system, area, progress)),
    },
    overlays,
    clipboard: {
      read: (progress) => host.read(0, 'readClipboard', [], progress),
      write: (text, progress) => host.act(0, 'writeClipboard', [text], progress),
    },
    launcher: createLauncher(system, host, env),
    capture: {
      missesPasswords: true,
      async start(reserved, progress) {
        requirePermission(system, ACCESSIBILITY);
        return startListener({ entry: entryPath('macos-tap-host'), args: [root] }, reserved, progress);
      },
    },
    displayName: 'macos',
    private: false,
    wayland: false,
    shortcutModifier: 'Win',
    pathKeys: [{ character: 'g', modifiers: ['Win', 'Shift'] }],
    takesPathInSheet: true,
    ownerOf: (pid) => applications.ownerOf(pid),
    accessibilityHint: () =>
      'If it is built on Chromium, quit it and open it with the argument --force-renderer-accessibility.',
    async close() {
      process.off('exit', releaseButtons);
      releaseButtons();
      await Promise.all([host.close(), overlays.close()]);
    },
  };
}

/** Someone who asked for a hidden display does not expect their own pointer and keyboard to be taken over. */
export function refusePrivateDisplay(display: MacOptions['display'], env: NodeJS.ProcessEnv): void {
  const headless = asksForHeadless(env);
  if (display === 'current' || (display === undefined && !headless)) return;
  throw new AutomationError('UnsupportedOperation', 'macOS has no private displays', {
    hint: 'To work on the visible desktop, unset TERMINATOR_HEADLESS or choose the display "current".',
  });
}

function createInput(system: System, host: DriverHost<HostCalls>, pointer: Pointer): InputPort {
  return {
    async sendKeys(strokes, progress) {
      requireInputAllowed(system);
      await sendKeys(system, await host.read(0, 'layout', [], progress), strokes, progress);
    },
    pointerPosition: pointer.position.bind(pointer),
    movePointer: pointer.move.bind(pointer),
    click: pointer.click.bind(pointer),
    setButton: pointer.setButton.bind(pointer),
    drag: pointer.drag.bind(pointer),
    wheel: pointer.wheel.bind(pointer),
  };
}
