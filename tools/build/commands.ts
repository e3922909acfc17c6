import { build, type OutputFile, transform } from 'esbuild';
import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';

/** The folder in dist/ for what the commands are made of. */
export const PARTS = 'commands';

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
  const hash = createHash('sha256').update(code).digest('hex').slice(0, 32);
  return { path, text: `// ${hash}\n(function (require, module, __url) {\n"use strict";\n${code}})\n` };
}

/** The file that a user starts. */
export async function launcherOf(root: string, path: string): Promise<Built> {
  const { outputFiles } = await build({
    stdin: {
      contents: `import { runCommand } from './run-command.ts';
runCommand(new URL('./${PARTS}/${basename(path)}', import.meta.url));`,
      resolveDir: join(root, 'tools/build/runtime'),
    },
    absWorkingDir: root,
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    banner: { js: '#!/usr/bin/env node' },
    write: false,
  });
  return { path, text: outputFiles.map(({ text }) => text).join('') };
}
