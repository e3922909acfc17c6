import { isRecord } from '@terminator-kit/core';
import { resolve } from 'node:path';
import {
  commandReads,
  expand,
  own,
  renderCommand,
  resolveValue,
  type RunConfig,
  runConfigOf,
  type Scope,
  selectChoice,
  selectCommand,
  type Step,
} from '@terminator-kit/job-model';
import type { JobFrame } from '../run/frames.ts';
import type { CommandStepRequest } from './host-executor.ts';

export type ShellCommand = Pick<CommandStepRequest, 'command' | 'interactive' | 'template'> & {
  shell: string;
};

export function resolveRunConfig(frame: JobFrame, step: Step, scope: Scope, custom: boolean): RunConfig {
  const config = runConfigOf(frame.call.workflow.file, step, frame.setting.launch.selection, custom);
  return resolveValue(config, scope) as RunConfig;
}

/** A step of a composite action takes none of the workflow's defaults. */
export function resolveDirectory(frame: JobFrame, step: Step, scope: Scope, inAction: boolean): string {
  const { job, call, setting } = frame;
  const key = 'working-directory';
  const inherited = job[key] ?? job.defaults?.run?.[key] ?? call.workflow.file.defaults?.run?.[key];
  return resolve(setting.checkout.path, expand(step[key] ?? (inAction ? '' : inherited), scope));
}

/** The shell command of a `run` or `interactiveRun` step. `scope` holds the step's `runConfig`. */
export function resolveCommand(frame: JobFrame, step: Step, scope: Scope): ShellCommand | undefined {
  const { job, call, setting } = frame;
  const { selection, options, env, hostEnv } = setting.launch;
  const { file } = call.workflow;
  const interactive =
    step.interactiveRun !== undefined && (step.run === undefined || options.terminal === true);
  const source = interactive ? step.interactiveRun : step.run;
  if (source === undefined) return undefined;

  const shell =
    expand(step.shell ?? job.defaults?.run?.shell ?? file.defaults?.run?.shell, scope) ||
    (env.WORKFLOW_MCP_SHELL ?? frame.env.WORKFLOW_MCP_SHELL ?? hostEnv.WORKFLOW_MCP_SHELL) ||
    (interactive ? 'bash {0}' : 'bash -e {0}');
  if (!Array.isArray(source)) {
    const script = isRecord(source)
      ? (own(source, selection.runner ?? '') ?? Object.values(source)[0])
      : source;
    return { shell, interactive, command: expand(script, scope) };
  }

  const name = selectCommand(step, selection) ?? '';
  const { run = '', inProcess = false } = own(file.commands, name) ?? {};
  const prompts = {
    prompt: expand(step.prompt, scope),
    systemPrompt:
      step.systemPrompt === undefined
        ? (frame.variables.JOB_SYSTEM_PROMPT ?? '')
        : expand(step.systemPrompt, scope),
  };
  return {
    shell,
    interactive,
    command: renderCommand(run, { ...(scope.contexts.runConfig as RunConfig), ...prompts }, scope),
    template: {
      name,
      inProcess,
      choice: selectChoice(file, step, selection),
      ...prompts,
      reads: commandReads(run),
    },
  };
}
