import { AutomationError, formatPosition } from '@terminator-kit/core';
import { type Finding, findWorkflowFiles, type readWorkflowCatalog } from '@terminator-kit/job-model';
import { diagnoseWorkflow, firstLine } from '@terminator-kit/job-runner';
import { statSync } from 'node:fs';
import { relative, resolve } from 'node:path';

interface Diagnosis {
  ok: boolean;
  workflows: string[];
  diagnostics: (Finding & { workflow: string })[];
}

const noWorkflows = (directory: string): string =>
  `There is no *.workflow.yml, and nothing in .github/workflows, under ${resolve(directory)}`;

export function formatCatalog(
  workflows: Awaited<ReturnType<typeof readWorkflowCatalog>>,
  directory: string,
): string {
  const width = Math.max(...workflows.map(({ path }) => path.length));
  const lines = workflows.map(({ path, name, description, tags, error }) => {
    const about = error ? `cannot be read: ${error}` : description;
    return `${path.padEnd(width)}  ${name}${about && `: ${firstLine(about)}`}${tags.length > 0 ? ` [${tags.join(', ')}]` : ''}`;
  });
  return lines.join('\n') || noWorkflows(directory);
}

/** Checks a file, or every workflow under a folder. With `strict`, a warning fails it too. */
export async function diagnose(
  path: string,
  { runConfigKeys, strict }: { runConfigKeys?: string[]; strict?: boolean },
): Promise<Diagnosis> {
  const isDirectory = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const workflows = isDirectory ? await findWorkflowFiles(path) : [resolve(path)];
  if (workflows.length === 0) throw new AutomationError('NotFound', noWorkflows(path));
  const diagnostics = workflows.flatMap((workflow) =>
    diagnoseWorkflow(workflow, { runConfigKeys }).diagnostics.map((found) => ({ workflow, ...found })),
  );
  return { ok: !diagnostics.some(({ level }) => strict || level === 'error'), workflows, diagnostics };
}

export function formatDiagnosis({ workflows, diagnostics }: Diagnosis): string {
  const lines = diagnostics.map(({ position, level, message, location, code }) => {
    const place = position ? `${formatPosition({ ...position, file: relative('.', position.file) })}: ` : '';
    return `${place}${level}: ${message} (${location}, ${code})`;
  });
  const errors = diagnostics.filter(({ level }) => level === 'error').length;
  const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;
  const total = `${count(errors, 'error')}, ${count(diagnostics.length - errors, 'warning')}`;
  return [...lines, `Checked ${count(workflows.length, 'workflow')}: ${total}.`].join('\n');
}
