import { AutomationError, hasCode, isRecord, messageOf, toAutomationError } from '@terminator-kit/core';
import type { DesktopReply, DesktopRequest } from '@terminator-kit/scripting';
import { type Notice, type RunEnd, WorkflowProcess } from '@terminator-kit/ts-project';
import { asText } from '../language/values.ts';
import { announceStart, finishRecord, withScreen } from '../run/run-frame.ts';
import type { Failure, RunRecord } from '../run/records.ts';
import type { RunContext } from '../run/run-context.ts';
import type { StartingValues } from '../run/run-data.ts';
import { StepLog } from './step-log.ts';
import type { WorkflowFile } from './workflow-source.ts';

/** A step that blocks its process, as an endless loop does, is given this long past its timeout to notice. */
const OVERRUN_MS = 5000;
const CLEAN = ['executed_without_error', 'success'];
const WARNED = ['executed_with_warnings', 'warning'];

/** Runs a TypeScript workflow in its own process, on this one's desktop. A failure is a result, never an exception. */
export async function runWorkflow(
  run: RunContext,
  workflow: WorkflowFile,
  values: StartingValues,
  onStep: (index: number) => void,
): Promise<RunRecord> {
  const { call, plan, tally } = run;
  const started = performance.now();
  const log = new StepLog(run, workflow, onStep);
  announceStart(run);
  if (!plan.route.stopOnError)
    run.warn("A TypeScript workflow stops at a failure, unless the step's onError lets it pass");

  const { response, fault, cutShort } = await supervise(run, workflow, values, log).catch(
    (error: unknown): RunEnd => {
      const { message, code } = toAutomationError(error);
      return { fault: { message, code, positions: [] } };
    },
  );
  if (fault && !response) log.cutShort(fault);
  await log.watched;
  const { images, captions } = log.emitted;
  run.images.push(...images);
  if (cutShort)
    run.warn('The workflow ended with work under way that no step had awaited, and that was stopped');

  const status = asText(response?.status ?? 'execution_error');
  const success = [...CLEAN, ...WARNED].includes(status);
  const said = response?.message ?? (isRecord(response?.error) ? response.error.message : undefined);
  const text = said == null ? '' : asText(said);
  // The fault's own message says more, unless a handler has given another.
  const message =
    (!success && fault?.message.includes(text) ? fault.message : text) ||
    `The workflow's status is ${status}`;
  if (WARNED.includes(status)) run.warn(message);

  let failure: Failure | undefined;
  if (!success) failure = await withScreen(log.failureOf(fault ?? { message, positions: [] }), run);
  const { data, error } = response ?? {};
  const { name, version, description, trigger, steps } = workflow;
  const { context, lastStepId, lastStepIndex } = run.data.env;
  const lastLines = log.takeLines();
  return finishRecord(run, started, {
    action: 'execute_sequence',
    status: success
      ? 'success'
      : !response && hasCode(call.progress.signal.reason, 'Cancelled')
        ? 'cancelled'
        : 'failed',
    total_tools: steps.length,
    executed_tools: tally.executed,
    total_results: log.results.length,
    total_duration_ms: 0,
    used_fallback: false,
    had_errors: tally.hadErrors || fault !== undefined || !success,
    failure,
    trace_id: plan.settings.trace_id,
    execution_id: plan.settings.execution_id,
    parsed_output: { success, status, message, data, ...(error != null && { error }) },
    message,
    data,
    metadata: { name, version, description, trigger, steps },
    last_step_id: lastStepId as string | undefined,
    last_step_index: lastStepIndex as number | undefined,
    screenshots: captions.length > 0 ? captions : undefined,
    parser_logs: lastLines.length > 0 ? lastLines : undefined,
    results: log.results,
    env: { inputs: values.inputs, context, lastStepId, lastStepIndex },
  });
}

async function supervise(
  run: RunContext,
  workflow: WorkflowFile,
  values: StartingValues,
  log: StepLog,
): Promise<RunEnd> {
  const { call, options, plan, registry } = run;
  const { settings, route } = plan;
  if (workflow.startsPrograms) options.onPlan?.([registry.get('open_application')], call);
  const env = { ...((await options.environment?.(call)) ?? process.env) };
  if (settings.workflow_id) env.TERMINATOR_WORKFLOW_ID = settings.workflow_id;
  const order = {
    inputs: { ...values.defaults, ...values.inputs },
    saved: values.env.context,
    startFromStep: settings.start_from_step,
    endAtStep: settings.end_at_step,
    maxVisits: settings.max_step_visits,
    jumpsBack: route.followFallback,
  };

  const ended = new AbortController();
  const underWay = new Set<Promise<unknown>>();
  let overrun: NodeJS.Timeout | undefined;
  const onNotice = (notice: Notice): void => {
    if (ended.signal.aborted) return;
    if (notice.kind !== 'limit') return log.take(notice);
    clearTimeout(overrun);
    const { ms } = notice;
    if (ms === undefined || ms + OVERRUN_MS >= 2 ** 31) return;
    const message = `Step timeout after ${ms}ms. The step kept its process busy, so the workflow was ended`;
    overrun = setTimeout(() => ended.abort(new AutomationError('Timeout', message)), ms + OVERRUN_MS);
  };
  const emit: typeof call.emit = (event) =>
    event.type === 'warning' ? run.warn(String(event.message)) : call.emit(event);
  const loaded = await WorkflowProcess.open(workflow.project, call.progress);
  try {
    return await call.progress.within({ signal: ended.signal }, async (progress) => {
      let link: ((request: DesktopRequest) => Promise<DesktopReply>) | undefined;
      const serve = async (request: DesktopRequest): Promise<DesktopReply> => {
        if (log.watched) await log.watched;
        link ??= options.desktop?.open({ ...call, progress, emit });
        const reply = (link?.(request) ?? Promise.reject(new Error('This workflow has no desktop'))).catch(
          (error: unknown) => ({ error: { name: 'InternalError', message: messageOf(error) } }),
        );
        underWay.add(reply);
        return reply.finally(() => underWay.delete(reply));
      };
      // Desktop calls that no step awaited must not act after the run.
      return loaded.run(order, env, { onNotice, serve }, progress).finally(() => ended.abort());
    });
  } finally {
    clearTimeout(overrun);
    await Promise.all([loaded.close(), ...underWay]);
  }
}
