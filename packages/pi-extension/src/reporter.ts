import { isRecord } from '@terminator-kit/core';
import { asOnScreen, type RunControl } from '@terminator-kit/job-tools';
import type { RunRecord } from '@terminator-kit/run-registry';
import { finishNotice, stepReport } from './messages.ts';
import type { Pi, PiContext } from './pi-api.ts';

export const STEP_REPORT = 'workflow-step';
export const RUN_FINISHED = 'workflow-run-finished';
export const LAUNCH_FAILED = 'workflow-launch-failed';

interface Report {
  customType: string;
  content: string;
  /** Kept with the message, so that a reloaded or resumed session knows what it has been told. */
  workflowReport?: string;
}

interface StepHistory {
  count: number;
  starts: Map<string, string>;
}

/** Puts what the session's runs do into its transcript: in order, once, and never in mid-turn. */
export class Reporter {
  readonly #pi: Pi;
  readonly #context: PiContext;
  readonly #told: Set<unknown>;
  readonly #histories = new Map<string | undefined, StepHistory>();
  readonly #waiting: Report[] = [];

  constructor(pi: Pi, context: PiContext, control: RunControl) {
    this.#pi = pi;
    this.#context = context;
    this.#told = new Set(
      context.sessionManager
        .getEntries()
        .flatMap(({ details }) => (isRecord(details) ? (details.workflowReport ?? []) : [])),
    );
    control.on('step', ({ record, ...event }) => {
      const history = this.#historyOf(record);
      const step = JSON.stringify([event.job, event.step]);
      // An executor's reference arrives as a second start.
      if (event.status === 'running' && event.ref && history.starts.has(step)) return;
      const content = stepReport(record.displayName, event, history.starts.get(step));
      if (!content) return;
      if (event.status === 'running') history.starts.set(step, event.at);
      else history.starts.delete(step);
      this.#add({ customType: STEP_REPORT, content, workflowReport: `${record.runId}:${history.count++}` });
    });
    control.on('runFinished', ({ record }) => {
      this.#histories.delete(record.runId);
      this.#add({
        customType: RUN_FINISHED,
        content: finishNotice(record),
        workflowReport: `${record.runId}:end`,
      });
    });
  }

  launchFailed(message: string): void {
    this.#add({
      customType: LAUNCH_FAILED,
      content: `A workflow launch that had been handed off has failed.\nError: ${asOnScreen(message)}`,
    });
  }

  deliverIfIdle(): void {
    while (this.#waiting[0] && this.#context.isIdle()) {
      const startsTurn = this.#waiting[0].customType !== STEP_REPORT;
      this.#sendNext(startsTurn);
      if (startsTurn) return;
    }
  }

  /** For a session that is closing. */
  deliverQuietly(): void {
    while (this.#waiting.length > 0) this.#sendNext(false);
  }

  #sendNext(triggerTurn: boolean): void {
    const { customType, content, workflowReport } = this.#waiting.shift() as Report;
    this.#pi.sendMessage(
      { customType, content, display: true, details: { workflowReport } },
      { triggerTurn, deliverAs: 'steer' },
    );
  }

  #add(report: Report): void {
    if (!this.#told.has(report.workflowReport)) this.#waiting.push(report);
  }

  #historyOf({ runId }: RunRecord): StepHistory {
    const history = this.#histories.get(runId) ?? { count: 0, starts: new Map<string, string>() };
    this.#histories.set(runId, history);
    return history;
  }
}
