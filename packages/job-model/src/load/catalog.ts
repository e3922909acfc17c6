import { AutomationError, formatDiagnostic, isRecord } from '@terminator-kit/core';
import { statSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { tinyglobby } from '../on-demand.cjs';
import { orderJobs } from '../plan/order.ts';
import { type Finding, Findings } from './findings.ts';
import { readWithImports } from './merge-sources.ts';
import type { InputDefinition, RunDirectoryEntry } from '../model/file.ts';
import { toList } from '../model/values.ts';
import { declaredEntries, type LoadedWorkflow } from '../model/workflow.ts';

export interface CatalogEntry {
  /** Relative to the catalog's directory. */
  path: string;
  name: string;
  description: string;
  tags: string[];
  error?: string;
}

export interface WorkflowSummary {
  triggers: string[];
  inputs: (InputDefinition & { name: string })[];
  jobs: { name: string; description?: string; needs: string[]; steps: string[] }[];
  artifacts: RunDirectoryEntry[];
  /** Absent when any runner will do. */
  runners?: string[];
  error?: string;
}

/** Absolute paths, sorted. */
export async function findWorkflowFiles(directory: string): Promise<string[]> {
  const cwd = resolve(directory);
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new AutomationError('NotFound', `${cwd} is not a directory`);
  }
  const files = await tinyglobby().glob(['**/*.{yml,yaml}'], {
    cwd,
    dot: true,
    caseSensitiveMatch: false,
    ignore: ['**/node_modules/**', '**/.git/**'],
  });
  return files
    .map((file) => join(cwd, file))
    .filter((file) => /\.workflow\.ya?ml$|\/\.github\/workflows\/[^/]+$/i.test(file))
    .sort();
}

/** A file that cannot be read is listed with its error, so that it does not silently go missing. */
export async function readWorkflowCatalog(directory: string): Promise<CatalogEntry[]> {
  const entries: CatalogEntry[] = [];
  for (const path of await findWorkflowFiles(directory)) {
    const findings = new Findings(path);
    const { name, description, tags } = readWithImports(path, findings) ?? {};
    const error = describeErrors(findings.list);
    entries.push({
      path: relative(directory, path),
      name: String(name ?? basename(path).replace(/(\.workflow)?\.ya?ml$/i, '')),
      description: typeof description === 'string' ? description.trim() : '',
      tags: isRecord(tags) ? [] : toList(tags).map(String),
      ...(error && { error }),
    });
    await nextTurn();
  }
  return entries;
}

export function summaryOf({ workflow, findings }: LoadedWorkflow): WorkflowSummary {
  const error = describeErrors(findings);
  if (!workflow) return { triggers: [], inputs: [], jobs: [], artifacts: [], error };
  const { runners } = workflow;
  const inputs =
    workflow.triggers.get('workflow_dispatch')?.inputs ?? workflow.triggers.get('workflow_call')?.inputs;
  return {
    triggers: [...workflow.triggers.keys()],
    inputs: Object.entries(inputs ?? {}).map(([name, input]) => ({ ...input, name })),
    jobs: orderJobs(workflow.jobs).map(({ id, description, needs, steps }) => ({
      name: id,
      description,
      needs,
      steps: steps.map(({ label }) => label),
    })),
    artifacts: declaredEntries(workflow),
    ...(runners && { runners }),
    ...(error && { error }),
  };
}

function describeErrors(findings: Finding[]): string {
  return findings
    .filter(({ level }) => level === 'error')
    .map(formatDiagnostic)
    .join('\n');
}
