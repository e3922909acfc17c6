import { AutomationError } from '@terminator-kit/core';
import { readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import type { Submission } from '../protocol.ts';

/** Temporal takes payloads of 2 MB, and a run's history holds its submission once for each attempt. */
const MAX_SUBMISSION_BYTES = 1_000_000;

/** Where the worker must find each file, as a path of this machine, and the file to read it from. */
export type FilePlaces = Map<string, string>;

/** Keeps how the files lie to each other, and drops where they are on this machine. */
export function packFiles(
  main: string,
  places: FilePlaces,
  folder = dirname(main),
): Pick<Submission, 'main' | 'files'> {
  let root = folder;
  for (const path of places.keys()) {
    if (isAbsolute(relative(root, path)))
      throw new AutomationError('InvalidArgument', `${path} is on another drive than ${main}`);
    while (relative(root, path).startsWith(`..${sep}`)) root = dirname(root);
  }
  const sources = [...places.values()];
  refuseIfLarge(
    sources.reduce((sum, source) => sum + (statSync(source).size * 4) / 3, 0),
    `${main} with the files that it imports`,
  );
  const nameOf = (path: string): string => relative(root, path).replaceAll(sep, '/');
  const files = [...places].map(([path, source]) => [nameOf(path), readFileSync(source, 'base64')]);
  return { main: nameOf(main), files: Object.fromEntries(files) as Submission['files'] };
}

export function checkSize(submission: Submission, what: string): void {
  refuseIfLarge(Buffer.byteLength(JSON.stringify(submission)), what);
}

function refuseIfLarge(bytes: number, what: string): void {
  if (bytes <= MAX_SUBMISSION_BYTES) return;
  throw new AutomationError(
    'InvalidArgument',
    `${what} takes ${Math.ceil(bytes / 1000)} kB encoded, and a run may take ${MAX_SUBMISSION_BYTES / 1000} kB`,
    { hint: "Put large files in the workers' directories, and name them by path." },
  );
}
