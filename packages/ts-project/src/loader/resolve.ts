import { isFile, messageOf } from '@terminator-kit/core/basics';
import { createPathsMatcher, getTsconfig } from 'get-tsconfig';
import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { packageOf } from '../project.ts';
import { MissingModule } from './packages.ts';

const ENDINGS = ['.ts', '.mts', '.cts', '.js', '.mjs', '.cjs', '.json'];

/** Gives a function that finds the project's own file for an import, by its path or by tsconfig's `paths`. */
export function fileResolver(entry: string): (name: string, from: string) => string | undefined {
  let aliases: ((name: string) => string[]) | undefined;
  return (name, from) => {
    if (name.startsWith('file:')) return fileAt(fileURLToPath(name));
    if (/^\.\.?(?:$|[\\/])/.test(name) || isAbsolute(name)) return fileAt(resolve(dirname(from), name));
    aliases ??= aliasesFor(entry);
    // A path that leads to declarations is there for the compiler.
    return aliases(name)
      .map(fileAt)
      .find((file) => file && !/\.d\.[cm]?ts$/.test(file));
  };
}

function aliasesFor(entry: string): (name: string) => string[] {
  try {
    const tsconfig = getTsconfig(dirname(entry));
    return (tsconfig && createPathsMatcher(tsconfig)) ?? (() => []);
  } catch (error) {
    // It may extend a package that is not installed yet. That matters only to an import which needs its paths.
    const base = /^File '(.+)' not found/.exec(messageOf(error))?.[1];
    return (name) => {
      const folders = createRequire(entry).resolve.paths(name) ?? [];
      if (folders.some((folder) => existsSync(join(folder, packageOf(name))))) return [];
      throw base ? new MissingModule(base, entry) : error;
    };
  }
}

function fileAt(path: string): string | undefined {
  const candidates = [
    // TypeScript has files import each other by the names that they would have once compiled.
    path.replace(/\.([cm]?)js$/, '.$1ts'),
    path,
    ...ENDINGS.map((ending) => path + ending),
    ...ENDINGS.map((ending) => resolve(path, `index${ending}`)),
  ];
  const found = candidates.find(isFile);
  return found && realpathSync(found);
}
