import { AutomationError, readTextFile } from '@terminator-kit/core';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Variables } from '@terminator-kit/job-model';

const STEP_FILES = ['output', 'env', 'path', 'state', 'step_summary'];
const MAX_SUMMARY_BYTES = 1024 * 1024;

/** What a step hands on, through its files or through workflow commands. */
export interface Exports {
  outputs: Variables;
  env: Variables;
  state: Variables;
  paths: string[];
}

/** The paths under their names in the `github` context: `output` for `GITHUB_OUTPUT`, and so on. */
export function stepFilePaths(directory: string): Variables {
  return Object.fromEntries(STEP_FILES.map((name) => [name, join(directory, name)]));
}

export function createStepFiles(directory: string): void {
  mkdirSync(directory, { recursive: true });
  for (const name of STEP_FILES) writeFileSync(join(directory, name), '');
}

/** Adds what the files hold to `exports`, and gives the step's summary. */
export function readStepFiles(directory: string, exports: Exports): string {
  const sizeOf = (name: string): number =>
    statSync(join(directory, name), { throwIfNoEntry: false })?.size ?? 0;
  const read = (name: string): string => (sizeOf(name) > 0 ? readTextFile(join(directory, name)) : '');
  exports.paths.push(...read('path').split(/\r?\n/).filter(Boolean));
  Object.assign(exports.env, parseAssignments(read('env'), 'GITHUB_ENV'));
  Object.assign(exports.outputs, parseAssignments(read('output'), 'GITHUB_OUTPUT'));
  Object.assign(exports.state, parseAssignments(read('state'), 'GITHUB_STATE'));
  const isTooLong = sizeOf('step_summary') > MAX_SUMMARY_BYTES;
  return isTooLong ? "A step's summary was left out: it is larger than 1 MiB." : read('step_summary');
}

/** Lines of `name=value`, or `name<<END` followed by lines and `END`. */
export function parseAssignments(text: string, file: string): Variables {
  const values = new Map<string, string>();
  const lines = text.split(process.platform === 'win32' ? /\r?\n/ : '\n');
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (line === '') continue;
    const [, name, operator, rest = ''] = /^(.*?)(=|<<)(.*)$/s.exec(line) ?? [];
    const fail = (fault: string): never => {
      throw new AutomationError('InvalidFile', `Line ${index + 1} of ${file} ${fault}: ${line}`);
    };
    if (!name || (operator === '<<' && rest === '')) return fail('is neither name=value nor name<<END');
    if (operator === '=') values.set(name, rest);
    else {
      const end = lines.indexOf(rest, index + 1);
      if (end < 0) return fail('opens a value that is never closed');
      values.set(name, lines.slice(index + 1, end).join('\n'));
      index = end;
    }
  }
  return Object.fromEntries(values);
}
