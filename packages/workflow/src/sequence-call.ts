import { digestOf, type ToolArguments } from '@terminator-kit/core';
import { parse, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { SequenceSource } from './plan/source.ts';

export type InputType = 'auto' | 'gist' | 'raw' | 'file';

/** The `url` of a call, from a path, an address or the page of a gist. */
export function inputUrl(input: string, type: InputType = 'auto'): string {
  if (/^file:\/\//i.test(input)) return input;
  if (type === 'file' || !/^https?:\/\//i.test(input)) return pathToFileURL(resolve(input)).href;
  const isGistPage = type === 'gist' || (type === 'auto' && /^https?:\/\/gist\.github\.com\//i.test(input));
  return isGistPage && !/\/raw(?:\/|$)/.test(input) ? input.replace(/\/*(?:[?#].*)?$/, '/raw') : input;
}

/** A server elsewhere cannot read our file. The id gives its saved state a name there. */
export function inlined({ file, fields, workflow }: SequenceSource, args: ToolArguments): ToolArguments {
  // A workflow is more than one file, so the server must have it at the same path.
  return file === undefined || workflow
    ? args
    : { workflow_id: `${parse(file).name}-${digestOf(file, 12)}`, ...fields };
}
