// In MCP 2026-07-28 a question is a reply, and its answer comes with a repeat of the request. A tool may have
// clicked or typed before it asks, so it is never run again: it waits here, and the repeat takes it over.
import {
  type CallToolResult,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { AutomationError, Progress, type Question } from '@terminator-kit/core';
import { randomUUID } from 'node:crypto';
import type { Caller } from './caller.ts';
import { failureReply } from './failure.ts';
import { ANSWER_TIMEOUT_MS, answerIn, asForm } from './question.ts';
import type { CallOrigin } from './tool-call.ts';

export type CallReply = CallToolResult | InputRequiredResult;

const FORM = 'question';
/** Longer than a question waits, so that a late answer is told how its call ended. */
const KEEP_MS = 2 * ANSWER_TIMEOUT_MS;

interface OpenQuestion {
  question: Question;
  answer(text: string | undefined): void;
}

interface Call {
  tool: string;
  caller: Caller;
  controller: AbortController;
  /** Oldest first. Steps that run side by side may each ask. */
  questions: Set<OpenQuestion>;
  outcome: Promise<CallToolResult>;
  onQuestion?(): void;
}

type Run = (
  ask: (question: Question, signal: AbortSignal) => Promise<string | undefined>,
  signal: AbortSignal,
) => Promise<CallToolResult>;

/** The calls that wait for an answer, by the `requestState` that their client was given. */
export class RoundTrips {
  readonly #waiting = new Map<string, { call: Call; asked: OpenQuestion; expiry: NodeJS.Timeout }>();

  /** Gives the call's result, or its first question. */
  begin(tool: string, caller: Caller, context: ServerContext, run: Run): Promise<CallReply> {
    const parts: Omit<Call, 'outcome'> = {
      tool,
      caller,
      controller: new AbortController(),
      questions: new Set(),
    };
    const outcome = run((question, signal) => ask(parts, question, signal), parts.controller.signal);
    return this.#nextReply(Object.assign(parts, { outcome }), context);
  }

  /** Hands a waiting call its answer, and gives its result or its next question. */
  async resume(state: string, tool: string, context: ServerContext, origin?: CallOrigin): Promise<CallReply> {
    const entry = this.#waiting.get(state);
    if (entry?.call.tool !== tool) return notWaiting(tool);
    const { call, asked, expiry } = entry;
    this.#waiting.delete(state);
    clearTimeout(expiry);
    origin?.onWork?.(call.outcome);
    forwardAbort(origin?.signal, call.controller);
    const form = inputResponse(context.mcpReq.inputResponses, FORM);
    if (form.kind === 'elicit') {
      call.questions.delete(asked);
      asked.answer(answerIn(form));
    }
    return this.#nextReply(call, context);
  }

  async #nextReply(call: Call, context: ServerContext): Promise<CallReply> {
    // Over HTTP a request's signal also aborts once it has been answered, which must not end a waiting call.
    const detach = forwardAbort(context.mcpReq.signal, call.controller);
    call.caller.answerOn(context);
    const questioned = new Promise<OpenQuestion>((resolve) => {
      call.onQuestion = () => call.questions.forEach((each) => resolve(each));
      call.onQuestion();
    });
    try {
      const next = await Promise.race([call.outcome, questioned]);
      if ('content' in next) return next;
      const requestState = randomUUID();
      const expiry = setTimeout(() => this.#waiting.delete(requestState), KEEP_MS).unref();
      this.#waiting.set(requestState, { call, asked: next, expiry });
      const inputRequests = { [FORM]: inputRequired.elicit(asForm(next.question)) };
      return inputRequired({ inputRequests, requestState });
    } finally {
      detach();
      call.caller.answerOn(undefined);
    }
  }
}

function ask(
  call: Omit<Call, 'outcome'>,
  question: Question,
  signal: AbortSignal,
): Promise<string | undefined> {
  let open: OpenQuestion;
  const answered = new Promise<string | undefined>((answer) => {
    call.questions.add((open = { question, answer }));
    call.onQuestion?.();
  });
  return Progress.run({ timeoutMs: ANSWER_TIMEOUT_MS, signal, what: 'The question' }, (progress) =>
    progress.race(answered),
  ).finally(() => call.questions.delete(open));
}

function forwardAbort(signal: AbortSignal | undefined, controller: AbortController): () => void {
  const abort = (): void => controller.abort(signal?.reason);
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  return () => signal?.removeEventListener('abort', abort);
}

function notWaiting(tool: string): CallToolResult {
  const error = new AutomationError('NotFound', `No call of ${tool} on this server waits for that answer`, {
    hint: 'Nothing was run again. It was answered already, has expired, or was asked by another server behind a load balancer.',
  });
  return { content: [{ type: 'text', text: JSON.stringify(failureReply(tool, error)) }], isError: true };
}
