import { isRecord } from '@terminator-kit/core';
import {
  commandReads,
  expand,
  own,
  renderCommand,
  resolveValue,
  type RunConfig,
  type Scalar,
  type Scope,
  type Selection,
  type Step,
  type WorkflowFile,
} from '@terminator-kit/job-model';
import type { JobFrame } from '../../run/frames.ts';
import type { CommandStepRequest } from '../../steps/host-executor.ts';

const SUBAGENT_KEYS = ['subagentModel', 'subagentThinking'];

type RunnerMap = Record<string, string>;

export interface Command {
  run?: Scalar | RunnerMap;
  interactiveRun?: string | RunnerMap | { command: string }[];
  customRun?: { prompt: string; systemPrompt?: string };
  prompt?: string;
  systemPrompt?: string;
  choice?: string;
}

type ShellCommand = Pick<CommandStepRequest, 'command' | 'interactive' | 'template'> & {
  shell: string;
};

export function resolveRunConfig(
  frame: JobFrame,
  step: Step<Command>,
  scope: Scope,
  custom: boolean,
): RunConfig {
  const config = runConfigOf(frame.call.workflow.file, step, frame.setting.launch.selection, custom);
  return resolveValue(config, scope) as RunConfig;
}

/** The shell command of a `run` or `interactiveRun` step. `scope` holds the step's `runConfig`. */
export function resolveCommand(frame: JobFrame, step: Step<Command>, scope: Scope): ShellCommand | undefined {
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

/** The command that a step with a command list runs. */
function selectCommand(step: Step<Command>, { command, runner }: Selection): string | undefined {
  if (!Array.isArray(step.interactiveRun)) return undefined;
  const listed = step.interactiveRun.map((entry) => entry.command);
  return listed.find((name) => name === (command ?? runner)) ?? listed[0];
}

function selectChoice(file: WorkflowFile, step: Step<Command>, selection: Selection): string | undefined {
  return step.choice ?? selection.choice ?? (own(file.choices, 'default') && 'default');
}

/** Rising: the file's defaults, the choice, its override for the command, the step's own. */
function runConfigOf(
  file: WorkflowFile,
  step: Step<Command>,
  selection: Selection,
  custom: boolean,
): RunConfig {
  if (step.interactiveRun === undefined && step.customRun === undefined) return step.runConfig ?? {};
  const choice = own(file.choices, selectChoice(file, step, selection) ?? '') ?? {};
  const override = custom ? undefined : own(choice, selectCommand(step, selection) ?? '');
  const chosen = Object.entries(choice).filter(
    ([key, value]) => !isRecord(value) && (!custom || SUBAGENT_KEYS.includes(key)),
  );
  return {
    ...file.runConfig,
    ...(Object.fromEntries(chosen) as RunConfig),
    ...(isRecord(override) && override),
    ...step.runConfig,
  };
}
