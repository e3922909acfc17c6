import type { Check } from '@terminator-kit/accessibility';
import { hasCode, type Progress, toAutomationError } from '@terminator-kit/core';
import { loadLibrary } from '../host/libraries.ts';
import { type Dependency, findProgram, installCommand } from '../host/programs.ts';
import { openSession } from '../session/open-session.ts';
import { PRIVATE_DISPLAY_PROGRAMS } from '../session/private-session.ts';
import { countApplications, enableAccessibility, isAccessibilityEnabled } from '../session/session-bus.ts';
import type { Session } from '../session/session.ts';
import { giveConsent } from '../wayland/consent.ts';
import { Connection } from '../x11/connection.ts';
import { hasWindowManager } from '../x11/properties.ts';
import { requireTrueColor, screenBounds } from '../x11/screen.ts';

type Finding = Omit<Check, 'name'>;

interface Need {
  name: string;
  parts: readonly Dependency[];
  /** What cannot be done without it; nothing can, when this is left out. */
  serves?: string;
}

const CHECK_TIMEOUT_MS = 10_000;

const NEEDS: Need[] = [
  { name: 'X11 library', parts: ['libxcb.so.1'] },
  { name: 'Text library', parts: ['libpangocairo-1.0.so.0'], serves: 'labels on overlays' },
  { name: 'Private display', parts: PRIVATE_DISPLAY_PROGRAMS, serves: 'TERMINATOR_HEADLESS' },
  { name: 'OCR', parts: ['tesseract'], serves: 'include_ocr and capture_screen' },
  { name: 'Python', parts: ['python3'], serves: 'Python scripts' },
];

const ok = (detail: string): Finding => ({ status: 'ok', detail });

function isInstalled(part: Dependency): boolean {
  if (!part.startsWith('lib')) return findProgram(part, process.env) !== undefined;
  try {
    return Boolean(loadLibrary(part, 'The check'));
  } catch {
    return false;
  }
}

/** The words of a command that installs every missing program and library, if any is missing. */
export function commandToInstallMissing(options: { unasked: boolean }): string[] | undefined {
  const missing = NEEDS.flatMap(({ parts }) => parts).filter((part) => !isInstalled(part));
  return missing.length > 0 ? installCommand(missing, options) : undefined;
}

/** Opens the desktop as a run would, and tries each part of it. `repair` switches its accessibility on. */
export async function checkLinux(
  { repair, allowWaylandInput }: { repair: boolean; allowWaylandInput?: boolean },
  progress: Progress,
): Promise<Check[]> {
  const checks = NEEDS.map(checkNeed);
  if (allowWaylandInput)
    checks.push({
      name: 'Wayland input',
      ...ok(`allowed; to take that back, delete ${giveConsent(process.env)}`),
    });
  const attempt = async (
    name: string,
    probe: (part: Progress) => Promise<Finding>,
    timeoutMs = CHECK_TIMEOUT_MS,
  ): Promise<void> => {
    try {
      checks.push({ name, ...(await progress.within({ timeoutMs, what: 'The check' }, probe)) });
    } catch (error) {
      if (hasCode(error, 'Cancelled')) throw error;
      const { message, hint = 'Log out of the desktop and in again, or set TERMINATOR_HEADLESS=true.' } =
        toAutomationError(error);
      checks.push({ name, status: 'failure', detail: message, fix: hint });
    }
  };
  const opened: Session[] = [];
  await attempt(
    'Desktop session',
    async (part) => {
      const notes: string[] = [];
      opened.push(await openSession({ notify: (note) => notes.push(note) }, part));
      return ok(notes.join(' ') || 'the current one, and its session bus answers');
    },
    Infinity,
  );
  for (const session of opened) {
    try {
      await attempt('Display', (part) => checkDisplay(session, part));
      await attempt('Accessibility bus', async (part) =>
        ok(`answers; applications on it: ${await countApplications(session.accessibilityBusAddress, part)}`),
      );
      const bus = session.env.DBUS_SESSION_BUS_ADDRESS;
      if (bus) await attempt('Accessibility switch', (part) => checkSwitch(bus, repair, part));
    } finally {
      await session.close();
    }
  }
  return checks;
}

function checkNeed({ name, parts, serves }: Need): Check {
  const missing = parts.filter((part) => !isInstalled(part));
  if (missing.length === 0) return { name, ...ok(parts.join(', ')) };
  return {
    name,
    status: serves ? 'warning' : 'failure',
    detail: `missing ${missing.join(', ')}${serves ? `, needed for ${serves}` : ''}`,
    fix: `Run: ${installCommand(missing).join(' ')}`,
  };
}

async function checkDisplay({ env, wayland }: Session, progress: Progress): Promise<Finding> {
  if (wayland) return checkWayland(env, progress);
  const x = await Connection.open(env, progress);
  try {
    for (const extension of ['XTEST', 'XKEYBOARD', 'SHAPE']) x.requireExtension(extension);
    requireTrueColor(x);
    const { width, height } = screenBounds(x);
    const detail = `X11 ${env.DISPLAY}, ${width}x${height}`;
    if (hasWindowManager(x)) return ok(detail);
    return {
      status: 'warning',
      detail: `${detail}, with no window manager to minimise or maximise`,
      fix: 'Start one on it, such as openbox.',
    };
  } finally {
    x.close();
  }
}

async function checkWayland(env: NodeJS.ProcessEnv, progress: Progress): Promise<Finding> {
  const compositor = await (await import('../wayland/open-wayland.ts')).findCompositor(env, progress);
  if (!compositor) {
    return {
      status: 'warning',
      detail: 'Wayland: reading, invoking and setting values work; the pointer, keys and screenshots do not',
      fix: "For those, install the desktop's portal, log in to an X11 session, or set TERMINATOR_HEADLESS=true.",
    };
  }
  try {
    const { backend, outputs } = compositor;
    const sizes = outputs.list().map(({ width, height }) => `${width}x${height}`);
    const detail = `Wayland through ${backend.name}, ${sizes.join(' and ')}; it lacks ${backend.lacks}`;
    const missing = backend.needs.filter((part) => !isInstalled(part));
    if (missing.length > 0)
      return {
        status: 'warning',
        detail: `${detail}; missing ${missing.join(', ')}`,
        fix: `Run: ${installCommand(missing).join(' ')}`,
      };
    const fix = backend.withheld?.();
    if (fix) return { status: 'warning', detail, fix };
    await backend.tryOut?.(progress);
    return ok(detail);
  } finally {
    compositor.close();
  }
}

async function checkSwitch(sessionBus: string, repair: boolean, progress: Progress): Promise<Finding> {
  if (await isAccessibilityEnabled(sessionBus, progress)) return ok('on');
  if (repair) await enableAccessibility(sessionBus, progress);
  if (await isAccessibilityEnabled(sessionBus, progress))
    return ok('switched on; restart any application that shows no tree');
  return {
    status: 'warning',
    detail: 'off, so Qt applications and browsers that you started yourself may show no tree',
    fix: 'Run: terminator setup',
  };
}
