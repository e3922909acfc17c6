import { namesIn } from '@terminator-kit/core';
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, mkdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { pathToFileURL } from 'node:url';
import { absolutePattern, matchFiles, matchFolders, own, patternLines } from '@terminator-kit/job-model';
import type { ActiveStep, Failure } from '../../steps/step-types.ts';
import type { ActiveUse } from '../action-use.ts';
import { givenInputs, warn } from '../find-action.ts';
import { isTrue, majorOf } from './inputs.ts';

const NO_FILES_POLICIES = ['warn', 'error', 'ignore'];
/** What Windows allows in no name, and GitHub therefore in no artifact. */
const REFUSED_SIGN = /[":<>|*?\r\n]/;

const storeOf = ({ list }: ActiveUse): string => join(list.attempt.frame.setting.directory, 'artifacts');

export async function uploadArtifact(active: ActiveUse): Promise<Failure | undefined> {
  const { session, frame } = active.list.attempt;
  const inputs = givenInputs(active);
  const policy = inputs['if-no-files-found']?.trim() || 'warn';
  if (!NO_FILES_POLICIES.includes(policy))
    return {
      message: `"if-no-files-found" must be one of ${NO_FILES_POLICIES.join(', ')}, but is "${policy}"`,
    };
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
  const isBare = majorOf(active) >= 7 && inputs.archive?.trim().toLowerCase() === 'false';
  if (isBare && files.length > 1)
    return { message: `with "archive: false" only one file can be uploaded, and ${files.length} match` };
  const name = (isBare && basename(files[0] ?? '')) || inputs.name?.trim() || 'artifact';
  if (REFUSED_SIGN.test(name) || /[\\/]|^\.\.?$/.test(name))
    return { message: `"${name}" is not a valid name for an artifact` };
  if (files.length === 0) {
    const message = `No file matches ${patterns.join(', ')}, so "${name}" was not uploaded`;
    if (policy === 'error') return { message };
    return policy === 'ignore' ? undefined : void warn(active, message);
  }
  const root = isBare ? dirname(files[0] ?? '') : commonFolder(starts);
  const refused = files.find((file) => REFUSED_SIGN.test(relative(root, file)));
  if (refused)
    return { message: `GitHub refuses an artifact that holds a name such as ${relative(root, refused)}` };

  // A step that is retried or replayed replaces its own upload.
  const uploader = identityOf(active);
  const uploads = (session.saved.uploads ??= {});
  const isTaken = (own(uploads, name) ?? uploader) !== uploader && !isTrue(inputs.overwrite);
  if (isTaken && majorOf(active) >= 4) return { message: `this run already has an artifact named "${name}"` };
  uploads[name] = isTaken || isTrue(inputs.overwrite) ? (own(uploads, name) ?? uploader) : uploader;
  const folder = join(storeOf(active), name);
  if (!isTaken) rmSync(folder, { recursive: true, force: true });
  const digest = await copyFiles(active, files, root, folder);
  Object.assign(active.exports.outputs, {
    'artifact-id': String(Object.keys(uploads).indexOf(name) + 1),
    'artifact-url': pathToFileURL(folder).href,
    'artifact-digest': digest,
  });
  active.output.print(
    `Stored ${files.length} file${files.length === 1 ? '' : 's'} as artifacts/${name} in the run directory.\n`,
  );
  return undefined;
}

export async function downloadArtifact(active: ActiveUse): Promise<Failure | undefined> {
  const { session, frame } = active.list.attempt;
  const inputs = givenInputs(active);
  const { name, pattern, path = '', 'run-id': runId, 'artifact-ids': idList } = inputs;
  if (name && idList) return { message: 'the inputs "name" and "artifact-ids" exclude each other' };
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
    const files = matchFiles(folder, ['**']);
    // Only an artifact that was uploaded bare has no archive to leave packed.
    if (isTrue(inputs['skip-decompress']) && files.join() !== join(folder, one))
      return {
        message: `the input "skip-decompress" cannot be honoured here: "${one}" is not stored as a zip file`,
      };
    await copyFiles(active, files, folder, isFlat ? target : join(target, one));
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

/**
 * Only contents are copied: GitHub's artifacts lose their permissions, and a file that exists keeps its own.
 * Gives the SHA-256 of all of them.
 */
async function copyFiles(
  { progress }: ActiveUse,
  files: string[],
  from: string,
  to: string,
): Promise<string> {
  const hash = createHash('sha256');
  for (const file of files) {
    const copy = join(to, relative(from, file));
    if (copy === file) continue;
    mkdirSync(dirname(copy), { recursive: true });
    const source = createReadStream(file).on('data', (chunk) => hash.update(chunk));
    await pipeline(source, createWriteStream(copy), { signal: progress.signal });
  }
  return hash.digest('hex');
}
