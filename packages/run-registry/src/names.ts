import { AutomationError } from '@terminator-kit/core';
import { randomInt } from 'node:crypto';
import type { RunAddress } from './record.ts';

const MAX_SEGMENT_BYTES = 200;
const MAX_SLUG_LENGTH = 48;
const ADJECTIVES =
  'amber brisk calm deft eager fair glad hardy keen lucid merry nimble plain quiet sunny tidy vivid warm'.split(
    ' ',
  );
const NOUNS =
  'alder brook cedar dune ember fjord grove heron inlet lark maple otter pine quail reef swift tern wren'.split(
    ' ',
  );

const UNFIT_FOR_WINDOWS = /[<>:"|?*]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Gives `name` back if it can stand as one folder's name. */
export function safeSegment(what: string, name: string): string {
  if (process.platform === 'win32' && UNFIT_FOR_WINDOWS.test(name))
    throw new AutomationError(
      'InvalidArgument',
      `${JSON.stringify(name)} is not a valid ${what}: Windows allows no folder of that name`,
    );
  if (name !== '' && !/^\.|\.\.|[/\\\p{Cc}]/u.test(name) && Buffer.byteLength(name) <= MAX_SEGMENT_BYTES)
    return name;
  throw new AutomationError(
    'InvalidArgument',
    `${JSON.stringify(name)} is not a valid ${what}: it must be one folder name of up to ${MAX_SEGMENT_BYTES} bytes, with no "..", slash or leading dot`,
  );
}

export function generatedName(): string {
  return [ADJECTIVES, NOUNS].map((words) => words[randomInt(words.length)]).join(' ');
}

export function slugOf(name: string): string {
  const words = name
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['run'];
  return [...words.join('-')].slice(0, MAX_SLUG_LENGTH).join('').replace(/-$/, '');
}

/** `name`, or else the first of `name-2`, `name-3`, … that is free. */
export function firstFreeName(name: string, isTaken: (candidate: string) => boolean): string {
  let candidate = name;
  for (let suffix = 2; isTaken(candidate); suffix++) candidate = `${name}-${suffix}`;
  return candidate;
}

/** One word for a POSIX shell, quoted only if it must be. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A command about a run, ready to paste. */
export function suggestCommand(
  command: string,
  { runKey, workspace }: RunAddress,
  ...flags: string[]
): string {
  return ['workflow-mcp', command, shellWord(runKey), '--workspace', shellWord(workspace), ...flags].join(
    ' ',
  );
}

/** The two ways on for a waiting run. */
export function answerHint(run: RunAddress): string {
  return `Approve: ${suggestCommand('approve', run)}\nReject: ${suggestCommand('reject', run, "-p 'what to change'")}`;
}
