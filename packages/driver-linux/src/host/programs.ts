import { AutomationError } from '@terminator-kit/core';
import { basename } from 'node:path';
import which from 'which';

type PackageManager = 'apt-get' | 'dnf' | 'pacman';

const INSTALL: Record<PackageManager, { verb: string; unasked: string }> = {
  'apt-get': { verb: 'install', unasked: '--yes' },
  dnf: { verb: 'install', unasked: '--assumeyes' },
  pacman: { verb: '-S', unasked: '--noconfirm' },
};

const everywhere = (name: string): Record<PackageManager, string> => ({
  'apt-get': name,
  dnf: name,
  pacman: name,
});

/** The package that holds each program or library that we use. */
const PACKAGES = {
  Xvfb: { 'apt-get': 'xvfb', dnf: 'xorg-x11-server-Xvfb', pacman: 'xorg-server-xvfb' },
  'dbus-daemon': { 'apt-get': 'dbus', dnf: 'dbus-daemon', pacman: 'dbus' },
  openbox: everywhere('openbox'),
  'at-spi-bus-launcher': everywhere('at-spi2-core'),
  'xdg-open': everywhere('xdg-utils'),
  tesseract: { 'apt-get': 'tesseract-ocr', dnf: 'tesseract', pacman: 'tesseract tesseract-data-eng' },
  python3: { 'apt-get': 'python3', dnf: 'python3', pacman: 'python' },
  gsettings: { 'apt-get': 'libglib2.0-bin', dnf: 'glib2', pacman: 'glib2' },
  grim: everywhere('grim'),
  'wl-copy': everywhere('wl-clipboard'),
  'wl-paste': everywhere('wl-clipboard'),
  'libpipewire-0.3.so.0': { 'apt-get': 'pipewire', dnf: 'pipewire', pacman: 'pipewire' },
  'libxkbcommon.so.0': { 'apt-get': 'libxkbcommon0', dnf: 'libxkbcommon', pacman: 'libxkbcommon' },
  'libxcb.so.1': { 'apt-get': 'libxcb1', dnf: 'libxcb', pacman: 'libxcb' },
  'libpangocairo-1.0.so.0': { 'apt-get': 'libpangocairo-1.0-0', dnf: 'pango', pacman: 'pango' },
} satisfies Record<string, Record<PackageManager, string>>;

export type Dependency = keyof typeof PACKAGES;

/** Distributions keep the accessibility bus's launcher off the PATH. */
const HELPER_FOLDERS = '/usr/libexec:/usr/lib/at-spi2-core:/usr/libexec/at-spi2:/usr/lib';

export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const path = env.PATH ?? '/usr/local/bin:/usr/bin:/bin';
  const searched = basename(name) === 'at-spi-bus-launcher' ? `${path}:${HELPER_FOLDERS}` : path;
  return which.sync(name, { path: searched, nothrow: true }) ?? undefined;
}

/** The words of the command that installs what is missing. */
export function installCommand(missing: readonly Dependency[], { unasked = false } = {}): string[] {
  const managers = Object.keys(INSTALL) as PackageManager[];
  const manager = managers.find((name) => findProgram(name, process.env)) ?? 'apt-get';
  return [
    ...(process.getuid?.() === 0 ? [] : ['sudo']),
    manager,
    INSTALL[manager].verb,
    ...(unasked ? [INSTALL[manager].unasked] : []),
    ...missing.flatMap((name) => PACKAGES[name][manager].split(' ')),
  ];
}

export function missingDependency(purpose: string, missing: readonly Dependency[]): AutomationError {
  return new AutomationError(
    'MissingDependency',
    `${purpose} needs ${missing.join(', ')}, which ${missing.length > 1 ? 'are' : 'is'} not installed`,
    { hint: `Run: ${installCommand(missing).join(' ')}` },
  );
}

/** The path of each program, or one error that names all that are missing. */
export function requirePrograms<Name extends Dependency>(
  purpose: string,
  names: readonly Name[],
  env: NodeJS.ProcessEnv,
): Record<Name, string> {
  const paths = names.map((name) => [name, findProgram(name, env)] as const);
  const missing = paths.filter(([, path]) => !path).map(([name]) => name);
  if (missing.length > 0) throw missingDependency(purpose, missing);
  return Object.fromEntries(paths) as Record<Name, string>;
}
