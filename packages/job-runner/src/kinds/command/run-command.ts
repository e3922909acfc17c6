import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expectDecision, type StepDecision } from '../../decisions/step-decision.ts';
import { expand, type Scope } from '@terminator-kit/job-model';
import type { StepRequest } from '../../steps/host-executor.ts';
import { awaitHost, LAST_WORDS_MS, runOnTerminal, runProcess } from '../../steps/run-process.ts';
import { launchScript } from '../../steps/shell.ts';
import { processEnvironment } from '../../steps/step-environment.ts';
import type { ActiveStep, Failure } from '../../steps/step-types.ts';
import { workingDirectory } from '../../steps/working-directory.ts';
import { type Command, resolveCommand, resolveRunConfig } from './resolve-command.ts';

/** Runs a `customRun`, `interactiveRun` or `run` step, and judges it. */
export async function runCommandStep(active: ActiveStep<Command>): Promise<Failure | undefined> {
  const decision = await expectDecision(active);
  const exitCode = await execute(active, decision);
  return decision.judge(exitCode === 0 ? undefined : { message: `exited with code ${exitCode}` });
}

async function execute(active: ActiveStep<Command>, decision: StepDecision): Promise<number> {
  const { step, list, progress } = active;
  const { session, frame } = list.attempt;
  const { stepExecutor, terminal } = session.launch.options;

  if (step.customRun && stepExecutor?.custom) {
    const { request, scope } = describe(active, true);
    const { prompt, systemPrompt } = step.customRun;
    const customRun = {
      prompt: expand(prompt, scope),
      ...(systemPrompt !== undefined && { systemPrompt: expand(systemPrompt, scope) }),
    };
    decision.open(false);
    const execution = await progress.race(Promise.resolve(stepExecutor.custom({ ...request, customRun })));
    if (execution) return awaitHost(active, execution, 0);
  }

  const { request, scope } = describe(active, false);
  const resolved = resolveCommand(frame, step, scope);
  if (!resolved)
    throw new Error('customRun needs a host that executes it, and the step has no run or interactiveRun');
  const { shell, ...command } = resolved;
  decision.open(command.template !== undefined);
  const execution = await progress.race(Promise.resolve(stepExecutor?.command?.({ ...request, ...command })));
  if (execution) return awaitHost(active, execution, command.interactive ? 0 : undefined);

  const isSecret = session.launch.masker.findIn(command.command).length > 0;
  const stem = join(active.directory, 'script');
  const { path, text, argv, variables } = launchScript(shell, command.command, stem, isSecret);
  writeFileSync(path, text, { mode: 0o700 });
  const launch = { argv, cwd: request.cwd, env: { ...request.env, ...variables } };
  if (command.interactive && terminal) return runOnTerminal(active, launch);
  return runProcess(active, launch, command.interactive ? LAST_WORDS_MS.piped : undefined);
}

function describe(active: ActiveStep<Command>, custom: boolean): { request: StepRequest; scope: Scope } {
  const { step, list, label } = active;
  const { frame } = list.attempt;
  const runConfig = resolveRunConfig(frame, step, active.scope, custom);
  const variables = { WORKFLOW_RUN_CONFIG: JSON.stringify(runConfig) };
  const { contexts } = active.scope;
  const scope = {
    ...active.scope,
    contexts: {
      ...contexts,
      runConfig: { ...(contexts.runConfig as object), ...runConfig },
      env: { ...(contexts.env as object), ...variables },
    },
  };
  const cwd = workingDirectory(active, scope);
  return { scope, request: { cwd, env: processEnvironment(active, variables), stepName: label, runConfig } };
}
