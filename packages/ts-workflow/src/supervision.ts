import type { StepError } from './errors.ts';
import type { NextStepMarker, Range, WorkflowState, WorkflowSuccessMarker } from './types.ts';

/** How one visit to a step went, unless it threw. */
export interface StepOutcome {
  skipped?: boolean;
  data?: unknown;
  marker?: NextStepMarker | WorkflowSuccessMarker;
  /** The failure that `onError` let pass. */
  swallowed?: StepError;
}

/** Filled in as the visit goes, so that it is known after a failure too. */
export interface Tally {
  attempts: number;
}

export interface VisitReport extends StepOutcome, Tally {
  index: number;
  durationMs: number;
  error?: StepError;
  jumpedTo?: string;
}

/** What our own command line adds to a run. */
export interface Supervision {
  onState?(state: WorkflowState): void;
  onBegin?(index: number): void;
  onVisit?(report: VisitReport): void;
  onWarning?(message: string): void;
  maxVisits?: number;
  /** Whether a jump may lead to a step before the one that the run started from. */
  jumpsBack?: boolean;
}

export interface RunOptions extends Range, Supervision {
  /** Hears of the error that fails the run, which the response only describes. */
  onFailure?(error: StepError): void;
}
