import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isOnPath, npm, programs, run, say, together } from './run.js';
import { unlessDone } from './stamp.js';

/** @param {string[]} lists Names of files in needs/. */
function readNeeds(lists) {
  const lines = lists
    .flatMap((list) => readFileSync(new URL(`needs/${list}.txt`, import.meta.url), 'utf8').split('\n'))
    .map((line) => line.replace(/#.*/, '').trim());
  return [...new Set(lines)].filter(Boolean);
}

/**
 * These go under node_modules, so the npm packages come first.
 * @param {string[]} lists
 */
export function installPrograms(lists) {
  const needs = readNeeds(lists);
  /** @param {string} prefix */
  const from = (prefix) =>
    needs.filter((need) => need.startsWith(prefix)).map((need) => need.slice(prefix.length));
  const fromConda = async () => {
    await installCondaPackages(from('conda-forge:'), 'conda-forge');
    await installCondaPackages(from('conda-forge/win-64:'), 'conda-forge-win-64', ['--platform', 'win-64']);
    for (const need of from('conda-forge/apart:')) {
      const [folder = '', ...specs] = need.split(/\s+/);
      await installCondaPackages(specs, folder);
    }
  };
  return together([...from('npm:').map(installNpmProgram), fromConda()]);
}

/**
 * These go under node_modules, and need the package lists, so they come last.
 * @param {string[]} lists
 */
export async function unpackDebianPackages(lists) {
  const names = readNeeds(lists).flatMap((need) => /^unpacked:(.+)/.exec(need)?.[1] ?? []);
  if (names.length === 0 || !isOnPath('apt-get')) return;
  const folder = join(programs, 'unpacked');
  await unlessDone(join(folder, '.stamp'), names.join(' '), () => {
    say(`unpacking Debian packages: ${names.join(' ')}`);
    mkdirSync(folder, { recursive: true });
    const script =
      'cd "$0" && apt-get -qq download "$@" && for deb in *.deb; do dpkg -x "$deb" . && rm "$deb"; done';
    return run('sh', ['-c', script, folder, ...names]);
  });
}

/** @param {string[]} lists */
export async function installDebianPackages(lists) {
  const names = readNeeds(lists).filter((need) => !need.includes(':'));
  if (names.length === 0) return;
  if (!isOnPath('apt-get') || !isOnPath('dpkg-query')) {
    return say(
      `this system has no apt-get. Install its equivalents of these Debian packages: ${names.join(' ')}`,
    );
  }
  const query = spawnSync('dpkg-query', ['-W', '-f=${Package} ${db:Status-Status}\n', ...names], {
    encoding: 'utf8',
  });
  const installed = query.stdout.split('\n');
  const missing = names.filter((name) => !installed.includes(`${name} installed`));
  if (missing.length === 0) return;
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !isOnPath('sudo')) {
    throw new Error(`sudo is missing. As root, run: apt-get install ${missing.join(' ')}`);
  }
  say(`installing Debian packages${isRoot ? '' : ' with sudo'}: ${missing.join(' ')}`);
  /** @param {string[]} args */
  const aptGet = (...args) => {
    const command = [
      'DEBIAN_FRONTEND=noninteractive',
      'apt-get',
      '-qq',
      '-o',
      'DPkg::Lock::Timeout=300',
      ...args,
    ];
    return isRoot ? run('env', command) : run('sudo', ['env', ...command]);
  };
  try {
    await aptGet('update');
  } catch {
    say('a package source could not be updated; trying the lists that are here');
  }
  await aptGet('install', '-y', '--no-install-recommends', ...missing);
}

/** @param {string} spec */
function installNpmProgram(spec) {
  const folder = join(programs, spec.slice(0, spec.lastIndexOf('@')));
  return unlessDone(join(folder, '.stamp'), spec, () => {
    say(`installing ${spec}`);
    mkdirSync(folder, { recursive: true });
    return npm(['install', '--no-save', spec], folder);
  });
}

/**
 * @param {string[]} specs
 * @param {string} folder
 * @param {string[]} flags
 */
async function installCondaPackages(specs, folder, flags = []) {
  if (specs.length === 0) return;
  const manager = ['micromamba', 'mamba', 'conda'].find(isOnPath);
  if (!manager) return say(`micromamba is missing. Install it, or put these on PATH: ${specs.join(' ')}`);
  await unlessDone(join(programs, `${folder}.stamp`), specs.join(' '), () => {
    say(`installing from conda-forge: ${specs.join(' ')}`);
    const prefix = join(programs, folder);
    const source = ['--override-channels', '-c', 'conda-forge', ...flags];
    return run(manager, ['create', '-y', '-q', '-p', prefix, ...source, ...specs]);
  });
}
