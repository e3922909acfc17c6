import { build, type BuildOptions } from 'esbuild';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { externalPackages, readManifest } from './manifest.ts';
import { licenceNotices } from './notices.ts';

/** Entries that run outside Node, as in the sandbox. Each is one file that shares no chunk. */
const STANDALONE = ['script-sdk', 'fleet-workflow'];

const FOR_TESTS_ONLY = /^packages\/(?:driver-memory|[^/]+\/src\/(?:.+\/)?testing)\//;

const SHEBANG = '#!/usr/bin/env node\n';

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
  const results = await Promise.all([
    build({
      ...shared,
      entryPoints: named.filter(({ out }) => !STANDALONE.includes(out)),
      platform: 'node',
      splitting: true,
      chunkNames: 'chunks/[name]-[hash]',
      external: externalPackages(manifest),
      alias: {
        // Its default build hides its own require() calls from the bundler.
        'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
        // The one for Node loads an Ajv of its own at every start, for checks that our servers never ask for.
        '@modelcontextprotocol/server/_shims':
          './node_modules/@modelcontextprotocol/server/dist/shimsBrowser.mjs',
      },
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

  const dist = join(root, 'dist');
  const bins = Object.values(manifest.bin ?? {}).map((file) => join(root, file));
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  for (const { path, text } of results.flatMap(({ outputFiles }) => outputFiles)) {
    mkdirSync(dirname(path), { recursive: true });
    if (bins.includes(path))
      writeFileSync(path, text.startsWith('#!') ? text : SHEBANG + text, { mode: 0o755 });
    else writeFileSync(path, text);
  }
  writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), licenceNotices(root, inputs));
}
