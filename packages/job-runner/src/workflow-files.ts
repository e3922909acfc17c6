import { throwIfErrors } from '@terminator-kit/core';
import {
  type CheckOptions,
  type Finding,
  type LoadedWorkflow,
  loadWorkflow,
  type Occasion,
  summaryOf,
  type Workflow,
  type WorkflowFile,
  workflowSchema,
  type WorkflowSummary,
} from '@terminator-kit/job-model';
import { STEP_KINDS } from './kinds/index.ts';

export const WORKFLOW_SCHEMA = workflowSchema(STEP_KINDS);

/** Throws every error at once. A job that needs Docker is refused only by a launch that includes it. */
export function requireWorkflow(path: string, cwd?: string, occasion?: Occasion): Required<LoadedWorkflow> {
  const { workflow, findings } = loadWorkflow(STEP_KINDS, path, occasion, cwd);
  throwIfErrors(findings.filter(({ code }) => code !== 'needs-docker'));
  return { workflow: workflow as Workflow, findings };
}

/** The file with its imports and templates merged in, under the YAML's own key names. */
export function parseWorkflowFile(path: string): WorkflowFile {
  return requireWorkflow(path).workflow.file;
}

export function summarizeWorkflow(path: string): WorkflowSummary {
  return summaryOf(loadWorkflow(STEP_KINDS, path));
}

export function diagnoseWorkflow(path: string, options: CheckOptions = {}): { diagnostics: Finding[] } {
  return { diagnostics: loadWorkflow(STEP_KINDS, path, options).findings };
}
