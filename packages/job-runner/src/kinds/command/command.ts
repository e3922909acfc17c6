import { didYouMean, isRecord } from '@terminator-kit/core';
import {
  expand,
  expandMap,
  own,
  schemaNodes,
  type Scope,
  type Step,
  type StepCheck,
} from '@terminator-kit/job-model';
import { PASSING, scopeOf } from '../../run/frames.ts';
import { stepVariables } from '../../steps/step-environment.ts';
import type { PlanView, StepKind } from '../../steps/step-types.ts';
import { type Command, resolveCommand, resolveRunConfig } from './resolve-command.ts';
import { runCommandStep } from './run-command.ts';

const { mapOf, or, record, text } = schemaNodes;

/** A script that reads the agent's brief, or has a well-known agent where a command stands. */
const STARTS_AGENT =
  /JOB_SYSTEM_PROMPT|(^|[|;&(]|\b(exec|npx|then|timeout \S+) )[ \t]*(\w+=\S* +)*(claude|codex|pi|gemini|aider|opencode|cursor-agent|copilot)(\s|$)/m;

/** `run`, `interactiveRun` and `customRun` are one kind: a step may have all three, and the host picks among them. */
export const command: StepKind<Command> = {
  markers: ['run', 'interactiveRun', 'customRun'],
  gitHubKeys: {
    run: or(mapOf(text(), 'A script, or a script for each runner.'), 'string', 'number', 'boolean'),
  },
  ownKeys: {
    interactiveRun: {
      ...or(
        mapOf(text(), 'Run on the terminal: a script, one for each runner, or commands.'),
        'string',
        'array',
      ),
      items: record({ command: text('A name under "commands".') }, ['command']),
      minItems: 1,
    },
    customRun: record({ prompt: text(), systemPrompt: text() }, ['prompt']),
    prompt: text("An agent's task, or what a command is given as `prompt`."),
    systemPrompt: text("Given to the agent, or to the command as `systemPrompt`, in place of the job's."),
    choice: text('A name under "choices", which the launch cannot override.'),
  },
  scriptKeys: ['run', 'interactiveRun'],
  read: ({ run, interactiveRun, customRun, prompt, systemPrompt, choice }) => ({
    run,
    interactiveRun,
    customRun,
    prompt,
    systemPrompt,
    choice,
  }),
  check(step, check) {
    checkForms(step, check);
    checkNames(step, check);
  },
  fitsAction: ({ run, shell }) => run !== undefined && shell !== undefined,
  isAgent,
  omission: (step, { launch }) => (launch.isRetest && isAgent(step) ? 'a retest runs no agent' : undefined),
  judgesArtifacts: true,
  describe,
  run: runCommandStep,
};

function isAgent({ run, interactiveRun, customRun }: Command): boolean {
  return (
    interactiveRun !== undefined || customRun !== undefined || isRecord(run) || STARTS_AGENT.test(String(run))
  );
}

function checkForms(
  { label, run, interactiveRun, customRun, background }: Step<Command>,
  check: StepCheck,
): void {
  if (interactiveRun && check.inGroup)
    check.refuse('is in a parallel group, where interactiveRun is not allowed');
  if (interactiveRun && background) check.refuse('cannot be both interactive and in the background');
  if (run !== undefined && interactiveRun !== undefined) {
    const message = `Step "${label}" has interactiveRun, so its "run" is used only when there is no terminal.`;
    check.warn('step-kind', ['run'], message, 'key');
  }
  if (customRun && run === undefined && interactiveRun === undefined) {
    const message = `Step "${label}" has only customRun, so it fails unless a host executes it. Add run or interactiveRun.`;
    check.warn('custom-run-without-fallback', ['customRun'], message, 'key');
  }
}

function checkNames({ interactiveRun, choice }: Command, check: StepCheck): void {
  const { commands = {}, choices = {} } = check.file;
  for (const [index, { command: name }] of (Array.isArray(interactiveRun) ? interactiveRun : []).entries()) {
    if (own(commands, name)) continue;
    const message = `The command "${name}" is not declared under "commands".${didYouMean(name, Object.keys(commands))}`;
    check.error('unknown-command', ['interactiveRun', index, 'command'], message);
  }
  if (choice !== undefined && !own(choices, choice)) {
    const message = `The choice "${choice}" is not declared under "choices".${didYouMean(choice, Object.keys(choices))}`;
    check.error('unknown-choice', ['choice'], message);
  }
}

function describe(step: Step<Command>, { frame }: PlanView): string[] {
  const variables = stepVariables(frame.label, step.label, frame.setting.scratch);
  const env = { ...expandMap(step.env, scopeOf(frame, PASSING, variables), 'env'), ...variables };
  const withConfig = (custom: boolean): Scope => {
    const runConfig = resolveRunConfig(frame, step, scopeOf(frame, PASSING, env), custom);
    const all = { ...frame.call.workflow.file.runConfig, ...runConfig };
    return scopeOf(
      frame,
      PASSING,
      { ...env, WORKFLOW_RUN_CONFIG: JSON.stringify(runConfig) },
      { runConfig: all },
    );
  };
  const line = resolveCommand(frame, step, withConfig(false))?.command;
  if (step.customRun && (line === undefined || frame.setting.launch.options.stepExecutor?.custom))
    return ['needs a host executor, which gets the prompt:', expand(step.customRun.prompt, withConfig(true))];
  return [`$ ${line}`];
}
