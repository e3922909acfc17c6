import { writeAtomically } from '@terminator-kit/core';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const VERSION = 1;

/** A check that let the workflow run. It stands until a setting, or a file that it read, changes. */
interface LastCheck {
  version: number;
  settings: string;
  files: Record<string, string>;
  warning?: string;
}

const pathIn = (folder: string): string => join(folder, '.mediar', 'type-check.json');

/** Unlike the time of writing, the time of a change cannot be set back. */
function markOf(file: string): string {
  const found = statSync(file, { throwIfNoEntry: false });
  return found ? `${found.ctimeMs} ${found.size}` : '0';
}

export function standingCheck(folder: string, settings: string): Pick<LastCheck, 'warning'> | undefined {
  try {
    const last = JSON.parse(readFileSync(pathIn(folder), 'utf8')) as LastCheck;
    const isSame = last.version === VERSION && last.settings === settings;
    return isSame && Object.entries(last.files).every(([file, mark]) => markOf(file) === mark)
      ? last
      : undefined;
  } catch {
    return undefined;
  }
}

export function rememberCheck(
  folder: string,
  {
    settings,
    files,
    warning,
    started,
  }: { settings: string; files: string[]; warning?: string; started: number },
): void {
  const marks = files.map((file) => [file, markOf(file)] as const);
  // A file that was saved meanwhile may have been read before that.
  if (marks.some(([, mark]) => Number.parseFloat(mark) > started)) return;
  const last: LastCheck = { version: VERSION, settings, files: Object.fromEntries(marks), warning };
  writeAtomically(pathIn(folder), JSON.stringify(last));
}
