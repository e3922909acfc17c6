import {
  AutomationError,
  checkSchema,
  isRecord,
  objectSchema,
  type Progress,
  type ToolArguments,
} from '@terminator-kit/core';
import { checkBeforeRun } from '@terminator-kit/ts-authoring';
import {
  type Description,
  findProject,
  type InputProblem,
  type Project,
  WorkflowProcess,
} from '@terminator-kit/ts-project';
import { fileFields } from '../plan/fields.ts';

/** What a sequence's steps make no sense without, or a workflow decides in its own code. */
const SEQUENCE_ONLY = ['steps', 'troubleshooting', 'output_parser', 'output', 'selectors'];

/** A TypeScript workflow that has been imported. */
export interface WorkflowFile extends Description {
  project: Project;
  /** Why its types were not judged. */
  warnings: string[];
  /** What its schema finds wrong with each input. */
  check(inputs: Record<string, unknown>[]): Promise<InputProblem[][]>;
  /** Ends the process that was kept for the run, when there will be none. */
  discard(): Promise<void>;
}

export interface LoadOptions {
  readOnly?: boolean;
  /** A workflow's cron trigger counts only when it is asked for. */
  scheduled?: boolean;
  checksTypes?: boolean;
  notify?(text: string): void;
}

/** Imports a workflow, and describes it with the fields that a sequence would have. */
export async function readWorkflow(
  path: string,
  given: ToolArguments,
  progress: Progress,
  { readOnly, scheduled, checksTypes, notify }: LoadOptions,
): Promise<{ fields: ToolArguments; workflow: WorkflowFile }> {
  if (readOnly)
    throw new AutomationError(
      'PermissionDenied',
      'A TypeScript workflow runs code, which is not allowed in read-only mode',
    );
  const misplaced = SEQUENCE_ONLY.find((key) => given[key] != null);
  if (misplaced)
    throw new AutomationError('InvalidArgument', `"${misplaced}" cannot be given to a TypeScript workflow`);
  const project = findProject(path);
  const warnings = checksTypes ? await checkBeforeRun(project, progress, notify) : [];
  const using = async <T>(work: (loaded: WorkflowProcess) => Promise<T> | T): Promise<T> => {
    const loaded = await WorkflowProcess.open(project, progress, notify);
    try {
      return await work(loaded);
    } finally {
      loaded.keep();
    }
  };
  // The checks that follow need their library, which loads while the other process imports the workflow.
  const [described] = await Promise.all([
    using((loaded) => loaded.description),
    checkSchema(objectSchema(fileFields), {}),
  ]);
  const { name, description, variables, trigger } = described;
  const isDue = scheduled && trigger?.type === 'cron' && trigger.enabled !== false;
  const declared = Object.entries(isRecord(given.variables) ? given.variables : {}).map(([key, more]) => [
    key,
    { ...(variables[key] as object), ...(more as object) },
  ]);
  return {
    fields: {
      ...{ name, description },
      ...(isDue && { cron: trigger.schedule, timezone: trigger.timezone }),
      ...given,
      variables: { ...variables, ...Object.fromEntries(declared) },
    },
    workflow: {
      ...described,
      project,
      warnings,
      check: (inputs) => using((loaded) => loaded.check(inputs, progress)),
      discard: () => WorkflowProcess.discardKept(project),
    },
  };
}
