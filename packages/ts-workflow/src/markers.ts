import type { Marker, NextStepMarker, RetryMarker, SuccessResult, WorkflowSuccessMarker } from './types.ts';

/** Returned from a step, runs it again at once. */
export function retry(): RetryMarker {
  return { __retry: true };
}

/** Returned from a step, goes on at the step with this id. */
export function next(stepId: string): NextStepMarker {
  return { __nextStep: true, stepId };
}

/** Returned from a step, ends the run with this result. */
export function success(result: SuccessResult = {}): WorkflowSuccessMarker {
  return { __workflowSuccess: true, result };
}

export function isMarker(value: unknown): value is Marker {
  const flags = Object(value) as Record<string, unknown>;
  return flags.__retry === true || flags.__nextStep === true || flags.__workflowSuccess === true;
}
