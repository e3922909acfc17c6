import { namesIn } from '@terminator-kit/core';
import { createReadStream, createWriteStream, mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { absolutePattern, matchFiles, matchFolders, own, patternLines } from '@terminator-kit/job-model';
import type { ActiveStep, Failure } from '../../steps/step-types.ts';
import type { ActiveUse } from '../action-use.ts';
import { givenInputs, warn } from '../find-action.ts';

const isTrue = (input: string | undefined): boolean => input?.trim().toLowerCase() === 'true';
const storeOf = ({ list }: ActiveUse): string => join(list.attempt.frame.setting.directory, 'artifacts');
/** A commit or a branch counts as the newest release. */
const majorOf = ({ step }: ActiveUse): number => Number(/@v(\d+)/.exec(step.uses)?.[1] ?? Infinity);

export async function uploadArtifact(active: ActiveUse): Promise<Failure | undefined> {
  const { session, frame } = active.list.attempt;
  const inputs = givenInputs(active);
  const name = inputs.name?.trim() || 'artifact';
  if (/["\\/:<>|*?\r\n]|^\.\.?$/.test(name))
    return { message: `"${name}" is not a valid name for an artifact` };
  const patterns = patternLines([inputs.path ?? '']);
  if (patterns.length === 0) return { message: 'the input "path" is required' };

  const workspace = frame.setting.checkout.path;
  const starts = patterns.filter((line) => !line.startsWith('!')).map((line) => searchStart(workspace, line));
  const isShown = (file: string): boolean =>
    starts.some(
      (start) =>
        file === start || (file.startsWith(start + sep) && !file.slice(start.length).includes(`${sep}.`)),
    );
  const files = matchFiles(workspace, patterns).filter(
    (file) => isTrue(inputs['include-hidden-files']) || isShown(file),
  );
  if (files.length === 0) {
    const message = `No file matches ${patterns.join(', ')}, so "${name}" was not uploaded`;
    const policy = inputs['if-no-files-found'];
    if (policy === 'error') return { message };
    return policy === 'ignore' ? undefined : void warn(active, message);
  }

  // A step that is retried or replayed replaces its own upload.
  const uploader = identityOf(active);
  const uploads = (session.saved.uploads ??= {});
  const isTaken = (own(uploads, name) ?? uploader) !== uploader && !isTrue(inputs.overwrite);
  if (isTaken && majorOf(active) >= 4) return { message: `this run already has an artifact named "${name}"` };
  uploads[name] = isTaken || isTrue(inputs.overwrite) ? (own(uploads, name) ?? uploader) : uploader;
  const folder = join(storeOf(active), name);
  if (!isTaken) rmSync(folder, { recursive: true, force: true });
  await copyFiles(active, files, commonFolder(starts), folder);
  active.exports.outputs['artifact-id'] = String(Object.keys(uploads).indexOf(name) + 1);
  active.output.print(
    `Stored ${files.length} file${files.length === 1 ? '' : 's'} as artifacts/${name} in the run directory.\n`,
  );
  return undefined;
}

export async function downloadArtifact(active: ActiveUse): Promise<Failure | undefined> {
  const { session, frame } = active.list.attempt;
  const inputs = givenInputs(active);
  const { name, pattern, path = '', 'run-id': runId, 'artifact-ids': idList } = inputs;
  if (runId && runId !== frame.github.run_id)
    return { message: 'the artifacts of other runs are not available here' };
  const stored = namesIn(storeOf(active)).sort();
  const inOrder = Object.keys(session.saved.uploads ?? {});
  const asked = name
    ? [name]
    : idList
      ? idList.split(',').map((id) => inOrder[Number(id) - 1] ?? id)
      : undefined;
  const missing = asked?.find((one) => !stored.includes(one));
  if (missing !== undefined) {
    return { message: `this run has no artifact "${missing}". It has: ${stored.join(', ') || 'none'}` };
  }
  const names = asked ?? (pattern ? matchFolders(storeOf(active), pattern) : stored);
  const target = absolutePattern(frame.setting.checkout.path, path);
  const isFlat = name || isTrue(inputs['merge-multiple']) || (names.length === 1 && majorOf(active) >= 5);
  for (const one of names) {
    const folder = join(storeOf(active), one);
    await copyFiles(active, matchFiles(folder, ['**']), folder, isFlat ? target : join(target, one));
  }
  active.exports.outputs['download-path'] = target;
  active.output.print(`Copied ${names.join(', ') || 'no artifact'} to ${target}.\n`);
  return undefined;
}

function identityOf({ list, place }: ActiveStep): string {
  const outer = list.action ? identityOf(list.action.user) : list.attempt.frame.label;
  return [outer, place.group, place.index].filter((part) => part !== undefined).join(' › ');
}

/** The part of a pattern before its first wildcard. */
function searchStart(workspace: string, pattern: string): string {
  const parts = relative(workspace, absolutePattern(workspace, pattern)).split(sep);
  const wild = parts.findIndex((part) => /[*?[]/.test(part));
  return join(workspace, ...(wild < 0 ? parts : parts.slice(0, wild)));
}

function commonFolder(paths: string[]): string {
  let folder = paths[0] ?? sep;
  const holds = (path: string): boolean => relative(folder, path).split(sep)[0] !== '..';
  while (!paths.every(holds) || !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    folder = dirname(folder);
  return folder;
}

/** Only contents are copied: GitHub's artifacts lose their permissions, and a file that exists keeps its own. */
async function copyFiles({ progress }: ActiveUse, files: string[], from: string, to: string): Promise<void> {
  for (const file of files) {
    const copy = join(to, relative(from, file));
    mkdirSync(dirname(copy), { recursive: true });
    if (copy !== file)
      await pipeline(createReadStream(file), createWriteStream(copy), { signal: progress.signal });
  }
}
