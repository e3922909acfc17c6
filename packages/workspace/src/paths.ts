import { unlessMissing } from '@terminator-kit/core';
import { realpathSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';

const NAMED = 10;

/** `a`, `a/b` and `a/b/c`, for a path as git writes it. */
export function stepsTo(path: string): string[] {
  const parts = path.split('/').filter(Boolean);
  return parts.map((_, index) => parts.slice(0, index + 1).join('/'));
}

/** Tells whether a path is one of these, or in a folder that is. */
export function coveredBy(paths: Iterable<string>): (path: string) => boolean {
  const all = new Set(paths);
  return (path) => all.has('') || stepsTo(path).some((step) => all.has(step));
}

/** The path from `root` as git writes it, if it lies within. */
export function within(root: string, path: string): string | undefined {
  const way = relative(root, path);
  return isAbsolute(way) || way.split(sep)[0] === '..' ? undefined : way.split(sep).join('/');
}

/** Those of the files and folders that lie below `root`, as git writes them. */
export function pathsWithin(root: string, paths: readonly string[]): string[] {
  return paths.flatMap((path) => within(root, unlessMissing(() => realpathSync.native(path)) ?? path) || []);
}

export function listSome(names: readonly string[]): string {
  const rest = names.length > NAMED ? ` and ${names.length - NAMED} more` : '';
  return names.slice(0, NAMED).join(', ') + rest;
}
