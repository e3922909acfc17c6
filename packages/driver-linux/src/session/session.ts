import { type ProcessScope, without } from '@terminator-kit/process';

/** A desktop to work on: the user's own, or one started for this run. */
export interface Session {
  /** The whole environment in which a program joins this desktop with its accessibility switched on. */
  env: NodeJS.ProcessEnv;
  accessibilityBusAddress: string;
  private: boolean;
  wayland: boolean;
  /** On a private display, the programs that end with it. */
  scope?: ProcessScope;
  close(): Promise<void>;
}

export interface SessionOptions {
  /** Left out: private under TERMINATOR_HEADLESS or when the user has no desktop, and else current. */
  display?: 'private' | 'current';
  /** Told when a private display is started, or a desktop that the environment did not name is joined. */
  notify?(text: string): void;
  /** Stands in for `process.env`. */
  env?: NodeJS.ProcessEnv;
}

/** Set in every process on a private display, to that display's folder. */
export const PRIVATE_MARK = 'TERMINATOR_PRIVATE_DISPLAY';

/** The variables that tie a program to one desktop. */
export const DESKTOP_VARIABLES = [
  'DISPLAY',
  'XAUTHORITY',
  'WAYLAND_DISPLAY',
  'SWAYSOCK',
  'DBUS_SESSION_BUS_ADDRESS',
  'AT_SPI_BUS_ADDRESS',
  'XDG_RUNTIME_DIR',
  'XDG_SESSION_TYPE',
  'XDG_CURRENT_DESKTOP',
  'DESKTOP_SESSION',
  'SESSION_MANAGER',
] as const;

export function withAccessibility(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return {
    ...without(env, ['NO_AT_BRIDGE', 'GTK_A11Y', 'TERMINATOR_HEADLESS']),
    QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
    QT_ACCESSIBILITY: '1',
    ACCESSIBILITY_ENABLED: '1',
    GNOME_ACCESSIBILITY: '1',
  };
}
