import ignore, { type Ignore } from 'ignore';
import { type Dirent, existsSync, readdir, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';

type Listed = (error: Error | null, entries: Dirent[]) => void;

/**
 * A `readdir` that leaves out what `.gitignore` files name, so that a walk never enters an ignored folder.
 * The files that count are those from the root of `folder`'s repository down, or outside one from `folder` down.
 * All matching of a folder's entries, the walker's too, happens inside `handOver`.
 */
export function readdirUnignored(
  folder: string,
  handOver: (work: () => void, count: number) => void,
): typeof readdir {
  const root = repositoryAround(resolve(folder)) ?? resolve(folder);
  const known = new Map<string, Ignore>();
  const rulesIn = (names: string[]): Ignore => {
    const prefix = names.map((name) => `${name}/`).join('');
    let rules = known.get(prefix);
    if (rules) return rules;
    rules = names.length > 0 ? rulesIn(names.slice(0, -1)) : ignore({ allowRelativePaths: true });
    const own = rulesOf(join(root, ...names)).map((rule) => fromRoot(rule, prefix));
    if (own.length > 0) rules = ignore({ allowRelativePaths: true }).add(rules).add(own);
    known.set(prefix, rules);
    return rules;
  };
  const list = (path: string, _options: unknown, done: Listed): void => {
    const names = relative(root, path).split(sep).filter(Boolean);
    const isKept = (entry: Dirent): boolean =>
      names[0] === '..' ||
      !rulesIn(names).ignores([...names, entry.name].join('/') + (entry.isDirectory() ? '/' : ''));
    readdir(path, { withFileTypes: true }, (error, entries = []) =>
      handOver(() => done(error, entries.filter(isKept)), entries.length),
    );
  };
  return list as typeof readdir;
}

function repositoryAround(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryAround(dirname(folder));
}

function rulesOf(folder: string): string[] {
  try {
    // Git compares bytes, so a rule in another encoding just matches nothing here.
    const lines = new TextDecoder().decode(readFileSync(join(folder, '.gitignore'))).split(/\r?\n/);
    return lines.filter((line) => line.trim() !== '' && !line.startsWith('#'));
  } catch {
    return [];
  }
}

/** A rule with a slash before its end is anchored to its own folder; any other holds at every depth below. */
function fromRoot(rule: string, prefix: string): string {
  const [, negation = '', pattern = ''] = /^(!?)(.*)$/s.exec(rule) ?? [];
  const below = /\/./.test(pattern.trimEnd()) ? pattern.replace(/^\//, '') : `**/${pattern}`;
  return `${negation}/${prefix.replace(/[\\*?[]/g, '\\$&')}${below}`;
}
