import { build, type BuildOptions, type OutputFile, type Plugin, transform } from 'esbuild';
import { createHash } from 'node:crypto';
import { join } from 'node:path';

/** The folder in dist/ for what the commands are made of. */
export const PARTS = 'commands';

/** Large libraries that many runs never call, and a package that depends on each. None may share state with another import. */
const LIBRARIES = [
  { part: 'yaml', name: 'yaml', user: 'core' },
  { part: 'png', name: 'pngjs', user: 'desktop' },
  { part: 'jsonc', name: 'jsonc-parser', user: 'workflow' },
  { part: 'blake3', name: '@noble/hashes/blake3.js', user: 'selector' },
];

/** Has our code import those from parts of their own. */
export const librariesApart: Plugin = {
  name: 'libraries-apart',
  setup(build) {
    build.onResolve({ filter: /^[^.]/ }, ({ path, importer }) => {
      const library = !importer.includes('node_modules') && LIBRARIES.find(({ name }) => name === path);
      return library ? { path: `./${library.part}.js`, external: true } : undefined;
    });
  },
};

/** What builds those parts. Each is looked for from its user, since the root may hold another version. */
export function libraryBuilds(root: string): BuildOptions[] {
  return LIBRARIES.map(({ part, name, user }) => ({
    stdin: { contents: `module.exports = require('${name}');`, resolveDir: join(root, 'packages', user) },
    outdir: undefined,
    outfile: `dist/${PARTS}/${part}.js`,
    splitting: false,
    format: 'cjs',
  }));
}

/** What the bundler writes for an import by names, each of which is then read where it is used. */
const NAMED_IMPORT = /^(var import_\w+ = require)(\("(?:\.\/|node:)[^"]+"\);)$/gm;

interface Built {
  path: string;
  text: string;
}

/**
 * Node 20 keeps no compiled code of a module, and later ones link modules slowly. So each module of a command becomes
 * a function in a script, which runtime/run-command.ts loads.
 */
export async function asPart({ path, text }: OutputFile): Promise<Built> {
  const { code } = await transform(text, {
    format: 'cjs',
    platform: 'node',
    target: 'node20.19',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__url' },
  });
  const wrapped = `(function (require, module, __url) {\n"use strict";\n${code.replace(NAMED_IMPORT, '$1.onFirstUse$2')}})`;
  const small = await transform(wrapped, { minifyWhitespace: true, lineLimit: 200, target: 'node20.19' });
  const hash = createHash('sha256').update(small.code).digest('hex').slice(0, 32);
  return { path, text: `// ${hash}\n${small.code}` };
}

/**
 * The file that a user starts is CommonJS, which spares Node 20 its loader of modules.
 * `dist/NAME.js` leads there, for those who import the command or hold its path.
 */
export async function launchersOf(root: string, name: string): Promise<Built[]> {
  const { outputFiles } = await build({
    stdin: {
      contents: `import { runCommand } from './run-command.ts';
runCommand(__dirname + '/${PARTS}', '${name}.js', require);`,
      resolveDir: join(root, 'tools/build/runtime'),
    },
    absWorkingDir: root,
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20.19',
    write: false,
  });
  const texts = {
    [`${name}.cjs`]: outputFiles.map(({ text }) => text).join(''),
    [`${name}.js`]: `import './${name}.cjs';\n`,
  };
  return Object.entries(texts).map(([file, text]) => ({
    path: join(root, 'dist', file),
    text: `#!/usr/bin/env node\n${text}`,
  }));
}
