import type { Tool } from '@terminator-kit/core';
import type { Session } from '../session.ts';
import { listWorkflows } from './catalog.ts';
import { controlWorkflow, stopWorkflow } from './control.ts';
import { discardWorkflow } from './discard.ts';
import { showWorkflow, tailWorkflow, workflowRuns } from './inspect.ts';
import { launchWorkflow, recoverWorkflow } from './launch.ts';
import { approveWorkflow, mergeWorkflow, rejectWorkflow, reviseWorkflow } from './review.ts';

/** The tools that need no screen. */
export function jobTools(session: Session): Tool[] {
  const definitions = [
    listWorkflows,
    launchWorkflow,
    workflowRuns,
    showWorkflow,
    tailWorkflow,
    stopWorkflow,
    controlWorkflow,
    recoverWorkflow,
    reviseWorkflow,
    approveWorkflow,
    rejectWorkflow,
    mergeWorkflow,
    discardWorkflow,
  ];
  return definitions.map((define) => define({ session }));
}
