import { AutomationError } from '@terminator-kit/core';
import { realpathSync } from 'node:fs';
import type { System } from './native/system.ts';

export interface Permission {
  /** What System Settings calls it. */
  name: string;
  serves: string;
  granted(system: System): boolean;
  /** Has macOS show its dialog, which also enters the application in the list. */
  request(system: System): void;
}

export const ACCESSIBILITY: Permission = {
  name: 'Accessibility',
  serves: 'reading and driving applications',
  granted: ({ c }) => c.AXIsProcessTrusted() !== 0,
  request(system) {
    const { c } = system;
    system.scoped(() => {
      const options = c.CFDictionaryCreate(
        null,
        BigUint64Array.of(c.kAXTrustedCheckOptionPrompt),
        BigUint64Array.of(c.kCFBooleanTrue),
        1,
        c.kCFTypeDictionaryKeyCallBacks,
        c.kCFTypeDictionaryValueCallBacks,
      );
      c.AXIsProcessTrustedWithOptions(system.own(options));
    });
  },
};

export const SCREEN_RECORDING: Permission = {
  name: 'Screen Recording',
  serves: 'screenshots and OCR',
  granted: ({ c }) => c.CGPreflightScreenCaptureAccess(),
  request: ({ c }) => void c.CGRequestScreenCaptureAccess(),
};

export function stepsToGrant(permission: Permission): string {
  const later = permission === SCREEN_RECORDING ? ' (or Screen & System Audio Recording)' : '';
  return (
    `Open System Settings > Privacy & Security > ${permission.name}${later}. Switch on the application that started ` +
    `this program, such as Terminal or your editor. Under Claude Desktop it is Node itself, ${realpathSync(process.execPath)}, ` +
    'and another version of Node must be switched on again. Add it with + if it is not listed. Then quit and reopen that application.'
  );
}

export function denied(permission: Permission): AutomationError {
  const message = `macOS has not granted the ${permission.name} permission, needed for ${permission.serves}`;
  return new AutomationError('PermissionDenied', message, { hint: stepsToGrant(permission) });
}

const requested = new WeakMap<System, Set<Permission>>();

/** Without a permission macOS reports no error: it drops the input, or leaves the windows out of the picture. */
export function requirePermission(system: System, permission: Permission): void {
  if (permission.granted(system)) return;
  // Only a request from this very process makes macOS list the program that it holds responsible.
  const asked = requested.get(system) ?? new Set();
  if (!asked.has(permission)) permission.request(system);
  requested.set(system, asked.add(permission));
  throw denied(permission);
}
