import { dataDirectory } from '@terminator-kit/core';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const CONSENT_COMMAND = 'terminator setup --allow-wayland-input';

function consentFile(env: NodeJS.ProcessEnv): string {
  const data = env.XDG_DATA_HOME || (env.HOME ? join(env.HOME, '.local/share') : dataDirectory(env));
  return join(data, 'terminator', 'allow-wayland-input');
}

export function hasConsent(env: NodeJS.ProcessEnv): boolean {
  return existsSync(consentFile(env));
}

/** Gives the file whose being there says so. */
export function giveConsent(env: NodeJS.ProcessEnv): string {
  const file = consentFile(env);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(
    file,
    'Terminator may send input to a GNOME desktop, and see it. Delete this file to forbid that.\n',
  );
  return file;
}
