import type { ElicitRequestFormParams } from '@modelcontextprotocol/server';
import type { Question } from '@terminator-kit/core';

export const ANSWER_TIMEOUT_MS = 10 * 60_000;

export function asForm({ message, choices }: Question): ElicitRequestFormParams {
  const answer = {
    type: 'string' as const,
    title: 'Answer',
    ...(choices?.length && { enum: [...choices] }),
  };
  return { message, requestedSchema: { type: 'object', properties: { answer }, required: ['answer'] } };
}

/** Undefined if the user declined. */
export function answerIn(form: { action: string; content?: Record<string, unknown> }): string | undefined {
  const answer = form.content?.answer;
  return form.action === 'accept' && answer !== undefined ? String(answer) : undefined;
}
