import { readTextFile } from '@terminator-kit/core';
import { isBuiltin } from 'node:module';
import { isAbsolute, resolve } from 'node:path';

export interface TypeProblem {
  /** Absolute. Absent for a fault in the options. */
  file?: string;
  line?: number;
  column?: number;
  /** Such as `TS2322`. */
  code: string;
  message: string;
}

const PROBLEM = /^(?:(.+?)\((\d+),(\d+)\): )?error (TS\d+): (.*)$/;
const CONTEXT_LINES = 3;

/** Rules about kinds of module, imports' endings, `import.meta` and top-level `await`, which our loader does not have. */
const MODULE_RULES = [
  1192, 1259, 1286, 1287, 1295, 1309, 1323, 1343, 1375, 1378, 1431, 1432, 1470, 1471, 1479, 1541, 1543, 2732,
  2792, 2834, 2835, 5097,
];
/** The declarations of a package, of Node or of Bun are not here. */
const MISSING_TYPES = [2580, 2591, 2688, 2867, 2868, 7016];

/** Reads what `tsc --pretty false --listFiles` printed in `folder`. */
export function readOutput(output: string, folder: string): { problems: TypeProblem[]; files: string[] } {
  const problems: TypeProblem[] = [];
  const files: string[] = [];
  for (const text of output.split(/\r?\n/)) {
    const [, file, line, column, code, message = ''] = PROBLEM.exec(text) ?? [];
    const place = file && { file: resolve(folder, file), line: Number(line), column: Number(column) };
    const last = problems.at(-1);
    if (code) problems.push({ ...place, code, message });
    else if (isAbsolute(text)) files.push(resolve(text));
    else if (last && text.startsWith(' ')) last.message += `\n${text}`;
  }
  return { problems, files };
}

/** Whether it comes from how the project is set up, or from the runtime that it was written for. */
export function isOfSetUp({ file, code, message }: TypeProblem): boolean {
  if (!file || /\.json$|[\\/]node_modules[\\/]/.test(file)) return true;
  if ([...MODULE_RULES, ...MISSING_TYPES].includes(Number(code.slice(2)))) return true;
  const module = /^Cannot find module '([^']+)'/.exec(message)?.[1] ?? '';
  return isBuiltin(module) || /^bun(?::|$)/.test(module) || /on type 'ImportMeta'|name 'Bun'/.test(message);
}

/** Whether other errors may be no more than its consequences. */
export function spoilsTheCheck(problem: TypeProblem): boolean {
  return isOfSetUp(problem) && !/on type 'ImportMeta'/.test(problem.message);
}

export function describeProblem({ file, line, column, code, message }: TypeProblem): string {
  return `${file ? `${file}:${line}:${column}: ` : ''}${code}: ${message}`;
}

/** The numbered lines around it. */
export function contextOf({ file, line }: TypeProblem): string | undefined {
  if (!file || !line) return undefined;
  const first = Math.max(1, line - CONTEXT_LINES);
  try {
    const lines = readTextFile(file)
      .split(/\r\n?|\n/)
      .slice(first - 1, line + CONTEXT_LINES);
    return lines
      .map((text, at) => `${first + at === line ? '>' : ' '} ${String(first + at).padStart(4)} | ${text}`)
      .join('\n');
  } catch {
    // The compiler reads encodings that we refuse.
    return undefined;
  }
}
