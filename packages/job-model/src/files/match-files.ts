import { namesIn } from '@terminator-kit/core';
import { homedir } from 'node:os';
import { join, relative, resolve, sep } from 'node:path';
import { tinyglobby } from '../on-demand.cjs';

/** The Actions toolkit knows `*`, `?` and `[…]` only. These have a meaning to the library that we match with. */
const CLASS_OR_PLAIN_SIGN = /\\.|\[[!^]?[^/\]]+\]|[(){}|+@![\]]/g;

/** The lines of multi-line patterns, less blank ones and comments. */
export function patternLines(patterns: string[]): string[] {
  return patterns
    .flatMap((pattern) => pattern.split('\n'))
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));
}

export function absolutePattern(root: string, pattern: string): string {
  return resolve(root, pattern.replace(/^~(?=\/|$)/, homedir()));
}

/** Files by the Actions toolkit's rules: a folder stands for its contents, and a later `!` takes back. */
export function matchFiles(root: string, patterns: string[]): string[] {
  return collect(root, patterns, (glob, wantsFolder) => {
    const globs = wantsFolder ? [`${glob}/**/*`] : [glob, `${glob}/**/*`];
    return tinyglobby().globSync(globs, { cwd: root, dot: true, absolute: true, expandDirectories: false });
  });
}

/** The files and folders that the patterns themselves name, as `actions/cache` takes them. */
export function matchPaths(root: string, patterns: string[]): string[] {
  return collect(root, patterns, (glob, onlyDirectories) => {
    if (glob === '.') return [root];
    const options = { cwd: root, dot: true, absolute: true, expandDirectories: false, onlyFiles: false };
    // A wildcard can match the "." that the library calls the root by.
    return tinyglobby()
      .globSync(glob, { ...options, onlyDirectories })
      .filter((path) => resolve(path) !== root);
  });
}

function collect(
  root: string,
  patterns: string[],
  find: (glob: string, wantsFolder: boolean) => string[],
): string[] {
  const paths = new Set<string>();
  for (const line of patternLines(patterns)) {
    const [signs = ''] = /^[!\s]*/.exec(line) ?? [];
    const takesBack = signs.split('!').length % 2 === 0;
    const pattern = relative(root, absolutePattern(root, line.slice(signs.length))) || '.';
    const glob = pattern
      .replaceAll(sep, '/')
      .replace(CLASS_OR_PLAIN_SIGN, (text) => (text.length === 1 ? `\\${text}` : text));
    // Sorting on a lowest separator gives the order of a depth-first walk.
    const walked = find(glob, line.endsWith('/'))
      .map((path) => path.replace(/\/$/, '').replaceAll('/', '\0'))
      .sort();
    for (const path of walked) paths[takesBack ? 'delete' : 'add'](join(path.replaceAll('\0', '/')));
  }
  return [...paths];
}

/** The names of the folders directly in `parent` that match, or with a leading `!` that do not. Sorted. */
export function matchFolders(parent: string, pattern: string): string[] {
  // Unlike a path, an artifact's name is matched with braces and groups such as `@(a|b)`.
  const glob = pattern.replace(/(?<![?*+@!])\(([^()]*)\)/g, '\\($1\\)');
  const patterns = /^!(?!\()/.test(glob) ? ['*', glob] : [glob];
  const options = { cwd: parent, onlyDirectories: true, expandDirectories: false };
  const found = new Set(tinyglobby().globSync(patterns, options));
  return namesIn(parent)
    .filter((name) => found.has(`${name}/`))
    .sort();
}
