import type { ServerContext, ServerNotification } from '@modelcontextprotocol/server';
import type { Question, ToolEvent } from '@terminator-kit/core';
import { RAW_EVENTS } from './pages.ts';
import { ANSWER_TIMEOUT_MS, answerIn, asForm } from './question.ts';

/** Clients give up after 60 s unless progress arrives. */
const HEARTBEAT_MS = 10_000;

/** Reaches the client that made one call, with notifications and questions. */
export class Caller {
  readonly #heartbeat: NodeJS.Timeout;
  #request: ServerContext['mcpReq'] | undefined;
  #openSequences = 0;
  #progress: number | undefined;
  #total: number | undefined;

  constructor(context: ServerContext) {
    this.#request = context.mcpReq;
    this.#heartbeat = setInterval(() => this.#sendProgress(0, 'Still running'), HEARTBEAT_MS);
  }

  /** Moves to the request that now waits for the call. Between a question and its answer there is none. */
  answerOn(context: ServerContext | undefined): void {
    this.#request = context?.mcpReq;
  }

  finish(): void {
    clearInterval(this.#heartbeat);
  }

  report(event: ToolEvent): void {
    const { type, phase } = event;
    if (this.#request?._meta?.[RAW_EVENTS] === true)
      this.#send({
        method: 'notifications/message',
        params: { level: 'info', logger: RAW_EVENTS, data: event },
      });
    if (type === 'sequence') this.#openSequences += phase === 'start' ? 1 : -1;
    else if (typeof event.progress === 'number') {
      const nested = this.#openSequences > 1;
      if (!nested && typeof event.total === 'number') this.#total = event.total;
      this.#sendProgress(nested ? 0 : event.progress, String(event.message ?? ''));
    } else if (type !== 'sequence_step') this.#sendLog(type, event);
    else if (phase === 'begin') {
      const name = event.name ?? event.tool ?? event.group;
      const step = Number(event.index) + 1;
      this.#sendLog('workflow', { type: 'step_started', step, total: event.total, name });
    }
  }

  /** Asks by a request of our own, as revisions before 2026-07-28 do. */
  async ask(question: Question, signal: AbortSignal): Promise<string | undefined> {
    const form = await this.#request?.send(
      { method: 'elicitation/create', params: asForm(question) },
      { signal, timeout: ANSWER_TIMEOUT_MS },
    );
    return form && answerIn(form);
  }

  #sendProgress(reached: number, message: string): void {
    const progressToken = this.#request?._meta?.progressToken;
    if (progressToken === undefined) return;
    // The protocol wants the number to grow every time, even when a sequence jumps back or stands still.
    const progress = this.#progress === undefined ? reached : Math.max(reached, this.#progress + 2 ** -16);
    this.#progress = progress;
    this.#send({
      method: 'notifications/progress',
      params: { progressToken, progress, total: this.#total, message },
    });
  }

  #sendLog(logger: string, data: unknown): void {
    // The SDK knows the level that the client has asked for.
    this.#request?.log('info', data, logger).catch(() => undefined);
  }

  #send(notification: ServerNotification): void {
    // A client that has gone is noticed by its transport, which cancels the call.
    this.#request?.notify(notification).catch(() => undefined);
  }
}
