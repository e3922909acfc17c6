import { packageRoot } from '@terminator-kit/core';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { eventually, run, succeeded } from './commands.ts';

/** A program from an `npm:` line of tools/setup/needs/test.txt. */
export function npmProgram(packageName: string, bin: string): string {
  return join(packageRoot(), 'node_modules/.cache/programs', packageName, 'node_modules/.bin', bin);
}

/** The oldest Node that the package supports, the one that it is developed on, and for long tests the newest. */
export const NODES = {
  20: npmProgram('node', 'node'),
  24: join(packageRoot(), 'node_modules/node/bin/node'),
  26: join(packageRoot(), 'node_modules/.cache/programs/node-26/bin/node'),
};

/** A PATH whose `node` is that version, without the checkout's own programs. */
export function pathWithNode(version: keyof typeof NODES): string {
  const others = process.env.PATH!.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  return [dirname(NODES[version]), ...others].join(delimiter);
}

/** Runs npm as a user would outside this checkout, with this machine's registry settings and cache. */
export function npm(args: string[], cwd: string, node: keyof typeof NODES = 24): Promise<string> {
  const inherited =
    /^(npm_(package_|lifecycle_|command|execpath|node_execpath|config_(local_prefix|loglevel))|INIT_CWD)/;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));
  Object.assign(env, {
    PATH: pathWithNode(node),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
  });
  return succeeded(run('npm', args, { cwd, env, timeoutMs: 400_000 }));
}

/** A project outside the checkout that depends on the package from `spec`. */
export async function installInto(
  project: string,
  spec: string,
  node: keyof typeof NODES = 24,
): Promise<void> {
  mkdirSync(project, { recursive: true });
  writeFileSync(join(project, 'package.json'), '{ "private": true }\n');
  await npm(['install', spec], project, node);
}

/**
 * The checkout, packed and installed once for the whole test run. Scripts written anywhere under `project`
 * can import `terminator-kit`; give each test a folder of its own there.
 */
export async function installedPackage() {
  const project = join(process.env.TEST_RUN_FOLDER!, 'installed package');
  const outcome = join(project, 'outcome');
  // Only the worker that creates the folder installs; the others wait for its outcome.
  if (created(project)) {
    const failure = await packAndInstall(project).then(() => '', String);
    writeFileSync(`${outcome}.new`, failure);
    renameSync(`${outcome}.new`, outcome);
  }
  await eventually(() => existsSync(outcome), 400_000);
  const failure = readFileSync(outcome, 'utf8');
  if (failure) throw new Error(failure);
  return {
    project,
    root: join(project, 'node_modules', 'terminator-kit'),
    bin: (name: string) => join(project, 'node_modules', '.bin', name),
  };
}

function created(folder: string): boolean {
  try {
    mkdirSync(folder);
    return true;
  } catch (error) {
    if (error.code === 'EEXIST') return false;
    throw error;
  }
}

/** Gives the tarball's path. */
export async function packInto(folder: string): Promise<string> {
  const printed = await npm(['pack', '--silent', '--pack-destination', folder], packageRoot());
  return join(folder, printed.trim().split('\n').at(-1)!);
}

async function packAndInstall(project: string): Promise<void> {
  await installInto(project, await packInto(project));
}
