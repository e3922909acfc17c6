import { AutomationError, didYouMean, readJson, writeAtomically } from '@terminator-kit/core';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decisionInstructions } from '../repair/prompts.ts';
import { faultOf, type OwedFile } from './owed-files.ts';

export const WORKFLOW_DECISION_FILE_ENV = 'WORKFLOW_DECISION_FILE';
export const WORKFLOW_DECISION_STEERING_ENV = 'WORKFLOW_DECISION_STEERING';
export const WORKFLOW_DECISION_STEERING_HOST = 'host';

const DEFAULT_NUDGE_CAP = 3;

export interface Decision {
  decision: 'complete' | 'fix' | 'fail';
  summary?: string;
  reason?: string;
  restartFrom?: string;
}

export interface StepDecisionFile {
  schemaVersion: 1;
  job: string;
  step: string;
  restartTargets: string[];
  required: boolean;
  nudges: number;
  decision?: Decision;
  owedFiles?: OwedFile[];
}

export type GateVerdict = { action: 'allow' } | { action: 'block'; message: string };

/** Undefined when the step is over, or its file was damaged. */
export function readStepDecision(path: string): StepDecisionFile | undefined {
  try {
    const file = readJson<StepDecisionFile>(path);
    return file?.schemaVersion === 1 ? file : undefined;
  } catch {
    return undefined;
  }
}

/** Nothing reads the file before its step starts, so this write need not be atomic. */
export function createStepDecision(path: string, file: StepDecisionFile): void {
  writeFileSync(path, JSON.stringify(file));
}

function writeStepDecision(path: string, file: StepDecisionFile): void {
  writeAtomically(path, JSON.stringify(file));
}

export function requireStep(env: NodeJS.ProcessEnv): { path: string; file: StepDecisionFile } {
  const path = env[WORKFLOW_DECISION_FILE_ENV];
  const file = path ? readStepDecision(path) : undefined;
  if (path && file) return { path, file };
  const cause = path ? 'its step has ended' : `${WORKFLOW_DECISION_FILE_ENV} is not set`;
  throw new AutomationError(
    'InvalidArgument',
    `This command works only inside a running workflow step, and ${cause}`,
  );
}

export function recordDecision(env: NodeJS.ProcessEnv, decision: Decision): void {
  const { path, file } = requireStep(env);
  const { restartTargets, job } = file;
  const target = decision.restartFrom;
  if (decision.decision === 'fix' && restartTargets.length === 0) {
    throw new AutomationError('InvalidArgument', `"${job}" cannot ask for a repair: only a job can`);
  }
  if (target !== undefined && !restartTargets.includes(target)) {
    throw new AutomationError(
      'InvalidArgument',
      `"${job}" cannot restart from "${target}".${didYouMean(target, restartTargets)} It may restart from: ${restartTargets.join(', ')}.`,
    );
  }
  // In `check || step fail; step complete`, the failure must stand.
  const earlier = file.decision?.decision ?? 'complete';
  if (earlier !== 'complete' && decision.decision !== 'fail' && decision.decision !== earlier) {
    throw new AutomationError('Conflict', `This step has already recorded "${earlier}", which stands`);
  }
  writeStepDecision(path, { ...file, decision });
}

/** Whether the step's agent may stop. Each block counts as one reminder. */
export async function gateStepDecision(env: NodeJS.ProcessEnv = process.env): Promise<GateVerdict> {
  const path = env[WORKFLOW_DECISION_FILE_ENV];
  const file = path ? readStepDecision(path) : undefined;
  if (!path || !file) return { action: 'allow' };
  const cap = Number.parseInt(env.WORKFLOW_DECISION_NUDGE_CAP ?? '', 10);
  const wroteFix = !!env.WORKFLOW_RUN_DIR && existsSync(join(env.WORKFLOW_RUN_DIR, 'fix.md'));
  const gaveUp = wroteFix || (file.decision && file.decision.decision !== 'complete');
  if (gaveUp || file.nudges >= (Number.isNaN(cap) ? DEFAULT_NUDGE_CAP : cap)) return { action: 'allow' };

  const reminders = (file.owedFiles ?? []).flatMap((owed) => {
    const fault = faultOf(owed);
    return fault
      ? `Write ${owed.path}${owed.description ? ` (${owed.description.trim()})` : ''}: it ${fault}.`
      : [];
  });
  if (file.required && !file.decision) {
    reminders.push(
      `The step "${file.step}" has no recorded outcome yet.`,
      decisionInstructions(file.restartTargets),
    );
  }
  if (reminders.length === 0) return { action: 'allow' };
  writeStepDecision(path, { ...file, nudges: file.nudges + 1 });
  return { action: 'block', message: reminders.join('\n') };
}

/** Tells the engine that the agent is done, although its process lives on. */
export function markStepDone(env: NodeJS.ProcessEnv): void {
  if (env.WORKFLOW_STATUS_FILE) writeFileSync(env.WORKFLOW_STATUS_FILE, 'YES\n');
}
