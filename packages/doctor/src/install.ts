import type { Check } from '@terminator-kit/accessibility';
import { messageOf } from '@terminator-kit/core';
import { spawnSync } from 'node:child_process';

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
  const { status, signal, error } = spawnSync(installer, args, { stdio: 'inherit' });
  if (status === 0) return [];
  const detail = error ? messageOf(error) : `${installer} ended with ${signal ?? `exit code ${status}`}`;
  return [
    {
      name: 'Installation',
      status: 'failure',
      detail,
      fix: `Refresh the package lists, and run: ${command}`,
    },
  ];
}
