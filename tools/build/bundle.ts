import { build, type BuildOptions } from 'esbuild';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { asPart, launchersOf, librariesApart, libraryBuilds, PARTS } from './commands.ts';
import { externalPackages, readManifest } from './manifest.ts';
import { licenceNotices } from './notices.ts';
import { dropUnusedSchemas } from './unused-schemas.ts';

/** Entries that run outside Node, as in the sandbox. Each is one file that shares no chunk. */
const STANDALONE = ['script-sdk', 'fleet-workflow'];

const FOR_TESTS_ONLY = /^packages\/(?:driver-memory|[^/]+\/src\/(?:.+\/)?testing)\//;

/** Bundles each `src/entries/NAME.ts` to `dist/NAME.js`. */
export async function bundle(root: string, entries: string[]): Promise<void> {
  const manifest = readManifest(root);
  const named = entries.map((file) => ({ in: file, out: basename(file, '.ts') }));
  const twice = named.find(({ out }, index) => named.findIndex((other) => other.out === out) !== index);
  if (twice) throw new Error(`Two entries are named ${twice.out}`);
  const shared = {
    absWorkingDir: root,
    outdir: 'dist',
    bundle: true,
    format: 'esm',
    target: 'node20.19',
    legalComments: 'none',
    metafile: true,
    write: false,
    logLevel: 'warning',
  } satisfies BuildOptions;
  const forNode = {
    ...shared,
    platform: 'node',
    splitting: true,
    external: externalPackages(manifest),
    alias: {
      // Its default build hides its own require() calls from the bundler.
      'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
      // The one for Node loads an Ajv of its own at every start, for checks that our servers never ask for.
      '@modelcontextprotocol/server/_shims':
        './node_modules/@modelcontextprotocol/server/dist/shimsBrowser.mjs',
    },
  } satisfies BuildOptions;
  const bins = new Set(Object.values(manifest.bin ?? {}).map((file) => basename(file, '.cjs')));
  const isCommand = ({ out }: { out: string }): boolean => bins.has(out);
  const results = await Promise.all([
    build({
      ...forNode,
      entryPoints: named.filter(isCommand),
      outdir: `dist/${PARTS}`,
      chunkNames: '[name]-[hash]',
      plugins: [dropUnusedSchemas, librariesApart],
    }),
    ...libraryBuilds(root).map((options) => build({ ...forNode, ...options, metafile: true, write: false })),
    build({
      ...forNode,
      entryPoints: named.filter((entry) => !isCommand(entry) && !STANDALONE.includes(entry.out)),
      chunkNames: 'chunks/[name]-[hash]',
      // Bundled CommonJS libraries call require() for Node's own modules.
      banner: {
        js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
      },
    }),
    build({
      ...shared,
      entryPoints: named.filter(({ out }) => STANDALONE.includes(out)),
      platform: 'neutral',
      external: externalPackages(manifest),
    }),
  ]);

  const inputs = results
    .flatMap(({ metafile }) => Object.values(metafile.outputs))
    .flatMap(({ inputs }) => Object.keys(inputs));
  const stray = inputs.find((input) => FOR_TESTS_ONLY.test(input));
  if (stray) throw new Error(`${stray} is only for tests, and must not be published`);

  const outputs = results.flatMap(({ outputFiles }) => outputFiles);
  const partsFolder = join(root, 'dist', PARTS);
  const files = await Promise.all([
    ...outputs.map((file) => (dirname(file.path) === partsFolder ? asPart(file) : file)),
    ...[...bins].map((name) => launchersOf(root, name)),
  ]);
  const dist = join(root, 'dist');
  rmSync(dist, { recursive: true, force: true });
  for (const { path, text } of files.flat()) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
  writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), licenceNotices(root, inputs));
}
