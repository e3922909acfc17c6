import { variableOf } from '@terminator-kit/process';
import { delimiter, join } from 'node:path';
import type { Variables } from '@terminator-kit/job-model';
import { withoutGitLocation } from '@terminator-kit/workspace';
import { type Context, contextVariables } from '../github/contexts.ts';
import { inputVariables } from '../run/frames.ts';
import { type ActiveStep, kindOf } from './step-types.ts';

export const statusFile = (directory: string): string => join(directory, 'status');
export const decisionFile = (directory: string): string => join(directory, 'decision.json');

export function stepVariables(job: string, label: string, directory: string): Variables {
  return {
    WORKFLOW_STEP_NAME: label,
    WORKFLOW_STEP_DISPLAY: `${job} > ${label}`,
    WORKFLOW_STATUS_FILE: statusFile(directory),
    WORKFLOW_DECISION_FILE: decisionFile(directory),
  };
}

/** The whole environment of a step's process. */
export function processEnvironment(active: ActiveStep, extra: Variables): Variables {
  const { frame, session } = active.list.attempt;
  const { launch } = session;
  const { contexts } = active.scope;
  const env = {
    // Logs are UTF-8, but on Windows Python writes to a pipe in a code page, and fails on text outside it.
    ...(process.platform === 'win32' && { PYTHONIOENCODING: 'utf-8' }),
    ...(frame.setting.ownWorkspace ? withoutGitLocation(launch.hostEnv) : launch.hostEnv),
    ...frame.privateEnv,
    ...(frame.call.workflow.policy.setsCiVariables && { CI: 'true', GITHUB_ACTIONS: 'true' }),
    ...frame.env,
    ...active.env,
    ...launch.env,
    ...contextVariables('GITHUB', contexts.github as Context),
    ...contextVariables('RUNNER', frame.runner),
    ...(!kindOf(active.list.attempt, active.step).hasOwnInputs &&
      !active.list.action &&
      unlessDeclared(inputVariables(frame.call), active)),
    ...frame.variables,
    ...stepVariables(frame.label, active.label, active.directory),
    WORKFLOW_MCP_HOME: launch.registry.home,
    ...extra,
  } as Variables;
  return {
    ...env,
    PATH: [...frame.paths, session.binDirectory, variableOf(env, 'PATH')].filter(Boolean).join(delimiter),
  };
}

/** GitHub sets no `INPUT_*` for a workflow, so a file written for it keeps any that it declares itself. */
function unlessDeclared(variables: Variables, { list, env }: ActiveStep): Variables {
  const { frame } = list.attempt;
  if (frame.call.workflow.policy.promisesInputVariables) return variables;
  return Object.fromEntries(
    Object.entries(variables).filter(([name]) => !(name in env || name in frame.env)),
  );
}
