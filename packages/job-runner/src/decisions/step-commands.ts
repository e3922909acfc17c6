import { AutomationError, readTextFile } from '@terminator-kit/core';
import {
  type Decision,
  gateStepDecision,
  markStepDone,
  recordDecision,
  requireStep,
  WORKFLOW_DECISION_STEERING_ENV,
  WORKFLOW_DECISION_STEERING_HOST,
} from './decision-file.ts';

/** The step's host reminds the agent and ends the step, so nothing inside it may. */
export function isSteeredByHost(env: NodeJS.ProcessEnv): boolean {
  return env[WORKFLOW_DECISION_STEERING_ENV] === WORKFLOW_DECISION_STEERING_HOST;
}

/** `workflow-mcp step complete`, `fix` or `fail`. */
export function decideStep(
  env: NodeJS.ProcessEnv,
  { reasonFile, ...given }: Decision & { reasonFile?: string },
): void {
  const filed = reasonFile === undefined ? undefined : readTextFile(reasonFile).trim();
  const reason = [given.reason, filed].filter(Boolean).join('\n\n') || undefined;
  if (given.decision === 'fix' && !reason && !given.summary)
    throw new AutomationError('InvalidArgument', 'Say what is wrong, with --reason or --reason-file');
  recordDecision(env, { ...given, reason });
}

/** `workflow-mcp step gate`: ends the step, or gives the reply with which a stop hook holds its agent. */
export async function answerStopHook(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (isSteeredByHost(env)) return undefined;
  requireStep(env);
  const verdict = await gateStepDecision(env);
  if (verdict.action === 'allow') return void markStepDone(env);
  return JSON.stringify({ decision: 'block', reason: verdict.message });
}
