import { namesIn } from '@terminator-kit/core';
import { homedir } from 'node:os';
import { relative, resolve } from 'node:path';
import { tinyglobby } from '../on-demand.cjs';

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
  const files = new Set<string>();
  for (const line of patternLines(patterns)) {
    const pattern = relative(root, absolutePattern(root, line.replace(/^!/, ''))) || '.';
    const found = tinyglobby().globSync([pattern, `${pattern}/**`], { cwd: root, dot: true, absolute: true });
    // Sorting on a lowest separator gives the order of a depth-first walk.
    const walked = found.map((file) => file.replaceAll('/', '\0')).sort();
    for (const file of walked) files[line.startsWith('!') ? 'delete' : 'add'](file.replaceAll('\0', '/'));
  }
  return [...files];
}

/** The names of the folders directly in `parent` that match, or with a leading `!` that do not. Sorted. */
export function matchFolders(parent: string, pattern: string): string[] {
  const patterns = /^!(?!\()/.test(pattern) ? ['*', pattern] : [pattern];
  const options = { cwd: parent, onlyDirectories: true, expandDirectories: false };
  const found = new Set(tinyglobby().globSync(patterns, options));
  return namesIn(parent)
    .filter((name) => found.has(`${name}/`))
    .sort();
}
