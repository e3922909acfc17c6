import { headOf, tailOf } from '@terminator-kit/core';
import type { Comparison, Difference } from './comparison.ts';

const LONGEST_TEXT = 160;
const LEAD_IN = 40;
const MOST_LINES_A_STEP = 50;

/** Quoted on one line, an application's text cannot pass for ours. */
function quoted(text = '', from = 0): string {
  const rest = from > 0 ? `…${tailOf(text, text.length - from)}` : text;
  const shown = rest.length > LONGEST_TEXT ? `${headOf(rest, LONGEST_TEXT)}…` : rest;
  return JSON.stringify(shown).replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16)}}`,
  );
}

/** Two long texts are shown from just before where they part. */
function change(base = '', work = ''): string {
  let shared = 0;
  while (shared < base.length && base[shared] === work[shared]) shared++;
  const from = Math.max(base.length, work.length) > LONGEST_TEXT ? Math.max(0, shared - LEAD_IN) : 0;
  return `${quoted(base, from)} → ${quoted(work, from)}`;
}

export function describeDifference({ what, role, name, base, work }: Difference): string {
  const control = name ? `${role} ${quoted(name)}` : `${role}`;
  const holding = (value: string | undefined): string => (value ? `, holding ${quoted(value)}` : '');
  switch (what) {
    case 'added':
      return `Added: ${control}${holding(work)}`;
    case 'removed':
      return `Removed: ${control}${holding(base)}`;
    case 'name':
      return `${role} ${change(base, work)}`;
    case 'value':
      return `${control}: value ${change(base, work)}`;
    case 'state':
      return `${control}: ${base} → ${work}`;
    case 'step':
      return `The step ${base} on the base, and ${work} on the working tree`;
  }
}

/** A difference lasts through the steps that follow, and is told once. */
export function fresh(differences: Difference[]): Difference[] {
  return differences.filter(({ isRepeated }) => !isRepeated);
}

export function standingOf(differences: Difference[]): string {
  const count = fresh(differences).length;
  const earlier = differences.length - count;
  const parts = [count > 0 && `${count} new`, earlier > 0 && `${earlier} as before`];
  return differences.length === 0 ? 'same' : `differs: ${parts.filter(Boolean).join(', ')}`;
}

export function describeBase({ base, baseCommit }: Comparison): string {
  const short = baseCommit?.slice(0, 7);
  return short === undefined ? base : baseCommit?.startsWith(base) ? short : `${base} (${short})`;
}

/** For a terminal, or for a person who is asked to approve. */
export function describeComparison(comparison: Comparison): string {
  const { sequence, steps, notes, message } = comparison;
  const listed = (differences: Difference[], prefix = ''): string[] => {
    const lines = fresh(differences).map((one) => prefix + describeDifference(one));
    const more = lines.length - MOST_LINES_A_STEP;
    return more > 0 ? [...lines.slice(0, MOST_LINES_A_STEP), `and ${more} more`] : lines;
  };
  const lines = steps.flatMap(({ name, differences, leftOut }, index) => [
    `${String(index + 1).padStart(3)}  ${name}  (${standingOf(differences)})`,
    ...[...listed(differences), ...listed(leftOut, 'Left out: ')].map((line) => `       ${line}`),
  ]);
  return [
    `${sequence}: ${describeBase(comparison)} → the working tree`,
    ...lines,
    ...notes.map((note) => `Note: ${note}`),
    message,
  ].join('\n');
}
