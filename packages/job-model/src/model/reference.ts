import { AutomationError } from '@terminator-kit/core';
import { dirname, resolve, sep } from 'node:path';

export interface RemoteReference {
  kind: 'remote';
  /** `owner/name`. */
  repository: string;
  path: string;
  ref: string;
}

/** `workspace` is written `./path`; `self`, the repository of the file that names it, is `$/path`. */
export type Reference = { kind: 'workspace' | 'self'; path: string } | RemoteReference;

const REMOTE = /^(\w[\w.-]*\/[\w.-]+)((?:\/[^@]*)?)@([^\s@-][^\s@]*)$/;

/** Reads the `uses` of a step or a job. */
export function parseReference(uses: string): Reference {
  if (uses.startsWith('docker://')) throw needsDocker(uses);
  if (/^\.([\\/]|$)/.test(uses)) return { kind: 'workspace', path: uses };
  if (uses.startsWith('$/')) return { kind: 'self', path: uses.slice(2) };
  const [, repository, path = '', ref] = REMOTE.exec(uses) ?? [];
  if (repository && ref && !/\/\.\.?(\/|$)/.test(repository + path))
    return { kind: 'remote', repository, path, ref };
  throw new AutomationError('InvalidFile', `"${uses}" is neither ./path nor owner/repository@ref`);
}

export function needsDocker(uses: string): AutomationError {
  return new AutomationError(
    'UnsupportedOperation',
    `${uses} is a Docker action, and steps run on this host`,
    {
      hint: skipHint(uses),
    },
  );
}

export function skipHint(uses: string): string {
  return `To go on without it, pass --skip-uses '${uses.replace(/@[^@]*$/, '')}'.`;
}

/** A pattern names an action with or without its ref, and `*` in it stands for any text. */
export function matchesAny(uses: string, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => {
    const literals = pattern.split(/\*+/).map((text) => text.replace(/\W/g, '\\$&'));
    return new RegExp(`^${literals.join('.*')}(@.*)?$`, 'i').test(uses);
  });
}

/** The repository whose `.github/workflows/` holds the file, if one does. */
export function repositoryOf(path: string): string | undefined {
  const folder = dirname(path);
  return folder.endsWith(`${sep}.github${sep}workflows`) ? resolve(folder, '../..') : undefined;
}
