import type { Check } from '@terminator-kit/accessibility';
import { type Progress, toAutomationError } from '@terminator-kit/core';
import { findWindowsProgram } from '@terminator-kit/process';
import { startTreeHost } from './driver.ts';
import { listMonitors } from './screen/monitors.ts';
import { isElevated } from './session/elevation.ts';
import { requireInputDesktop } from './session/input-desktop.ts';

const CHECK_TIMEOUT_MS = 30_000;

export async function checkWindows(progress: Progress): Promise<Check[]> {
  const accessibility = await attempt('Accessibility', () =>
    progress.within({ timeoutMs: CHECK_TIMEOUT_MS, what: 'Starting UI Automation' }, checkApi),
  );
  if (accessibility.status === 'failure') return [accessibility];
  const rights = isElevated()
    ? 'administrator: elevated applications can be driven too'
    : 'standard: elevated applications cannot be driven';
  return [
    accessibility,
    await attempt('Desktop', checkDesktop),
    { name: 'Rights', status: 'ok', detail: rights },
    {
      name: 'OCR',
      status: 'ok',
      detail: findWindowsProgram('tesseract', process.env) ?? "Windows' own, which --self-test tries",
    },
  ];
}

async function checkApi(progress: Progress): Promise<Omit<Check, 'name'>> {
  const host = await startTreeHost(process.env, progress);
  const { name, reason } = await host.read(0, 'api', [], progress).finally(() => host.close());
  if (!reason) return { status: 'ok', detail: name };
  return {
    status: 'warning',
    detail: `${name}, because ${reason}`,
    fix: 'Tables, ranges and automation ids cannot be read without UI Automation.',
  };
}

async function checkDesktop(): Promise<Omit<Check, 'name'>> {
  requireInputDesktop();
  const monitors = listMonitors().map(
    ({ width, height, scaleFactor }) => `${width}x${height} at ${100 * scaleFactor}%`,
  );
  return { status: 'ok', detail: monitors.join(', ') };
}

async function attempt(name: string, check: () => Promise<Omit<Check, 'name'>>): Promise<Check> {
  try {
    return { name, ...(await check()) };
  } catch (error) {
    const { message, hint } = toAutomationError(error);
    return { name, status: 'failure', detail: message, fix: hint };
  }
}
