import { AutomationError, describeError, headOf, namesIn, readTextFile } from '@terminator-kit/core';
import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { FixRequest } from './machine.ts';
import { type Note, parseNote } from './note.ts';

const MAX_QUOTED_LENGTH = 8000;
const FORMS = {
  'fix.md': 'a line of "---", then "restart-from: JOB" or "status: stop", then "---" again',
  'proceed.md': 'a line of "---", then "proceed-to: JOB", then "---" again',
};

type FileName = keyof typeof FORMS;

/** In any case, as macOS and Windows would find it. */
function pathsOf(directory: string, name: FileName): string[] {
  return namesIn(directory)
    .filter((other) => other.toLowerCase() === name)
    .map((other) => join(directory, other));
}

export function removeRequest(directory: string, name: FileName): void {
  for (const path of pathsOf(directory, name)) rmSync(path, { force: true, recursive: true });
}

/** The file is about to be removed, so an error quotes it. */
function readRequest<T>(directory: string, name: FileName, interpret: (text: string) => T): T | undefined {
  const [path, second] = pathsOf(directory, name);
  if (path === undefined) return undefined;
  let text = '';
  try {
    text = readTextFile(path);
    if (second) throw new Error(`there is also a ${basename(second)}`);
    return interpret(text);
  } catch (cause) {
    const advice = `Start it with ${FORMS[name]}.${text.trim() && ` It said:\n\n${headOf(text.trim(), MAX_QUOTED_LENGTH)}`}`;
    throw new AutomationError(
      'InvalidFile',
      `${basename(path)} was not understood: ${describeError(cause)}`,
      {
        cause,
        hint: advice,
      },
    );
  }
}

/** The one job that is spelt so but for case, or else the name as it is. */
function jobNamed(name: string, jobs: readonly string[]): string {
  const [match, other] = jobs.filter((job) => job.toLowerCase() === name.toLowerCase());
  return match !== undefined && other === undefined ? match : name;
}

export function parseFixRequest(text: string, jobs: readonly string[] = []): FixRequest {
  const { restartFrom, stop, body } = parseNote(text);
  return {
    restartFrom: restartFrom && jobNamed(restartFrom, jobs),
    stop,
    body: body || 'fix.md gave no description.',
  };
}

export function readProceedTarget(directory: string, jobs: readonly string[]): string | undefined {
  return readRequest(directory, 'proceed.md', (text) => jobNamed(targetOf(parseNote(text)), jobs));
}

function targetOf({ proceedTo, stop }: Note): string {
  if (stop) throw new Error('only fix.md can stop a run');
  if (proceedTo === undefined) throw new Error('it names no job');
  return proceedTo;
}

/** Hands `fix.md` to the steps that may have written it. With jobs side by side, that is all that overlap it. */
export class FixInbox {
  readonly #directory: string;
  #readers = 0;
  #delivered = false;

  constructor(directory: string) {
    this.#directory = directory;
  }

  /** Call before a step, with the jobs that it may restart from, and call the result after it. */
  watch(targets: readonly string[]): () => FixRequest | undefined {
    this.#readers++;
    return () => {
      const isLast = --this.#readers === 0;
      try {
        const request = readRequest(this.#directory, 'fix.md', (text) => parseFixRequest(text, targets));
        if (!request) return undefined;
        const fits = request.restartFrom === undefined || targets.includes(request.restartFrom);
        if (!fits && (!isLast || this.#delivered)) return undefined;
        this.#delivered = true;
        return request;
      } finally {
        if (isLast) this.clear();
      }
    };
  }

  clear(): void {
    removeRequest(this.#directory, 'fix.md');
    this.#delivered = false;
  }
}
