import { AutomationError } from '@terminator-kit/core';
import { completeWindowsEnvironment, variableOf } from '@terminator-kit/process';
import { basename, join } from 'node:path';
import which from 'which';

/** The browsers that scripts can reach, with their commands, in the order that we look for them. */
const COMMANDS = {
  chromium: ['chromium', 'chromium-browser'],
  chrome: ['google-chrome', 'google-chrome-stable', 'chrome'],
  edge: ['microsoft-edge', 'microsoft-edge-stable', 'msedge'],
  brave: ['brave-browser', 'brave'],
  firefox: ['firefox', 'firefox-esr', 'firefox-bin', 'mozilla-firefox'],
};

export type Brand = keyof typeof COMMANDS;

const BRANDS = Object.keys(COMMANDS) as Brand[];

/** On Windows a browser is not on PATH, but in one of these below a folder for programs. */
const WINDOWS_PATHS: Record<Brand, string> = {
  chromium: 'Chromium/Application/chrome.exe',
  chrome: 'Google/Chrome/Application/chrome.exe',
  edge: 'Microsoft/Edge/Application/msedge.exe',
  brave: 'BraveSoftware/Brave-Browser/Application/brave.exe',
  firefox: 'Mozilla Firefox/firefox.exe',
};

/** On macOS it is in a bundle of this name. */
const MAC_NAMES: Record<Brand, string> = {
  chromium: 'Chromium',
  chrome: 'Google Chrome',
  edge: 'Microsoft Edge',
  brave: 'Brave Browser',
  firefox: 'Firefox',
};

export interface InstalledBrowser {
  brand: Brand;
  executable: string;
}

/** Which of them a process or a user means by `name`, if any. */
export function brandOf(name: string): Brand | undefined {
  const plain = basename(name.trim().toLowerCase(), '.exe').replaceAll(' ', '-');
  return BRANDS.find((brand) => brand === plain || COMMANDS[brand].includes(plain));
}

/**
 * `TERMINATOR_BROWSER`, else the preferred brand, else any: a file written for Chrome runs on Chromium.
 * Nothing stands in for Firefox.
 */
export function findBrowser(env: NodeJS.ProcessEnv, preferred?: Brand): InstalledBrowser | undefined {
  const onPath = (command: string): string | null =>
    which.sync(command, { path: variableOf(env, 'PATH'), nothrow: true });
  const chosen = env.TERMINATOR_BROWSER;
  if (chosen && (preferred !== 'firefox' || brandOf(chosen) === preferred)) {
    const executable = onPath(chosen);
    if (executable) return { brand: brandOf(chosen) ?? 'chromium', executable };
    throw new AutomationError(
      'MissingDependency',
      `TERMINATOR_BROWSER is "${chosen}", which is not a program`,
    );
  }
  const others = preferred === 'firefox' ? [] : BRANDS;
  for (const brand of preferred ? [preferred, ...others] : others) {
    const executable = [...COMMANDS[brand], ...windowsPaths(brand, env), ...macPaths(brand, env)]
      .map(onPath)
      .find(Boolean);
    if (executable) return { brand, executable };
  }
  return undefined;
}

export function installedBrowsers(env: NodeJS.ProcessEnv): InstalledBrowser[] {
  return BRANDS.flatMap((brand) => {
    const found = findBrowser(env, brand);
    return found?.brand === brand ? found : [];
  });
}

function macPaths(brand: Brand, { HOME = '/' }: NodeJS.ProcessEnv): string[] {
  if (process.platform !== 'darwin') return [];
  const name = MAC_NAMES[brand];
  const program = brand === 'firefox' ? brand : name;
  return [HOME, '/'].map((root) => join(root, 'Applications', `${name}.app`, 'Contents', 'MacOS', program));
}

function windowsPaths(brand: Brand, env: NodeJS.ProcessEnv): string[] {
  if (process.platform !== 'win32') return [];
  return ['ProgramFiles', 'ProgramFiles(x86)', 'LOCALAPPDATA']
    .flatMap((name) => variableOf(completeWindowsEnvironment(env), name) || [])
    .map((folder) => join(folder, WINDOWS_PATHS[brand]));
}
