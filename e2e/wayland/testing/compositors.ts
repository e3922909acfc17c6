import { packageRoot, Scope } from '@terminator-kit/core';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quietHome } from '../../desktop/testing/applications.ts';
import { eventually, run, runBin, start, succeeded } from '../../support/index.ts';

const LIFETIME_MS = 3_600_000;
const NOBODY = 65534;
/** By scale. Every pixel is drawn without a GPU. */
const SIZES = { 1: '1280x800', 2: '1600x1400' };

export interface WaylandDesktop {
  /** What a terminal on that desktop would have. */
  env: Record<string, string>;
  /** Starts a program that ends with the desktop. */
  serve(command: string, args?: string[], env?: Record<string, string>): void;
  close(): Promise<void>;
}

/** A home, a runtime folder and a session bus, on which `boot` starts a compositor. */
async function startDesktop(boot: (desktop: WaylandDesktop) => Promise<void>): Promise<WaylandDesktop> {
  const opened = new Scope();
  // A socket's path must be short.
  const runtime = mkdtempSync('/tmp/wayland-test-');
  opened.defer(() => rmSync(runtime, { recursive: true, force: true, maxRetries: 3 }));
  const { TERMINATOR_HEADLESS, ...bare } = quietHome().env;
  const env: Record<string, string> = {
    ...bare,
    LANG: 'C.UTF-8',
    XDG_RUNTIME_DIR: runtime,
    XDG_SESSION_TYPE: 'wayland',
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${runtime}/bus`,
    QT_QPA_PLATFORM: 'wayland',
    QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
    ACCESSIBILITY_ENABLED: '1',
    GSK_RENDERER: 'cairo',
    GIO_USE_VFS: 'local',
  };
  const desktop: WaylandDesktop = {
    env,
    serve(command, args = [], more = {}) {
      const service = start(command, args, { env: { ...env, ...more }, timeoutMs: LIFETIME_MS });
      opened.defer(() => service.stop());
    },
    close: () => opened.close(),
  };
  try {
    desktop.serve('dbus-daemon', ['--session', '--nofork', `--address=${env.DBUS_SESSION_BUS_ADDRESS}`]);
    await eventually(() => existsSync(join(runtime, 'bus')));
    desktop.serve('/usr/libexec/at-spi-bus-launcher', ['--launch-immediately', '--a11y=1']);
    await untilOnBus(env, 'org.a11y.Bus');
    await boot(desktop);
    return desktop;
  } catch (error) {
    await opened.close();
    throw error;
  }
}

const untilOnBus = (env: Record<string, string>, name: string) =>
  succeeded(run('gdbus', ['wait', '--session', '--timeout', '90', name], { env }));

export async function allowInput(desktop: WaylandDesktop): Promise<WaylandDesktop> {
  await runBin('terminator', ['setup', '--allow-wayland-input'], { env: desktop.env });
  return desktop;
}

/** GNOME's compositor with no shell. */
export function startMutter({ scale = 1, xwayland = false } = {}): Promise<WaylandDesktop> {
  return startDesktop(async ({ env, serve }) => {
    const settings = [
      ['org.gnome.desktop.interface', 'scaling-factor', `${scale}`],
      // Or it would offer to end an application that a test has frozen.
      ['org.gnome.mutter', 'check-alive-timeout', '0'],
    ];
    for (const setting of settings) await succeeded(run('gsettings', ['set', ...setting], { env }));
    serve('pipewire');
    await eventually(() => existsSync(join(env.XDG_RUNTIME_DIR, 'pipewire-0')));
    serve('wireplumber');
    const flags = ['--headless', '--wayland', '--virtual-monitor', `${SIZES[scale]}`];
    // It gives its X display's name only to the program that it starts.
    const report =
      'echo "$DISPLAY $XAUTHORITY" > $XDG_RUNTIME_DIR/x; cd $XDG_RUNTIME_DIR; mv x ready; exec sleep 3600';
    serve('mutter', [...flags, ...(xwayland ? [] : ['--no-x11']), '--', 'sh', '-c', report]);
    await untilOnBus(env, 'org.gnome.Mutter.RemoteDesktop');
    const ready = join(env.XDG_RUNTIME_DIR, 'ready');
    await eventually(() => existsSync(ready));
    env.WAYLAND_DISPLAY = 'wayland-0';
    if (xwayland) [env.DISPLAY, env.XAUTHORITY] = (await succeeded(run('cat', [ready]))).trim().split(' ');
  });
}

export function startSway({ scale = 1, config = '' } = {}): Promise<WaylandDesktop> {
  return startDesktop(async ({ env, serve }) => {
    // It refuses to run as root.
    const folder = mkdtempSync('/tmp/sway-test-');
    const asRoot = process.getuid!() === 0;
    if (asRoot) chownSync(folder, NOBODY, NOBODY);
    const output = `output HEADLESS-1 resolution ${SIZES[scale]} scale ${scale}`;
    writeFileSync(join(folder, 'config'), `xwayland disable\n${output}\n${config}\n`);
    const sway = ['sh', '-c', `trap 'rm -r ${folder}' EXIT TERM; sway -c ${folder}/config`];
    const [command, ...args] = asRoot
      ? ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups', ...sway]
      : sway;
    serve(command, args, {
      HOME: folder,
      XDG_RUNTIME_DIR: folder,
      WLR_BACKENDS: 'headless',
      WLR_RENDERER: 'pixman',
      WLR_LIBINPUT_NO_DEVICES: '1',
    });
    const socket = (name: RegExp) => readdirSync(folder).find((entry) => name.test(entry));
    await eventually(() => socket(/^sway-ipc/) && socket(/^wayland-\d$/));
    env.SWAYSOCK = join(folder, socket(/^sway-ipc/)!);
    env.WAYLAND_DISPLAY = join(folder, socket(/^wayland-\d$/)!);
  });
}

/** mutter, reached only through GNOME's portal. */
export async function startPortal(): Promise<WaylandDesktop> {
  const desktop = await startMutter();
  const root = join(packageRoot(), 'node_modules/.cache/programs/unpacked/usr');
  const env = {
    XDG_CURRENT_DESKTOP: 'GNOME',
    XDG_DESKTOP_PORTAL_DIR: join(root, 'share/xdg-desktop-portal/portals'),
  };
  for (const [program, name] of [
    ['xdg-permission-store', 'impl.portal.PermissionStore'],
    ['xdg-desktop-portal-gnome', 'impl.portal.desktop.gnome'],
    ['xdg-desktop-portal', 'portal.Desktop'],
  ]) {
    desktop.serve(join(root, 'libexec', program), [], env);
    await untilOnBus(desktop.env, `org.freedesktop.${name}`);
  }
  desktop.env.TERMINATOR_WAYLAND = 'portal';
  return desktop;
}
