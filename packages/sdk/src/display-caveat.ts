import { asksForHeadless } from '@terminator-kit/accessibility';
import type { Scope } from '@terminator-kit/core';
import type { DesktopConnection, DisplayOptions } from './desktop-connection.ts';

const HIDDEN = "This is a hidden, private display, not the user's desktop: the server was given no DISPLAY.";
const REMEDY =
  'If the MCP client strips the environment, pass on DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR and ' +
  "DBUS_SESSION_BUS_ADDRESS in the server's entry, and restart the client: in Codex by name, in env_vars; in others " +
  'under "env". If a hidden display is meant, set TERMINATOR_HEADLESS=true there.';

const told = (): { remedy: boolean } => ({ remedy: false });

/** A client never sees the server's log, so each reply says it, and the first also says what to do. */
export function displayCaveat(
  connection: DesktopConnection,
  { display, env = process.env }: DisplayOptions,
  client: Scope,
): string | undefined {
  if (!connection.current?.driver.private || display || asksForHeadless(env)) return undefined;
  if (client.use(told).remedy) return HIDDEN;
  client.use(told).remedy = true;
  return `${HIDDEN} ${REMEDY}`;
}
