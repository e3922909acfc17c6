import {
  AutomationError,
  finishesWithin,
  hasCode,
  objectSchema,
  type Progress,
  shorten,
  UserPattern,
} from '@terminator-kit/core';
import { statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { baseFolder, defineFileTool, folderField, resolvePath } from './places.ts';
import { linesOf, TextDocument } from './text-document.ts';

const MOST_PATHS = 100;
const GLOB_MS_PER_FOLDER = 1000;
const LONGEST_LINE = 500;

export const globFiles = defineFileTool({
  name: 'glob_files',
  description: `List up to ${MOST_PATHS} files that match a glob, without hidden and git-ignored ones.`,
  effect: 'read',
  input: objectSchema({ pattern: { type: 'string', minLength: 1 }, ...folderField }, ['pattern']),
  async run(args, call) {
    const { paths } = await listFiles(args.pattern, baseFolder(args, call), call.progress);
    if (paths.length === 0) return { data: `No file matches ${args.pattern}` };
    const rest = paths.length - MOST_PATHS;
    const more = rest > 0 ? [`${rest} more match. Narrow the pattern to see them.`] : [];
    return { data: [...paths.slice(0, MOST_PATHS), ...more].join('\n') };
  },
});

export const grepFiles = defineFileTool({
  name: 'grep_files',
  description: 'Search text files for a regular expression, without hidden and git-ignored ones.',
  effect: 'read',
  input: objectSchema(
    {
      pattern: { type: 'string', minLength: 1 },
      glob: { type: 'string' },
      ignore_case: { type: 'boolean', default: false },
      context_lines: { type: 'integer', minimum: 0, default: 2 },
      max_results: { type: 'integer', minimum: 1, default: 50 },
      ...folderField,
    },
    ['pattern'],
  ),
  async run(args, call) {
    const pattern = await compile(args.pattern, args.ignore_case);
    const glob = args.glob?.includes('/') ? args.glob : `**/${args.glob || '*'}`;
    const { folder, paths } = await listFiles(glob, baseFolder(args, call), call.progress);
    const blocks: string[] = [];
    let [room, skipped] = [args.max_results, 0];
    for (const path of paths) {
      await call.progress.race(nextTurn());
      const lines = readableLines(resolve(folder, path));
      if (!lines) skipped++;
      const hits = lines ? await pattern.matching(lines, room + 1, call.progress) : [];
      blocks.push(...excerpts(path, lines ?? [], hits.slice(0, room), args.context_lines));
      room -= hits.length;
      if (room < 0) break;
    }
    const report = [blocks.join('\n--\n') || `No line matches ${args.pattern}`];
    if (room < 0) report.push(`Stopped at ${args.max_results} matches. Raise max_results for more.`);
    if (skipped > 0)
      report.push(`Files not searched, being binary, not UTF-8, too large or unreadable: ${skipped}.`);
    return { data: report.join('\n') };
  },
});

async function listFiles(
  pattern: string,
  base: string | undefined,
  progress: Progress,
): Promise<{ folder: string; paths: string[] }> {
  const [{ glob }, { readdirUnignored }] = await Promise.all([
    import('tinyglobby'),
    import('./git-ignore.ts'),
  ]);
  // The folder decides which ignore files count, so an absolute pattern starts at its own fixed part.
  const [, fixed = '', rest = pattern] = (isAbsolute(pattern) && /^([^*?[{(]*\/)(.*)$/.exec(pattern)) || [];
  const folder = fixed || resolvePath('.', base);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new AutomationError('NotFound', `There is no folder ${folder}`);
  const paths = await progress.race(
    new Promise<string[]>((resolve, reject) => {
      let isStuck = false;
      const readdir = readdirUnignored(folder, (match, count) => {
        if (isStuck || finishesWithin(GLOB_MS_PER_FOLDER + count, match)) return;
        isStuck = true;
        reject(
          new AutomationError('Timeout', `The glob ${pattern} takes too long`, {
            hint: 'Use fewer * in one name.',
          }),
        );
      });
      const options = { cwd: folder, fs: { readdir }, followSymbolicLinks: false, absolute: fixed !== '' };
      glob(rest, { ...options, signal: progress.signal }).then(resolve, reject);
    }),
  );
  return { folder, paths: paths.sort() };
}

function readableLines(path: string): string[] | undefined {
  try {
    return linesOf(TextDocument.open(path).text);
  } catch (error) {
    if (hasCode(error, 'InvalidFile', 'NotFound')) return undefined;
    throw error;
  }
}

function compile(pattern: string, ignoreCase: boolean): Promise<UserPattern> {
  // Terminator's patterns are Rust's, where (?i) sets the flag and \p{...} needs none.
  const source = pattern.replace(/^\(\?i\)/, '');
  return UserPattern.compile(
    source,
    `${ignoreCase || source !== pattern ? 'i' : ''}${/\\p\{/i.test(source) ? 'u' : ''}`,
  );
}

/** As grep prints them: `path:N:` before a match and `path-N-` before context, one block for lines that touch. */
function excerpts(
  path: string,
  lines: readonly string[],
  hits: readonly number[],
  context: number,
): string[] {
  const matched = new Set(hits);
  const blocks: string[][] = [];
  let next = -1;
  for (const hit of hits) {
    if (hit - context > next || blocks.length === 0) blocks.push([]);
    const end = Math.min(lines.length, hit + context + 1);
    for (next = Math.max(next, hit - context, 0); next < end; next++) {
      const line = lines[next] ?? '';
      const mark = matched.has(next) ? ':' : '-';
      const shown = shorten(line, LONGEST_LINE);
      blocks.at(-1)?.push(`${path}${mark}${next + 1}${mark}${shown}`);
    }
  }
  return blocks.map((block) => block.join('\n'));
}
