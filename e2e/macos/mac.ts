import type { Driver } from '@terminator-kit/accessibility';
import { packageRoot, Progress } from '@terminator-kit/core';
import { openMacDriver } from '@terminator-kit/driver-macos';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Subject } from '../contract/index.ts';
import { temporaryFolder } from '../support/index.ts';

const FIXTURES = join(packageRoot(), 'e2e/macos/fixtures');
const FRAMEWORKS = [
  'CoreFoundation',
  'ApplicationServices',
  'CoreGraphics',
  'Carbon',
  'AppKit',
  'QuartzCore',
];

export const soon = <T>(work: (progress: Progress) => Promise<T>) =>
  Progress.run({ timeoutMs: 60_000 }, work);

export type Mac = ReturnType<typeof buildMac>;

/** A folder laid out as a Mac's disk is, whose libraries and programs are the double. */
export function buildMac() {
  const root = temporaryFolder();
  const place = (path: string) => (
    mkdirSync(dirname(join(root, path)), { recursive: true }),
    join(root, path)
  );
  const script = (path: string, line: string) =>
    writeFileSync(place(path), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  const compile = (...args: string[]) =>
    execFileSync('cc', ['-std=gnu11', '-Wall', '-fPIC', `-DFOLDER="${root}"`, ...args], {
      cwd: join(FIXTURES, 'double'),
    });
  const library = place('libdouble.so');
  const sources = readdirSync(join(FIXTURES, 'double')).filter((name) => /(?<!control)\.c$/.test(name));
  compile('-shared', '-o', library, ...sources);
  compile('-o', place('control'), 'control.c', library);
  const libraries = FRAMEWORKS.map((name) => `System/Library/Frameworks/${name}.framework/${name}`);
  for (const path of [...libraries, 'usr/lib/libobjc.A.dylib', 'usr/lib/libSystem.B.dylib'])
    symlinkSync(library, place(path));
  for (const name of ['Widgets', 'Calculator'])
    script(`Applications/${name}.app/Contents/MacOS/${name}`, 'exit 1');
  place('Applications/Chat.app/Contents/Frameworks/Electron Framework.framework/Electron Framework');
  for (const log of ['events', 'trace']) writeFileSync(place(log), '');
  script(
    'usr/bin/open',
    `printf '%s\\n' "$@" > "${root}/opened"; exec "${root}/control" launch "$(basename "$2" .app)"`,
  );
  script(
    'usr/sbin/screencapture',
    `exec "${process.execPath}" "${FIXTURES}/screencapture.cjs" "${root}/trace" "$@"`,
  );

  const lines = (file: string) => readFileSync(join(root, file), 'utf8').split('\n').slice(0, -1);
  const entries = (file: string) => lines(file).map((line) => JSON.parse(line));
  const control = (...words: (string | number)[]) =>
    execFileSync(join(root, 'control'), words.map(String), { encoding: 'utf8' });
  control('launch', 'Dock');
  return {
    root,
    control,
    open: (options = {}) => openMacDriver({ root, env: { PATH: process.env.PATH }, ...options }),
    events: () => entries('events'),
    /** The arguments that `open` was last given. */
    opened: () => lines('opened'),
    /** Gives a reader of what the system is told of that kind from now on. */
    watch(kind: string) {
      const before = lines('trace').length;
      return () =>
        entries('trace')
          .slice(before)
          .flatMap(([name, value]) => (name === kind ? [value] : []));
    },
    faults: () => entries('trace').filter(([name]) => name === 'fault'),
    /** The references still held by this process, and by each that has exited rather than been killed. */
    leaks: () =>
      control('references')
        .trim()
        .split('\n')
        .map((line) => line.split(' ').map(Number))
        .filter(([pid, references, exited]) => references !== 0 && (exited || pid === process.pid))
        .map(([, references]) => references),
  };
}

export function widgetsOn(mac: Mac, driver: Driver): Subject {
  const pid = Number(mac.control('launch', 'Widgets'));
  return {
    driver,
    pid,
    title: 'Widgets',
    rows: 250,
    events: mac.events,
    freeze: () => (mac.control('frozen', 1, pid), () => mac.control('frozen', 0, pid)),
    kill: () => mac.control('quit', pid),
  };
}
