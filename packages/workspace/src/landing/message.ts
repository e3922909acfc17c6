import { headOf, unlessMissing } from '@terminator-kit/core';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunFiles } from '../worktree/run-files.ts';

const SUBJECT_LENGTH = 72;
const BODY_LENGTH = 8000;
const EMPTY_HEADING =
  /^\W*(summary( of (the )?(changes|work))?|changes( made)?|what (i )?(changed|did)|overview)\W*$/i;

/** From the run's summary, or else its prompt. Both have had their secrets masked. */
export function ownMessage(files: RunFiles): string | undefined {
  return wordCommit(files.manifest.summary) ?? wordCommit(promptOf(files));
}

export function promptOf({ directory }: RunFiles): string | undefined {
  return unlessMissing(() => readFileSync(join(directory, 'context.md'), 'utf8'));
}

/** A subject and a body, from Markdown or plain text. */
export function wordCommit(text = ''): string | undefined {
  const lines = headOf(text, BODY_LENGTH).replaceAll('\0', '').split(/\r?\n/);
  const start = lines.findIndex((line) => /[\p{L}\p{N}]/u.test(line) && !EMPTY_HEADING.test(line));
  const first = lines[start]
    ?.trim()
    .replace(/^(#+|[-*>]|\d+\.)\s+/, '')
    .replace(/^\*\*([^*]+)\*\*/, '$1');
  if (first === undefined) return undefined;
  const fits = first.length <= SUBJECT_LENGTH;
  const head = headOf(first, SUBJECT_LENGTH);
  const subject = fits ? first : (/^(.+?)\.\s/.exec(head)?.[1] ?? head.replace(/[\s,;:]+\S*$/, ''));
  const body = lines.slice(fits ? start + 1 : start).join('\n');
  return `${subject.replace(/\.$/, '')}\n\n${body.trim()}`.trim();
}

export function splitMessage(message: string): { subject: string; body: string } {
  const [subject = '', ...rest] = message.trim().split('\n');
  return { subject, body: rest.join('\n').trim() };
}
