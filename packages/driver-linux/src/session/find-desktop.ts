import { AutomationError } from '@terminator-kit/core';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { variablesOf } from '../host/processes.ts';
import { DESKTOP_VARIABLES, PRIVATE_MARK } from './session.ts';

/** Set by display managers, startx and remote desktop servers, and not by a bare Xvfb that some test started. */
const LOGIN_SIGNS = ['XDG_CURRENT_DESKTOP', 'DESKTOP_SESSION', 'WINDOWPATH', 'VNCDESKTOP', 'XRDP_SESSION'];
const READ = [...DESKTOP_VARIABLES, ...LOGIN_SIGNS, 'HOME', PRIVATE_MARK];

const HEADLESS_HINT = 'To work on a hidden display instead, set TERMINATOR_HEADLESS=true.';
export const DESKTOP_HINT =
  'Set DISPLAY (or WAYLAND_DISPLAY), XAUTHORITY, XDG_RUNTIME_DIR and DBUS_SESSION_BUS_ADDRESS to the values that ' +
  '`env` prints in a terminal on that desktop; for an MCP client, under "env" in its config.';
export const CONFIG_HINT = `${DESKTOP_HINT} ${HEADLESS_HINT}`;

export const displayOf = (env: NodeJS.ProcessEnv): string | undefined =>
  env.DISPLAY?.replace(/\.\d+$/, '') || env.WAYLAND_DISPLAY || undefined;

function isRunning({ DISPLAY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR = '/' }: NodeJS.ProcessEnv): boolean {
  if (WAYLAND_DISPLAY && existsSync(resolve(XDG_RUNTIME_DIR, WAYLAND_DISPLAY))) return true;
  const number = /^:(\d+)/.exec(DISPLAY ?? '')?.[1];
  return number !== undefined && existsSync(`/tmp/.X11-unix/X${number}`);
}

function isLogin(env: NodeJS.ProcessEnv): boolean {
  if (env[PRIVATE_MARK]) return false;
  return /^(x11|wayland)$/.test(env.XDG_SESSION_TYPE ?? '') || LOGIN_SIGNS.some((name) => env[name]);
}

/** The desktop variables of each of this user's processes that is on a running display, the fullest first. */
function desktopProcesses(): NodeJS.ProcessEnv[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .filter((pid) => statSync(`/proc/${pid}`, { throwIfNoEntry: false })?.uid === process.getuid?.())
    .map((pid) => variablesOf(Number(pid), READ))
    .filter(isRunning)
    .sort((a, b) => Object.keys(b).length - Object.keys(a).length);
}

function desktopVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(DESKTOP_VARIABLES.filter((name) => env[name]).map((name) => [name, env[name]]));
}

/** The rest of the variables of the display that `env` names, from a program that is on it. */
export function variablesOfDisplay(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const isOnIt = (other: NodeJS.ProcessEnv): boolean =>
    env.DISPLAY ? displayOf(other) === displayOf(env) : other.WAYLAND_DISPLAY === env.WAYLAND_DISPLAY;
  const neighbour = desktopProcesses().find(
    (other) => isLogin(other) && other.HOME === env.HOME && isOnIt(other),
  );
  return desktopVariables(neighbour ?? {});
}

/** The variables of the desktop that this user is logged in to. Throws rather than guess. */
export function findDesktop(
  env: NodeJS.ProcessEnv,
  accountHome: string | undefined,
): NodeJS.ProcessEnv | undefined {
  const logins = desktopProcesses().filter(isLogin);
  const own = logins.filter(({ HOME }) => HOME === (env.HOME ?? accountHome));
  // A Wayland desktop's programs may or may not know of its X display.
  const displays = new Set(
    own
      .map((login) => own.find((other) => isSameDesktop(login, other)))
      .map((login) => displayOf(login ?? {})),
  );
  if (displays.size > 1) {
    const message = `This user has several desktop sessions (${[...displays].sort().join(', ')}), and DISPLAY names none`;
    throw new AutomationError('PlatformError', message, { hint: CONFIG_HINT });
  }
  if (own[0]) return desktopVariables(own[0]);
  const underAnotherHome = logins.find(({ HOME }) => HOME === accountHome);
  if (!underAnotherHome) return undefined;
  const message = `This user has a desktop session on ${displayOf(underAnotherHome)}, but DISPLAY is not set and HOME is not that session's`;
  throw new AutomationError('PlatformError', message, { hint: CONFIG_HINT });
}

function isSameDesktop(a: NodeJS.ProcessEnv, b: NodeJS.ProcessEnv): boolean {
  return (
    displayOf(a) === displayOf(b) || (Boolean(a.WAYLAND_DISPLAY) && a.WAYLAND_DISPLAY === b.WAYLAND_DISPLAY)
  );
}
