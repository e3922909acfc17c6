import type { Owner } from '@terminator-kit/accessibility';
import { readFileSync } from 'node:fs';
import { JAVA_HINT } from './swing-bridge.ts';

const CHROMIUM_FAMILY = /chrom|edge|brave|vivaldi|opera|electron|^code|slack|discord/i;
const ACCESSIBLE_LIBRARIES = /\/lib(atk|atspi|gtk|Qt|jvm|xul)/;

/** Whether a process has loaded a toolkit that can join the accessibility bus. */
export function mayShowTree(pid: number): boolean {
  try {
    return ACCESSIBLE_LIBRARIES.test(readFileSync(`/proc/${pid}/maps`, 'latin1'));
  } catch {
    // It belongs to another user, or has gone.
    return true;
  }
}

/** What to try when a process has a window and shows no tree. */
export function accessibilityHint({ pid, processName }: Owner): string {
  if (processName === 'java') return JAVA_HINT;
  if (CHROMIUM_FAMILY.test(processName)) {
    return (
      'Its accessibility is switched off. Quit it and start it with open_application or navigate_browser, or as ' +
      `\`ACCESSIBILITY_ENABLED=1 ${processName} --force-renderer-accessibility\`.`
    );
  }
  return mayShowTree(pid)
    ? 'Start it with open_application, which switches accessibility on (Qt needs QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1).'
    : 'Its toolkit has no accessibility.';
}
