import { AutomationError, type Progress, tailOf } from '@terminator-kit/core';
import { ProcessScope, removeOnDeath, without } from '@terminator-kit/process';
import { randomBytes } from 'node:crypto';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { requirePrograms } from '../host/programs.ts';
import { authorityFile } from './authority.ts';
import { accessibilityBusAddress, hasAccessibilityLauncher } from './session-bus.ts';
import { DESKTOP_VARIABLES, PRIVATE_MARK, type Session, withAccessibility } from './session.ts';

export const PRIVATE_DISPLAY_PROGRAMS = ['Xvfb', 'dbus-daemon', 'at-spi-bus-launcher', 'openbox'] as const;

const SCREEN = '1920x1080x24';
const START_TIMEOUT_MS = 30_000;
const GRACE_MS = 1000;

/**
 * No key bindings, which would swallow an application's shortcuts, and no mouse bindings: openbox replays a
 * bound click to the application later, out of order. With no <mouse> element it would add its own.
 */
const OPENBOX_CONFIG = `<?xml version="1.0" encoding="UTF-8"?>
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <focus><focusNew>yes</focusNew><followMouse>no</followMouse></focus>
  <theme><animateIconify>no</animateIconify></theme>
  <desktops><number>1</number><popupTime>0</popupTime></desktops>
  <keyboard/>
  <mouse/>
  <applications><application type="normal"><focus>yes</focus></application></applications>
</openbox_config>
`;

type Program = (typeof PRIVATE_DISPLAY_PROGRAMS)[number];

/** Starts a display, its buses and a window manager that only this run can reach. */
export async function startPrivateSession(hostEnv: NodeJS.ProcessEnv, progress: Progress): Promise<Session> {
  const programs = requirePrograms('A private display', PRIVATE_DISPLAY_PROGRAMS, hostEnv);
  // Sockets go in here: their paths must be short, and need no escaping in a bus address.
  const folder = mkdtempSync(
    join(/^\/[\w/.-]{1,40}$/.test(tmpdir()) ? tmpdir() : '/tmp', 'terminator-display-'),
  );
  const keepFolder = removeOnDeath(folder);
  const scope = new ProcessScope({ variable: `${PRIVATE_MARK}=${folder}`, graceMs: GRACE_MS });
  const close = async (): Promise<void> => {
    await scope.end();
    try {
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
      keepFolder();
    } catch {
      // It is tried again when this process ends.
    }
  };
  const env = withAccessibility({
    // Without a GPU, GTK 4's default renderer is slow to start and to draw.
    GSK_RENDERER: 'cairo',
    ...without(hostEnv, [...DESKTOP_VARIABLES, 'GTK_IM_MODULE', 'QT_IM_MODULE', 'XMODIFIERS']),
    [PRIVATE_MARK]: folder,
    XAUTHORITY: join(folder, 'Xauthority'),
    XDG_RUNTIME_DIR: folder,
    XDG_SESSION_TYPE: 'x11',
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${folder}/bus`,
    GDK_BACKEND: 'x11',
    QT_QPA_PLATFORM: 'xcb',
    // Keeps the session bus from starting file system daemons that mount into our folder.
    GIO_USE_VFS: 'local',
    GTK_USE_PORTAL: '0',
  });
  try {
    const address = await progress.within(
      { timeoutMs: START_TIMEOUT_MS, what: 'Starting a private display' },
      (part) => startServices({ programs, folder, env, scope, progress: part }),
    );
    return { env, accessibilityBusAddress: address, private: true, wayland: false, scope, close };
  } catch (error) {
    await close();
    throw error;
  }
}

interface StartUp {
  programs: Record<Program, string>;
  folder: string;
  env: NodeJS.ProcessEnv;
  scope: ProcessScope;
  progress: Progress;
}

/** Adds DISPLAY to the environment, and gives the accessibility bus's address. */
async function startServices(startUp: StartUp): Promise<string> {
  const { folder, env, progress } = startUp;
  const authority = join(folder, 'Xauthority');
  const config = join(folder, 'openbox.xml');
  const bus = `unix:path=${folder}/bus`;
  writeFileSync(authority, authorityFile(randomBytes(16)), { mode: 0o600 });
  writeFileSync(config, OPENBOX_CONFIG);

  // Without -noreset the server forgets the root window's properties, where Qt looks for the accessibility bus.
  const server = [
    '-displayfd',
    '1',
    '-auth',
    authority,
    '-noreset',
    '-nolisten',
    'tcp',
    '-screen',
    '0',
    SCREEN,
  ];
  const number = await startService(
    startUp,
    'Xvfb',
    [...server, '-dpi', '96', '-s', '0'],
    (log) => /^(\d+)\n/m.exec(log)?.[1],
  );
  env.DISPLAY = `:${number}`;

  const startBuses = async (): Promise<string> => {
    const daemon = ['--session', '--nofork', '--nopidfile', `--address=${bus}`, '--print-address'];
    await startService(startUp, 'dbus-daemon', daemon, (log) => log.includes('guid='));
    const launcher = ['--launch-immediately', '--a11y=1'];
    // The launcher would otherwise save "accessibility is on" in the user's own settings.
    const unsaved = { ...startUp, env: { ...env, GSETTINGS_BACKEND: 'memory' } };
    await startService(unsaved, 'at-spi-bus-launcher', launcher, () =>
      hasAccessibilityLauncher(bus, progress),
    );
    return accessibilityBusAddress(bus, progress);
  };
  const manager = ['--sm-disable', '--config-file', config, '--startup', 'echo openbox-ready'];
  // Openbox would keep its log in the user's cache folder.
  const contained = { ...startUp, env: { ...env, XDG_CACHE_HOME: folder } };
  const [address] = await Promise.all([
    startBuses(),
    startService(contained, 'openbox', manager, (log) => log.includes('openbox-ready')),
  ]);
  return address;
}

/** Starts a program and waits until `ready`, which is given its output so far, finds something. */
function startService<T>(
  { programs, folder, env, scope, progress }: StartUp,
  name: Program,
  args: string[],
  ready: (log: string) => Promise<T | false> | T | false | undefined,
): Promise<T> {
  const logPath = join(folder, `${name}.log`);
  const log = openSync(logPath, 'a');
  const { child } = scope.start(programs[name], args, { env, cwd: folder, stdio: ['ignore', log, log] });
  closeSync(log);
  child.unref();
  let failure: string | undefined;
  child.on('error', (error) => (failure = error.message));
  child.on('exit', (code, signal) => (failure = `it ended with ${signal ?? `exit code ${code}`}`));
  return progress.poll(4, () => {
    const output = readFileSync(logPath, 'utf8');
    if (failure === undefined) return ready(output);
    const message = `${name} could not start a private display: ${failure}\n${tailOf(output, 1000)}`;
    throw new AutomationError('PlatformError', message.trim());
  });
}
