import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root, say } from './run.js';
import { fingerprint, unlessDone } from './stamp.js';

/** Brings dist/ up to date. Declarations take most of the time, and only a package that is handed on needs them. */
export async function build({ declarations = false } = {}) {
  const sources = sourceFiles();
  const input = fingerprint([...sources, ...filesUnder('tools/build'), 'package.json', 'package-lock.json']);
  const entries = sources.filter((file) => /\/src\/entries\/[^/]+\.ts$/.test(file));
  await unlessDone(join(root, 'dist', '.bundle-stamp'), input, async () => {
    say('building dist/');
    await (await loadBuilder()).bundle(root, entries);
  });
  if (!declarations) return;
  await unlessDone(join(root, 'dist', '.declarations-stamp'), input, async () => {
    say('building the type declarations');
    await (await loadBuilder()).bundleDeclarations(root, entries);
  });
}

function sourceFiles() {
  return ['apps', 'packages']
    .flatMap((group) => readdirSync(join(root, group)).map((name) => `${group}/${name}/src`))
    .filter((folder) => existsSync(join(root, folder)))
    .flatMap(filesUnder)
    .filter((file) => !/\.(test|long|macos)\.ts$|\/(testing|fixtures)\//.test(file));
}

/**
 * @param {string} folder
 * @returns {string[]}
 */
function filesUnder(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(`${folder}/${entry.name}`) : [`${folder}/${entry.name}`],
  );
}

/**
 * The builder is TypeScript, which Node 20 cannot run as it is.
 * @returns {Promise<typeof import('../build/index.ts')>}
 */
async function loadBuilder() {
  const outfile = join(root, 'node_modules', '.cache', 'builder.mjs');
  const esbuild = await import('esbuild');
  await esbuild.build({
    entryPoints: [join(root, 'tools', 'build', 'index.ts')],
    outfile,
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
  });
  return import(pathToFileURL(outfile).href);
}
