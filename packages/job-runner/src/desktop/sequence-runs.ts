import {
  AutomationError,
  namesIn,
  PRIVATE_FOLDER,
  readJson,
  unlessMissing,
  writeAtomically,
} from '@terminator-kit/core';
import { copyFileSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';

const FORMAT_VERSION = 1;
const FOLDER = 'sequences';
const SCREENSHOT_KEYS = ['screenshot_path', 'window_screenshot_path', 'monitor_screenshot_paths'];

/** What a `terminator/run` step leaves in the run directory. */
export interface SequenceRun {
  job: string;
  step: string;
  startedAt: string;
  /** What `terminator mcp run --json` printed. Its screenshots are in `folder`, under their own names. */
  record: object;
  folder: string;
}

/** Keeps a masked record with copies of its screenshots, and gives the folder. */
export function keepSequenceRun(runDirectory: string, run: Omit<SequenceRun, 'folder'>): string {
  const folder = nextFolderIn(join(runDirectory, FOLDER));
  const copyScreenshots = (key: string, value: unknown): unknown => {
    for (const path of SCREENSHOT_KEYS.includes(key) ? [value].flat() : []) {
      if (typeof path === 'string' && path.endsWith('.png'))
        unlessMissing(() => copyFileSync(path, join(folder, basename(path))));
    }
    return value;
  };
  writeAtomically(
    join(folder, 'record.json'),
    JSON.stringify({ formatVersion: FORMAT_VERSION, ...run }, copyScreenshots),
  );
  return folder;
}

export function readSequenceRuns(runDirectory: string): SequenceRun[] {
  const parent = join(runDirectory, FOLDER);
  return numbersIn(parent).flatMap((number) => {
    const folder = join(parent, String(number));
    const path = join(folder, 'record.json');
    const stored = readJson<SequenceRun & { formatVersion: number }>(path);
    if (stored && stored.formatVersion > FORMAT_VERSION)
      throw new AutomationError('InvalidFile', `${path} was written by a newer release`);
    return stored ? [{ ...stored, folder }] : [];
  });
}

/** Makes a folder whose name is the next number. */
export function nextFolderIn(parent: string): string {
  const folder = join(parent, String(Math.max(0, ...numbersIn(parent)) + 1));
  mkdirSync(folder, PRIVATE_FOLDER);
  return folder;
}

function numbersIn(parent: string): number[] {
  return namesIn(parent).map(Number).filter(Number.isInteger);
}
