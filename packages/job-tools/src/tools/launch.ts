import {
  type Fields,
  isRecord,
  objectSchema,
  type ToolArguments,
  type ToolResult,
} from '@terminator-kit/core';
import type { RunRequest } from '../run-service.ts';
import type { Launched } from '../session.ts';
import { defineJobTool, selectorFields } from './define.ts';

const textMap = { type: 'object', additionalProperties: { type: 'string' } } as const;

const dryRun = { type: 'boolean', description: 'Only show what would run.' } as const;

export const allowProtected = {
  type: 'array',
  items: { type: 'string' },
  description: 'Globs of protected files that the user allows the run to change.',
} as const;

export const launchFields = {
  workflowPath: { type: 'string', minLength: 1, description: 'The YAML file, relative to cwd.' },
  cwd: { type: 'string', description: 'The checkout to run in. Default: the working directory.' },
  prompt: {
    type: 'string',
    description: "The task, in full: the workflow's agents see nothing of this conversation.",
  },
  name: { type: 'string', description: 'A short display name; the run key is made from it.' },
  workspace: { type: 'string', description: 'A namespace for the run.' },
  runner: { type: 'string', description: "A key of the workflow's runner maps, such as claude." },
  command: { type: 'string', description: "One of the workflow's commands." },
  choice: { type: 'string', description: "One of the workflow's choices of model." },
  job: { type: 'string', description: 'Run only this job and those it needs.' },
  inputs: { ...textMap, description: 'Values for workflow_dispatch inputs.' },
  env: {
    ...textMap,
    description: "Variables for every step. They are stored in the run's record, so pass no secrets.",
  },
  github: {
    type: 'boolean',
    description:
      'Host any file as those in .github/workflows are when given no prompt: each job in a workspace of its own.',
  },
  committed: {
    type: 'boolean',
    description: 'Hosted jobs check out the last commit, without uncommitted files.',
  },
  inPlace: { type: 'boolean', description: 'Hosted jobs run in the checkout itself, and may change it.' },
  platforms: {
    ...textMap,
    description:
      'Hosted jobs for another system are not run, unless their label is mapped: {"macos-latest": "host"}.',
  },
  allowProtected,
  dryRun,
} as const satisfies Fields;

export const recoverFields = {
  ...selectorFields,
  job: { type: 'string', description: 'Resume at this job instead of the one that failed.' },
  acceptChanges: {
    type: 'boolean',
    description:
      'Go on although HEAD or files have changed since the run ended. Jobs that passed are not run again on them; with job, they are.',
  },
  fromFailedStep: {
    type: 'boolean',
    description:
      'A failed hosted job goes on at its failed step, in its kept workspace, with the latest edits. Fast, but no clean run.',
  },
  runner: { type: 'string', description: 'Use another runner for the replay.' },
  budgetUsd: { type: 'number', description: 'A new budget for the whole run, if the user has agreed to it.' },
  budgetTokens: { type: 'integer', description: 'The same, in tokens.' },
  allowProtected,
  dryRun,
} as const satisfies Fields;

/** Models send `3` and `true` where the workflow gets text. */
export function rewriteLaunch({ cliAgent, ...args }: ToolArguments): ToolArguments {
  const asText = (map: unknown): unknown =>
    isRecord(map)
      ? Object.fromEntries(
          Object.entries(map).map(([key, value]) => [key, typeof value === 'object' ? value : String(value)]),
        )
      : map;
  const rewritten = {
    ...args,
    runner: args.runner ?? cliAgent,
    inputs: asText(args.inputs),
    env: asText(args.env),
  };
  return Object.fromEntries(Object.entries(rewritten).filter(([, value]) => value !== undefined));
}

export const launchWorkflow = defineJobTool({
  name: 'launch_workflow',
  description:
    'Start a workflow in the background. Answers with its run key as soon as it has started, not when it ends. A dry run answers with the plan.',
  effect: 'execute',
  input: objectSchema(launchFields, ['workflowPath']),
  unusedArguments: ['skipLaunch'],
  rewrite: rewriteLaunch,
  run: async (args, { session }) => describeLaunch(await session.launch(args as RunRequest), 'started'),
});

export const recoverWorkflow = defineJobTool({
  name: 'recover_workflow',
  description:
    'Resume a failed or interrupted run in the background, from its open repair or its failed job. It keeps its key, files and worktree.',
  effect: 'execute',
  input: objectSchema(recoverFields, ['runKey']),
  run: async (args, { session }) => describeLaunch(await session.recover(args), 'resumed'),
});

export function describeLaunch({ run, output }: Launched, verb: string): ToolResult {
  if (!run)
    return {
      data:
        output ??
        'The launch was handed off, and has not registered a run yet. Look for it with workflow_runs.',
    };
  const { runKey, workspace, runId } = run;
  const message = `Run ${runKey} ${verb} in workspace ${workspace}. workflow_runs gives its state, and tail_workflow its output.`;
  return { data: { runKey, workspace, runId, message } };
}
