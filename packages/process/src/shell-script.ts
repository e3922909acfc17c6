import { readFileSync, statSync } from 'node:fs';

const LONGEST_WRAPPER_BYTES = 100_000;

/** The text of a program that is a short shell script, which tells what it starts. Empty for any other. */
export function shellScriptIn(program: string): string {
  try {
    const text = statSync(program).size > LONGEST_WRAPPER_BYTES ? '' : readFileSync(program, 'latin1');
    return /^#!.*sh\b/.test(text) ? text : '';
  } catch {
    // A program may be run without being readable.
    return '';
  }
}
