import type { Check } from '@terminator-kit/accessibility';
import { findBrowser } from '@terminator-kit/browser';
import { messageOf, packageRoot, packageVersion, Progress } from '@terminator-kit/core';
import { runProgram } from '@terminator-kit/process';
import { release, type } from 'node:os';

const ISOLATED_VM_NODE = 22;
const LOAD_TIMEOUT_MS = 30_000;
const REINSTALL =
  'Install this package again, with its optional dependencies: npm install --include=optional terminator-kit';

type PlatformChecks = (
  options: { repair: boolean; allowWaylandInput: boolean },
  progress: Progress,
) => Promise<Check[]> | Check[];

const PLATFORMS: Partial<Record<NodeJS.Platform, () => Promise<PlatformChecks>>> = {
  linux: async () => (await import('@terminator-kit/driver-linux')).checkLinux,
  darwin: async () => (await import('@terminator-kit/driver-macos')).checkMac,
  async win32() {
    const { checkWindows } = await import('@terminator-kit/driver-windows');
    return (_, progress) => checkWindows(progress);
  },
};

/** With `repair`, what can be switched on or asked for is. */
export async function runChecks(repair: boolean, allowWaylandInput = false): Promise<Check[]> {
  return [await checkSandbox(), checkBrowser(), ...(await checkPlatform(repair, allowWaylandInput))];
}

/** Loaded in a process of its own, since a build for another Node may crash the one that loads it. */
async function checkSandbox(): Promise<Check> {
  const [name, node] = ['Script sandbox', process.versions.node];
  const portable: Check = { name, status: 'ok', detail: `QuickJS in WebAssembly on Node.js ${node}` };
  if (Number.parseInt(node) < ISOLATED_VM_NODE) return portable;
  const args = ['--no-node-snapshot', '--input-type=commonjs', '-e', "require('isolated-vm')"];
  const options = { cwd: packageRoot(), timeoutMs: LOAD_TIMEOUT_MS };
  const loaded = await runProgram(process.execPath, args, options).catch(() => undefined);
  return loaded?.exitCode === 0 ? { name, status: 'ok', detail: `isolated-vm on Node.js ${node}` } : portable;
}

function checkBrowser(): Check {
  let detail = 'none found, needed for navigate_browser and execute_browser_script';
  try {
    const browser = findBrowser(process.env);
    if (browser) return { name: 'Browser', status: 'ok', detail: browser.executable };
  } catch (error) {
    detail = messageOf(error);
  }
  const example = process.platform === 'linux' ? ' (on Debian: sudo apt-get install chromium)' : '';
  const fix = `Install Chromium, Chrome, Edge, Brave or Firefox${example}, or set TERMINATOR_BROWSER to its path.`;
  return { name: 'Browser', status: 'warning', detail, fix };
}

async function checkPlatform(repair: boolean, allowWaylandInput: boolean): Promise<Check[]> {
  let check: PlatformChecks | undefined;
  try {
    check = await PLATFORMS[process.platform]?.();
  } catch (error) {
    return [{ name: 'Native calls', status: 'failure', detail: messageOf(error), fix: REINSTALL }];
  }
  if (check) return Progress.run({}, async (progress) => check({ repair, allowWaylandInput }, progress));
  const detail = `there is no driver for ${process.platform}`;
  return [{ name: 'Platform', status: 'failure', detail, fix: 'Run on Linux, Windows or macOS.' }];
}

/** What a bug report needs to know. */
export function versionCheck(): Check {
  const detail = `terminator-kit ${packageVersion()} on ${type()} ${release()} ${process.arch}`;
  return { name: 'Version', status: 'ok', detail };
}

export function isReady(checks: readonly Check[]): boolean {
  return checks.every(({ status }) => status !== 'failure');
}
