import { AutomationError, didYouMean, type Progress } from '@terminator-kit/core';
import { findWindowsProgram, runProgram } from '@terminator-kit/process';
import { textFrom, WIN, win } from '@terminator-kit/win32';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const APP_PATHS = 'Software\\Microsoft\\Windows\\CurrentVersion\\App Paths';
const MAX_PATH_LENGTH = 4096;
const LIST_START_MENU =
  '[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false); ConvertTo-Json -InputObject @(Get-StartApps)';
/** Two letters or more, since one is a drive. */
const URL_SCHEME = /^[a-z][a-z\d+.-]+:/i;

export interface Target {
  /** What the shell is asked to open. */
  file: string;
  /** The Start menu's id for it. */
  applicationId?: string;
}

interface StartMenuEntry {
  Name: string;
  AppID: string;
}

/** In order: a URL or a path, a program on PATH, a registered program, and an entry of the Start menu. */
export async function resolveApplication(
  name: string,
  env: NodeJS.ProcessEnv,
  progress: Progress,
): Promise<Target> {
  const storeId =
    /^(?:uwp:|shell:AppsFolder\\)(.+)$/i.exec(name)?.[1] ?? /^[\w.-]+_\w+![\w.]+$/.exec(name)?.[0];
  if (storeId) return startMenuTarget(storeId);
  const program = findWindowsProgram(name, env);
  if (program) return { file: program };
  if (URL_SCHEME.test(name) || /[\\/]/.test(name)) return resolveLocation(name);
  const registered = registeredPath(name);
  if (registered) return { file: registered };
  return startMenuTarget(pickEntry(name, await readStartMenu(env, progress)).AppID);
}

export function resolveLocation(location: string): Target {
  if (URL_SCHEME.test(location)) return { file: location };
  const file = resolve(location);
  if (existsSync(file)) return { file };
  throw new AutomationError('NotFound', `${file} does not exist`);
}

/** A whole name wins; a part of one serves only if a single entry has it. */
export function pickEntry(name: string, entries: readonly StartMenuEntry[]): StartMenuEntry {
  const wanted = name.toLowerCase();
  const near = entries.filter(({ Name }) => Name.toLowerCase().includes(wanted));
  const entry =
    near.find(({ Name }) => Name.toLowerCase() === wanted) ?? (near.length === 1 ? near[0] : undefined);
  if (entry) return entry;
  const names = (near.length > 0 ? near : entries).map(({ Name }) => Name);
  if (near.length > 0)
    throw new AutomationError('LaunchFailed', `"${name}" could be any of: ${names.slice(0, 10).join(', ')}`);
  throw new AutomationError('LaunchFailed', `No application is named "${name}".${didYouMean(name, names)}`, {
    hint: 'Give a program on PATH, its full path, or its name in the Start menu.',
  });
}

function startMenuTarget(applicationId: string): Target {
  return { file: `shell:AppsFolder\\${applicationId}`, applicationId };
}

function registeredPath(name: string): string | undefined {
  const key = `${APP_PATHS}\\${name.replace(/(\.exe)?$/i, '.exe')}`;
  return [WIN.HKEY_CURRENT_USER, WIN.HKEY_LOCAL_MACHINE]
    .map((root) =>
      textFrom(MAX_PATH_LENGTH, (out) =>
        win.RegGetValueW(root, key, null, WIN.RRF_RT_REG_SZ, null, out, Uint32Array.of(out.length)),
      ),
    )
    .map((path) => path.replaceAll('"', ''))
    .find((path) => path !== '' && existsSync(path));
}

/** Empty where there is no Start menu, as on Server Core. */
async function readStartMenu(env: NodeJS.ProcessEnv, progress: Progress): Promise<StartMenuEntry[]> {
  const args = ['-NoProfile', '-NonInteractive', '-Command', LIST_START_MENU];
  try {
    const program = findWindowsProgram('powershell', env) ?? 'powershell.exe';
    const { stdout } = await runProgram(program, args, { env, signal: progress.signal, input: '' });
    return JSON.parse(stdout) as StartMenuEntry[];
  } catch {
    progress.throwIfEnded();
    return [];
  }
}
