import type { Finding } from '../load/findings.ts';
import type { HookName, JobDefinition, RunDirectoryEntry, Trigger, WorkflowFile } from './file.ts';
import type { Policy } from './policy.ts';
import type { Step } from './step.ts';

export interface Job extends Omit<JobDefinition, 'steps'> {
  id: string;
  needs: string[];
  steps: Step[];
  /** Where the job stands in the file. */
  at: string[];
}

export type BlockName = 'pre' | 'post' | 'repair' | 'agent_decision' | HookName;

export interface Workflow {
  path: string;
  /** The file and those that it imports. */
  sources: string[];
  name: string;
  file: WorkflowFile;
  policy: Policy;
  triggers: Map<string, Trigger>;
  /** In file order. */
  jobs: Job[];
  /** Step lists that run around the jobs. */
  blocks: Partial<Record<BlockName, Job>>;
  /** The runners that every runner map has. Absent when there is no map, so that any will do. */
  runners?: string[];
}

export interface LoadedWorkflow {
  /** Absent when the file's shape is too broken to check further. */
  workflow?: Workflow;
  findings: Finding[];
}

export function jobsAndBlocks(workflow: Workflow): Job[] {
  return [...workflow.jobs, ...Object.values(workflow.blocks)];
}

export function declaredEntries(workflow: Workflow): RunDirectoryEntry[] {
  return workflow.file['run-directory']?.entries ?? [];
}
