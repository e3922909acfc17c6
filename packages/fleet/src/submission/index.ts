import { AutomationError, isFile, isRecord, parseYaml, readTextFile } from '@terminator-kit/core';
import { findProject, isWorkflowPath } from '@terminator-kit/ts-project';
import type { Row, RowTable } from '@terminator-kit/workflow';
import { readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { FORMAT_VERSION, type Submission } from '../protocol.ts';
import { checkJob } from './check-job.ts';
import { checkSequence } from './check-sequence.ts';
import type { CheckContext, SubmitRequest } from './checked-file.ts';
import { checkSize, packFiles } from './pack-files.ts';

export interface Prepared {
  submission: Submission;
  table?: RowTable;
  forRow(row: Row): Submission;
}

/** Checks a sequence or a job workflow, and every row, and packs it for a worker. It runs nothing. */
export async function prepareSubmission(given: SubmitRequest, context: CheckContext): Promise<Prepared> {
  const project = isWorkflowPath(given.file) ? findProject(given.file) : undefined;
  const request = { ...given, file: project?.entry ?? given.file };
  const { file, inputs, secrets, prompt, runner, job, each } = request;
  const kind = project ? 'sequence' : kindOf(file);
  const { places, table, valuesOf } = await (kind === 'job' ? checkJob : checkSequence)(request, context);
  for (const path of request.include.flatMap(filesAt)) places.set(path, path);
  // Many projects have a terminator.ts, so the folder's name goes along.
  const packed = packFiles(file, places, dirname(project?.folder ?? file));
  const submission: Submission = {
    version: FORMAT_VERSION,
    kind,
    ...packed,
    inputs,
    secrets,
    prompt,
    runner,
    job,
  };
  const forRow = (row: Row): Submission => ({ ...submission, ...valuesOf(row) });
  checkSize(submission, `${file} with its files and inputs`);
  for (const row of table?.rows ?? []) checkSize(forRow(row), `${each}:${row.line}: this row with its files`);
  return { submission, table, forRow };
}

/** A file that does not parse counts as a sequence, whose loader then says what is wrong. */
function kindOf(file: string): Submission['kind'] {
  const { value } = parseYaml(readTextFile(file), file);
  return isRecord(value) && ('jobs' in value || 'imports' in value) ? 'job' : 'sequence';
}

function filesAt(given: string): string[] {
  const path = resolve(given);
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new AutomationError('NotFound', `--include ${given} does not exist`);
  const names = found.isDirectory() ? readdirSync(path, { recursive: true, encoding: 'utf8' }) : [''];
  return names.map((name) => join(path, name)).filter(isFile);
}
