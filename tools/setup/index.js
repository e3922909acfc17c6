// Gets a checkout ready for one npm script. Plain JavaScript with no dependency: it runs on Node 20 before any install.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from './build.js';
import { restoreDependencies, undoLinkToTemporaryClone } from './global-git-install.js';
import { installDebianPackages, installPrograms, unpackDebianPackages } from './needs.js';
import { NESTED, npm, root, say, together } from './run.js';
import { fingerprint, unlessDone } from './stamp.js';

const modules = join(root, 'node_modules');

function installPackages() {
  return unlessDone(
    join(modules, '.cache', 'install-stamp'),
    fingerprint(['package-lock.json']),
    async () => {
      const fresh = !existsSync(join(modules, '.package-lock.json'));
      say(fresh ? 'installing npm packages' : 'updating npm packages');
      const install = [...(fresh ? ['ci'] : ['install', '--no-save']), '--include=dev'];
      try {
        await npm([...install, '--ignore-scripts=false']);
      } catch {
        // It has no ready build for some systems, such as an Intel Mac, and may not compile there.
        say('trying again without building isolated-vm, which only makes the script sandbox faster');
        await npm([...install, '--ignore-scripts']);
        await npm([
          'rebuild',
          ...packagesWithScripts().filter((name) => name !== 'isolated-vm'),
          '--ignore-scripts=false',
        ]);
      }
    },
  );
}

function packagesWithScripts() {
  /** @type {Record<string, { hasInstallScript?: boolean }>} */
  const packages = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8')).packages;
  return Object.keys(packages)
    .filter((path) => path.includes('node_modules/') && packages[path]?.hasInstallScript)
    .map((path) => path.replace(/.*node_modules\//, ''));
}

/** npm runs this after an install in the checkout, and before it packs or links the checkout. */
async function prepare() {
  const { env } = process;
  if (env[NESTED]) return;
  const globalFolder = undoLinkToTemporaryClone();
  // A global install from a git URL or a fresh clone comes here with nothing installed.
  if (!existsSync(join(modules, 'rollup-plugin-dts'))) {
    say('installing the build tools');
    await npm(['ci', '--omit=dev', '--ignore-scripts']);
  }
  const ownInstall =
    ['ci', 'install'].includes(env.npm_command ?? '') &&
    env.npm_config_global !== 'true' &&
    resolve(env.npm_config_local_prefix ?? '') === resolve(root);
  await build({ declarations: !ownInstall });
  if (globalFolder) await restoreDependencies(globalFolder);
}

/** @param {string[]} lists */
function setUp(lists, declarations = false) {
  // The lists name Linux programs. Other systems' suites use the system's own.
  const needs = process.platform === 'linux' ? lists : [];
  return together([
    installDebianPackages(needs),
    installPackages().then(() => together([installPrograms(needs), build({ declarations })])),
  ]).then(() => unpackDebianPackages(needs));
}

/** @type {Record<string, () => Promise<void>>} */
const targets = {
  prepare,
  packages: installPackages,
  bundle: () => setUp([]),
  build: () => setUp([], true),
  start: () => setUp(['start']),
  test: () => setUp(['start', 'test'], true),
  long: () => setUp(['start', 'test', 'long'], true),
  macos: () => setUp(['macos']),
  windows: () => setUp(process.platform === 'win32' ? [] : ['start', 'windows']),
  bench: () => setUp(['start', 'bench']),
};

const target = targets[process.argv[2] ?? ''];
try {
  if (!target) throw new Error(`name one of: ${Object.keys(targets).join(', ')}`);
  await target();
} catch (error) {
  say(error instanceof Error ? error.message : String(error));
  process.exitCode = 1;
}
