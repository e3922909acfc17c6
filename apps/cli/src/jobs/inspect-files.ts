import { AutomationError, formatPosition } from '@terminator-kit/core';
import { findWorkflowFiles, readWorkflowCatalog } from '@terminator-kit/job-model';
import { diagnoseWorkflow, firstLine } from '@terminator-kit/job-runner';
import { statSync } from 'node:fs';
import { relative, resolve } from 'node:path';

export async function listWorkflows(directory: string, { format }: { format: string }): Promise<void> {
  const workflows = await readWorkflowCatalog(directory);
  if (format === 'json') return console.log(JSON.stringify(workflows, null, 2));
  if (workflows.length === 0) console.log(noWorkflows(directory));
  const width = Math.max(...workflows.map(({ path }) => path.length));
  for (const { path, name, description, tags, error } of workflows) {
    const about = error ? `cannot be read: ${error}` : description;
    console.log(
      `${path.padEnd(width)}  ${name}${about && `: ${firstLine(about)}`}${tags.length > 0 ? ` [${tags.join(', ')}]` : ''}`,
    );
  }
}

interface DoctorFlags {
  runConfigKeys?: string;
  strict?: boolean;
  format: string;
}

export async function doctor(path: string, flags: DoctorFlags): Promise<void> {
  const isDirectory = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const paths = isDirectory ? await findWorkflowFiles(path) : [resolve(path)];
  if (paths.length === 0) throw new AutomationError('NotFound', noWorkflows(path));
  const runConfigKeys = flags.runConfigKeys?.split(',').map((key) => key.trim());
  const diagnostics = paths.flatMap((workflow) =>
    diagnoseWorkflow(workflow, { runConfigKeys }).diagnostics.map((found) => ({ workflow, ...found })),
  );
  const errors = diagnostics.filter(({ level }) => level === 'error').length;
  const warnings = diagnostics.length - errors;
  const ok = errors === 0 && !(flags.strict && warnings > 0);
  process.exitCode = ok ? 0 : 1;
  if (flags.format === 'json')
    return console.log(JSON.stringify({ ok, workflows: paths, diagnostics }, null, 2));

  for (const { position, level, message, location, code } of diagnostics) {
    const place = position ? `${formatPosition({ ...position, file: relative('.', position.file) })}: ` : '';
    console.log(`${place}${level}: ${message} (${location}, ${code})`);
  }
  const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;
  console.log(
    `Checked ${count(paths.length, 'workflow')}: ${count(errors, 'error')}, ${count(warnings, 'warning')}.`,
  );
}

function noWorkflows(directory: string): string {
  return `There is no *.workflow.yml, and nothing in .github/workflows, under ${resolve(directory)}`;
}
