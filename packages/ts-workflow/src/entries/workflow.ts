/** @public */
export { Desktop, fill, Locator, raw } from '@terminator-kit/classic/client';
/** @public */
export type {
  DataEvent,
  LogEvent,
  ProgressEvent,
  ScreenshotEvent,
  StepEmitter,
  StepEvent,
  WorkflowEvent,
} from '@terminator-kit/scripting/emitters';
/** @public */
export { z } from 'zod/v3';
/** @public */
export { WorkflowError as createWorkflowError, WorkflowError } from '../errors.ts';
/** @public */
export { createStepEmitter, emit } from '../events.ts';
/** @public */
export { ConsoleLogger } from '../logger.ts';
/** @public */
export { next, retry, success } from '../markers.ts';
/** @public */
export { createWorkflowRunner, WorkflowRunner, type WorkflowRunnerOptions } from '../run.ts';
/** @public */
export { createStep } from '../step.ts';
/** @public */
export type {
  CronTrigger,
  ErrorCategory,
  ErrorContext,
  ErrorRecoveryResult,
  ExecuteError,
  ExecutionResponse,
  ExecutionStatus,
  ExpectationContext,
  ExpectationResult,
  Logger,
  ManualTrigger,
  NextStepMarker,
  RetryMarker,
  Step,
  StepConfig,
  StepContext,
  StepResult,
  SuccessResult,
  TriggerConfig,
  WebhookTrigger,
  Workflow,
  WorkflowConfig,
  WorkflowContext,
  WorkflowErrorContext,
  WorkflowExecutionContext,
  WorkflowState,
  WorkflowSuccessContext,
  WorkflowSuccessMarker,
} from '../types.ts';
/** @public */
export { createWorkflow, WorkflowBuilder } from '../workflow.ts';
