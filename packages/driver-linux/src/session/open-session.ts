import { asksForHeadless } from '@terminator-kit/accessibility';
import { AutomationError, hasCode, messageOf, type Progress } from '@terminator-kit/core';
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { findProgram, missingDependency } from '../host/programs.ts';
import { CONFIG_HINT, DESKTOP_HINT, displayOf, findDesktop, variablesOfDisplay } from './find-desktop.ts';
import { startPrivateSession } from './private-session.ts';
import { accessibilityBusAddress } from './session-bus.ts';
import { type Session, type SessionOptions, withAccessibility } from './session.ts';

const BUS_TIMEOUT_MS = 10_000;

export async function openSession(options: SessionOptions, progress: Progress): Promise<Session> {
  const { env = process.env, notify } = options;
  const headless = asksForHeadless(env);
  const display = options.display ?? (headless ? 'private' : undefined);
  if (display !== 'private') {
    if (displayOf(env)) return joinSession(completed(env), progress);
    const found = findDesktop(env, accountHome());
    if (found) {
      notify?.(`DISPLAY is not set; using this user's desktop session on ${displayOf(found)}.`);
      return joinSession({ ...env, ...found }, progress);
    }
    if (display === 'current') {
      throw new AutomationError('PlatformError', 'This user has no desktop session', { hint: DESKTOP_HINT });
    }
  }
  const session = await startPrivateSession(env, progress);
  const opening = display ? 'Started' : 'No desktop session was found, so started';
  notify?.(`${opening} a private display (${session.env.DISPLAY}). It is hidden, and ends with this run.`);
  return session;
}

/** A container may run under an id that has no account. */
function accountHome(): string | undefined {
  try {
    return userInfo().homedir;
  } catch {
    return undefined;
  }
}

/** Some MCP clients pass on DISPLAY and little else. */
function completed(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return env.DBUS_SESSION_BUS_ADDRESS && env.XDG_RUNTIME_DIR ? env : { ...variablesOfDisplay(env), ...env };
}

async function joinSession(desktopEnv: NodeJS.ProcessEnv, progress: Progress): Promise<Session> {
  const env = withAccessibility(desktopEnv);
  const userBus = `${env.XDG_RUNTIME_DIR || `/run/user/${process.getuid?.()}`}/bus`;
  if (!env.DBUS_SESSION_BUS_ADDRESS && existsSync(userBus))
    env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${userBus}`;
  return {
    env,
    accessibilityBusAddress: await findAccessibilityBus(env, progress),
    private: false,
    wayland: Boolean(env.WAYLAND_DISPLAY) && env.XDG_SESSION_TYPE !== 'x11',
    close: () => Promise.resolve(),
  };
}

/** Where the accessibility bus is now. The session bus starts one, if the last has ended. */
export async function findAccessibilityBus(env: NodeJS.ProcessEnv, progress: Progress): Promise<string> {
  if (env.AT_SPI_BUS_ADDRESS) return env.AT_SPI_BUS_ADDRESS;
  const bus = env.DBUS_SESSION_BUS_ADDRESS;
  if (!bus) {
    throw new AutomationError('PlatformError', `No session bus was found for the display ${displayOf(env)}`, {
      hint: `${CONFIG_HINT} Under xvfb-run, also wrap the command in dbus-run-session.`,
    });
  }
  try {
    const limit = { timeoutMs: BUS_TIMEOUT_MS, what: 'Asking the session bus' };
    return await progress.within(limit, (part) => accessibilityBusAddress(bus, part));
  } catch (error) {
    if (hasCode(error, 'Cancelled')) throw error;
    if (!findProgram('at-spi-bus-launcher', env))
      throw missingDependency('Reading applications', ['at-spi-bus-launcher']);
    const message = `The session bus at ${bus} gave no accessibility bus: ${messageOf(error)}`;
    throw new AutomationError('PlatformError', message, { hint: CONFIG_HINT, cause: error });
  }
}
