import { shortPath } from '@terminator-kit/core';
import { EmittedImages, relayedEvent } from '@terminator-kit/scripting';
import type { Fault, Notice, VisitNotice } from '@terminator-kit/ts-project';
import type { Failure, StepRecord } from '../run/records.ts';
import type { RunContext } from '../run/run-context.ts';
import { reportProgress } from '../run/run-frame.ts';
import { CONTEXT_PATCH, patched } from '../state/state-files.ts';
import type { WorkflowFile } from './workflow-source.ts';

const MAX_LINES_KEPT = 10_000;

/** Turns what a running workflow says into the events, step records and saved state that a sequence has. */
export class StepLog {
  readonly results: StepRecord[] = [];
  readonly emitted: EmittedImages;
  /** Settles once whoever watches the steps has seen those that have ended. */
  watched: Promise<void> | undefined;
  readonly #run: RunContext;
  readonly #workflow: WorkflowFile;
  readonly #onStep: (index: number) => void;
  #current: { index: number; started: number } | undefined;
  #lines: string[] = [];

  constructor(run: RunContext, workflow: WorkflowFile, onStep: (index: number) => void) {
    this.#run = run;
    this.#workflow = workflow;
    this.#onStep = onStep;
    this.emitted = new EmittedImages(workflow.project.folder, run.warn);
  }

  take(notice: Notice): void {
    if (notice.kind === 'begin') this.#begin(notice.index);
    else if (notice.kind === 'visit') this.#end(notice);
    else if (notice.kind === 'warning') this.#run.warn(notice.message);
    else if (notice.kind === 'event') this.#relay(notice.event);
    else if (notice.kind === 'state') {
      const { kind: _kind, patch, ...changes } = notice;
      const { data } = this.#run;
      data.setEnv(changes);
      if (patch) data.env.context = patched(data.env.context, patch);
      this.#run.save(notice.lastStepId, patch && { [CONTEXT_PATCH]: patch });
    }
  }

  /** Ends the record of a step that its process did not finish. */
  cutShort(fault: Fault): void {
    if (!this.#current) return;
    const { index, started } = this.#current;
    this.#end({
      kind: 'visit',
      index,
      durationMs: Math.round(performance.now() - started),
      attempts: 1,
      fault,
    });
  }

  /** What was printed since the last step ended. */
  takeLines(): string[] {
    return this.#lines.splice(0).slice(-MAX_LINES_KEPT);
  }

  failureOf({ message, code = 'ScriptFailed', positions: [at] }: Fault): Failure {
    const last = this.results.at(-1);
    const step = last?.status === 'error' && { step: last.step_name, step_id: last.step_id };
    return { ...step, ...(at && { ...at, file: shortPath(at.file) }), error: message, error_type: code };
  }

  #announce(index: number, fields: object): void {
    const { steps } = this.#workflow;
    const { id, name = id } = steps[index] ?? {};
    const place = { index, id, name, total: steps.length, depth: this.#run.data.nesting };
    this.#run.call.emit({ type: 'sequence_step', ...place, step_type: 'code', ...fields });
  }

  #begin(index: number): void {
    this.#current = { index, started: performance.now() };
    this.#onStep(index);
    this.#announce(index, { phase: 'begin' });
  }

  #end({ index, durationMs, attempts, skipped, data, jumpedTo, fault, tolerated }: VisitNotice): void {
    const { tally } = this.#run;
    const { steps } = this.#workflow;
    const { id, name = id } = steps[index] ?? {};
    const stack = fault?.positions.map(({ file, line, column }) => `${shortPath(file)}:${line}:${column}`);
    const record: StepRecord = {
      index,
      step_id: id,
      step_name: name,
      status: skipped || (fault && tolerated) ? 'skipped' : fault ? 'error' : 'success',
      executed: !skipped,
      ...(skipped ? { reason: 'The condition is false' } : { duration_ms: durationMs }),
      ...(attempts > 1 && { attempts }),
      logs: this.takeLines(),
      ...(data !== undefined && { result: { type: 'tool_result', content_count: 1, content: [data] } }),
      ...(fault && { error: fault.message, error_type: fault.code ?? 'ScriptFailed', error_data: { stack } }),
      jumped_to: jumpedTo,
    };
    this.#current = undefined;
    this.results.push(record);
    tally.executed += Number(!skipped);
    tally.hadErrors ||= fault !== undefined;
    const { status, duration_ms, error, error_type, reason } = record;
    this.#announce(index, { phase: 'end', status, duration_ms, error, error_type, reason, begun: true });
    const { options, call } = this.#run;
    const seen = { name: name ?? String(index + 1), place: String(index), failed: fault !== undefined };
    if (options.afterStep && !skipped)
      this.watched = Promise.resolve(this.watched).then(() => options.afterStep?.(seen, call));
    reportProgress(this.#run, this.results.length, `${name}: ${status}`);
  }

  #relay(emitted: { type: string }): void {
    const event = relayedEvent(emitted);
    if (emitted.type === 'log' && this.#lines.push(String(event.message)) > 2 * MAX_LINES_KEPT)
      this.#lines = this.takeLines();
    this.emitted.take(emitted);
    this.#run.call.emit(event);
  }
}
