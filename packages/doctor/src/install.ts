import type { Check } from '@terminator-kit/accessibility';
import { messageOf } from '@terminator-kit/core';
import { runOnOurTerminal } from '@terminator-kit/process';

interface InstallOptions {
  /** The package manager is told not to ask. */
  unasked: boolean;
  onStart(command: string): void;
}

/** Hands the terminal to the system's package manager, if anything is missing. Gives a check if that fails. */
export async function installMissing({ unasked, onStart }: InstallOptions): Promise<Check[]> {
  if (process.platform !== 'linux') return [];
  const driver = await import('@terminator-kit/driver-linux').catch(() => undefined);
  const [installer, ...args] = driver?.commandToInstallMissing({ unasked }) ?? [];
  if (!installer) return [];
  const command = [installer, ...args].join(' ');
  onStart(command);
  // A package manager that is ended halfway leaves the system broken.
  const detail = await runOnOurTerminal(installer, args, { independent: true }).then(
    ({ code, signal }) => code !== 0 && `${installer} ended with ${signal ?? `exit code ${code}`}`,
    messageOf,
  );
  if (!detail) return [];
  return [
    {
      name: 'Installation',
      status: 'failure',
      detail,
      fix: `Refresh the package lists, and run: ${command}`,
    },
  ];
}
