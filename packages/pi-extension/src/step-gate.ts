import {
  gateStepDecision,
  isSteeredByHost,
  markStepDone,
  WORKFLOW_DECISION_FILE_ENV,
} from '@terminator-kit/job-runner';
import { unlessMissing } from '@terminator-kit/core';
import type { Pi } from './pi-api.ts';

const STEP_REMINDER = 'workflow-step-reminder';

/** When this Pi is itself a workflow's step: reminds it of what the step still lacks, or ends the step. */
export function gateOwnStep(pi: Pi): void {
  const { env } = process;
  if (!env[WORKFLOW_DECISION_FILE_ENV] || isSteeredByHost(env)) return;
  pi.on('agent_settled', async ({ aborted }, { mode }) => {
    // Escape means that a person wants a word with the agent.
    if (aborted) return;
    const verdict = await gateStepDecision(env);
    if (verdict.action === 'block') {
      pi.sendMessage(
        { customType: STEP_REMINDER, content: verdict.message, display: true },
        { triggerTurn: true, deliverAs: 'steer' },
      );
    } else if (mode === 'tui' || mode === 'rpc') {
      // In the other modes Pi has its answer still to print, and then exits with a code that counts.
      unlessMissing(() => markStepDone(env));
    }
  });
}
