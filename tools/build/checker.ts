import { cpSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/**
 * Copies the compiler and Node's types to `dist/checker`, so that a workflow is checked with nothing installed.
 */
export function copyChecker(root: string): void {
  const folderOf = (name: string, from: string): string =>
    dirname(createRequire(join(from, 'package.json')).resolve(`${name}/package.json`));
  const checker = join(root, 'dist', 'checker');
  const typescript = folderOf('typescript', join(root, 'tools'));
  const copy = (from: string, to: string): void =>
    cpSync(join(typescript, from), join(checker, 'typescript', to));
  copy('lib/_tsc.js', 'tsc.cjs');
  // The loader's, for the syntax that its quick compiler lacks.
  copy('lib/typescript.js', 'library.cjs');
  for (const name of ['LICENSE.txt', 'ThirdPartyNoticeText.txt']) copy(name, name);
  for (const name of readdirSync(join(typescript, 'lib'))) if (/^lib\./.test(name)) copy(`lib/${name}`, name);

  const node = folderOf('@types/node', join(root, 'tools'));
  for (const [from, to] of [
    [node, 'node'],
    [folderOf('undici-types', node), 'undici-types'],
  ] as const)
    cpSync(from, join(checker, to), {
      recursive: true,
      filter: (path) => /(?:\.d\.ts|LICENSE|package\.json)$/.test(path) || statSync(path).isDirectory(),
    });
}
