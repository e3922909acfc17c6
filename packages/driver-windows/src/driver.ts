import { asksForHeadless, type ClipboardPort, type Driver, type Owner } from '@terminator-kit/accessibility';
import { AutomationError, entryPath, type Progress, Scope } from '@terminator-kit/core';
import { DriverHost, startListener } from '@terminator-kit/driver-host';
import { Input } from './input/input.ts';
import { Launcher } from './launch/launcher.ts';
import { capture } from './screen/capture.ts';
import { listMonitors, usePhysicalPixels } from './screen/monitors.ts';
import { Overlays } from './screen/overlays.ts';
import { ELEVATION_HINT, outranksUs } from './session/elevation.ts';
import { requireUserSession } from './session/input-desktop.ts';
import { ownerOf } from './session/owners.ts';
import { withShell } from './shell/calls.ts';
import type { TreeCalls } from './tree/calls.ts';
import { WindowsTree } from './tree/tree.ts';
import { windowPort } from './windows/commands.ts';

const CLIPBOARD_RETRY_MS = 20;

export interface WindowsOptions {
  display?: 'private' | 'current';
  notify?(text: string): void;
  env?: NodeJS.ProcessEnv;
}

export async function openWindowsDriver(options: WindowsOptions, progress: Progress): Promise<Driver> {
  const { env = process.env } = options;
  requireSharedDesktop(options, env);
  const host = await startTreeHost(env, progress);
  const [input, overlays, launcher] = [new Input(), new Overlays(), new Launcher(env)];
  const opened = new Scope();
  opened.defer(() => host.close());
  opened.defer(() => launcher.close());
  opened.defer(() => overlays.closeAll());
  opened.defer(() => input.releaseAll());
  return {
    tree: new WindowsTree(host),
    input,
    windows: windowPort(overlays),
    screen: {
      monitors: listMonitors,
      capture: (area, capturing) => overlays.whileHidden(capturing, () => capture(area)),
    },
    overlays,
    clipboard: clipboardPort(env),
    launcher,
    capture: {
      start: (reserved, starting) =>
        startListener({ entry: entryPath('windows-hooks'), env }, reserved, starting),
    },
    displayName: 'windows',
    private: false,
    wayland: false,
    pathKeys: [{ character: 'n', modifiers: ['Alt'] }],
    ownerOf,
    accessibilityHint,
    close: () => opened.close(),
  };
}

export async function startTreeHost(
  env: NodeJS.ProcessEnv,
  progress: Progress,
): Promise<DriverHost<TreeCalls>> {
  if (process.arch === 'ia32')
    throw new AutomationError('UnsupportedPlatform', 'Driving the desktop needs a 64-bit Node.js');
  requireUserSession();
  usePhysicalPixels();
  const host = new DriverHost<TreeCalls>({ entry: entryPath('windows-tree'), env });
  try {
    await host.read(0, 'api', [], progress);
    return host;
  } catch (error) {
    await host.close();
    throw error;
  }
}

function requireSharedDesktop({ display, notify }: WindowsOptions, env: NodeJS.ProcessEnv): void {
  if (display === 'private') {
    throw new AutomationError('UnsupportedOperation', 'Windows has no private display', {
      hint: 'Use the current desktop. To keep a run off your own screen, give it a session or a virtual machine of its own.',
    });
  }
  if (display === undefined && asksForHeadless(env))
    notify?.("TERMINATOR_HEADLESS starts no display on Windows: this session's desktop is used.");
}

function clipboardPort(env: NodeJS.ProcessEnv): ClipboardPort {
  return {
    read: (progress) =>
      withShell(env, (shell) =>
        progress.poll(CLIPBOARD_RETRY_MS, () => shell.read(0, 'readClipboard', [], progress)),
      ),
    async write(text, progress) {
      await withShell(env, (shell) =>
        progress.poll(CLIPBOARD_RETRY_MS, () => shell.act(0, 'writeClipboard', [text], progress)),
      );
    },
  };
}

function accessibilityHint({ pid }: Owner): string {
  return outranksUs(pid) ? ELEVATION_HINT : 'It draws its own controls.';
}
