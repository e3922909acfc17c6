import {
  AutomationError,
  describeError,
  formatPosition,
  Progress,
  toAutomationError,
  type ToolArguments,
  type ToolResult,
} from '@terminator-kit/core';
import { renderText } from '../language/template.ts';
import { isShellStep } from '../plan/exit-statuses.ts';
import type { Step, ToolStep } from '../plan/plan.ts';
import { SEQUENCE_TOOL } from '../plan/read-step.ts';
import type { Failure, StepRecord } from './records.ts';
import { renderArguments } from './render-arguments.ts';
import type { RunContext } from './run-context.ts';

const MAX_IMAGES = 4;

export interface Attempt {
  record: Partial<StepRecord>;
  failure?: Failure;
  /** The step worked and found nothing, as when `validate_element` misses. */
  missed?: boolean;
  /** What a command that failed had to say, which later steps read as they would after success. */
  reply?: Record<string, unknown>;
  /** Where a step inside a group asked to go. */
  goTo?: string;
}

export async function callTool(step: ToolStep, run: RunContext): Promise<Attempt> {
  const { verbosity = 'normal', include_detailed_results } = run.plan.settings;
  const detailed = verbosity === 'normal' ? include_detailed_results : verbosity === 'verbose';
  const { expectsEffect } = step;
  run.tally.executed++;
  // A step has a call log of its own, so that an error lists that step's waits alone.
  return Progress.run({ signal: run.call.progress.signal }, async (progress) => {
    let attempt: Attempt;
    let args: ToolArguments = {};
    try {
      const { dataIn, ...rendered } = renderArguments(step, run, (message) => warnAbout(step, message, run));
      args = rendered.args;
      if (isShellStep(step)) args.fail_on_error ??= !run.statusIsRead(step);
      run.data.handedOn = renderText(step.typedInputs, run.data.context);
      const result = await run.registry.call(step.tool, args, {
        ...run.call,
        progress,
        expectsEffect,
        dataIn,
      });
      if (expectsEffect) requireEffect(step, result);
      attempt = acceptResult(step, result, run);
    } catch (error) {
      attempt = failedAttempt(step, error, args.selector);
      const { error_data: reply } = attempt.record;
      if (isShellStep(step) && reply?.exit_status !== undefined) run.data.setEnv((attempt.reply = reply));
    }
    if (detailed) attempt.record.server_logs = progress.log;
    return attempt;
  });
}

export function failedAttempt(step: Step, error: unknown, selector?: unknown): Attempt {
  const { code, data } = toAutomationError(error);
  const { logs = [], ...details } = data;
  const failed = { error: describeError(error), error_type: code };
  return {
    record: { ...failed, logs, ...(Object.keys(details).length > 0 && { error_data: details }) },
    failure: { ...placeOf(step), ...(typeof selector === 'string' && { selector }), ...failed },
  };
}

function requireEffect({ tool }: ToolStep, { data }: ToolResult): void {
  if (typeof data !== 'string' && data.effect === 'confirmed') return;
  throw new AutomationError('NoEffect', `${tool} changed nothing on screen, and the step has expect_effect`, {
    data: { delivered: true },
  });
}

function placeOf(step: Step): Omit<Failure, 'error'> {
  return {
    step: step.name,
    step_id: step.id,
    ...(step.kind === 'tool' && { tool_name: step.tool }),
    ...step.position,
  };
}

function warnAbout(step: ToolStep, message: string, run: RunContext): void {
  run.warn(`${step.position ? formatPosition(step.position) : `Step "${step.name}"`}: ${message}`);
}

function acceptResult(step: ToolStep, result: ToolResult, run: RunContext): Attempt {
  const { data, images = [], env, parserTree } = result;
  const reply = typeof data === 'string' ? { type: 'text', text: data } : data;
  const pictures = images.map(({ mimeType, data: bytes }) => ({
    type: 'image',
    mimeType,
    bytes: bytes.length,
  }));
  const content = [reply, ...pictures];
  const record: Attempt['record'] = {
    logs: reply.logs ?? [],
    result: { type: 'tool_result', content_count: content.length, content },
  };
  run.images.splice(0, Infinity, ...[...run.images, ...images].slice(-MAX_IMAGES));
  if (parserTree) run.trees.set(undefined, parserTree).set(step.id, parserTree);
  for (const warning of (reply.warnings as string[] | undefined) ?? []) {
    // A nested sequence has given its own already.
    if (step.tool !== SEQUENCE_TOOL) warnAbout(step, warning, run);
  }
  if (reply.had_errors === true) run.tally.hadErrors = true;
  if (reply.status === 'failed' || reply.status === 'cancelled') {
    if (reply.exists === false || reply.exists === null) return { record, missed: true };
    const inner = reply.failure as Failure | undefined;
    const error = inner?.error ?? String(reply.error ?? reply.message ?? `${step.tool} reported a failure`);
    return { record: { ...record, error }, failure: { ...placeOf(step), ...inner, error } };
  }
  if (env) run.data.setEnv(env);
  return { record };
}
